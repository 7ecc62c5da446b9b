"""Finds removed videos on the hosts that answer 200 for them."""

from dataclasses import replace

from linkcheck.core import video_hosts
from linkcheck.core.chains import Chain, follow
from linkcheck.core.facts import FORBIDDEN, Need
from linkcheck.soft404.detector import NeededRequest
from linkcheck.store.addresses import Addresses
from linkcheck.verdicts import table as verdicts
from linkcheck.verdicts.table import Verdict


def verdict_on(chain: Chain, needs: int, addresses: Addresses) -> Verdict | NeededRequest | bool:
    """True if it is a video that is known to play. False if it is none, or its host must not be asked."""
    found = next(filter(None, map(video_hosts.oembed_for, chain.urls)), None)
    if found is None:
        return False
    host, oembed = found
    answer = follow(oembed, addresses.result_of)
    if answer.result is None:
        return addresses.why_skipped(answer.final_url) not in FORBIDDEN and NeededRequest(oembed, Need.GET)
    status = 0 if answer.result.fault else answer.result.status
    if status in host.removed:
        return verdicts.VIDEO_REMOVED.about(host=host.name)
    if status in host.not_embeddable:
        return not needs & Need.EMBEDDED or replace(verdicts.VIDEO_NOT_EMBEDDABLE, only_for=Need.EMBEDDED)
    return answer.result.works or verdicts.VIDEO_UNCLEAR.about(host=host.name)
