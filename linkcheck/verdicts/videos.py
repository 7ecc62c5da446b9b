"""Finds removed videos on the hosts that answer 200 for them."""

from dataclasses import replace

from linkcheck.core import video_hosts
from linkcheck.core.chains import Chain, follow
from linkcheck.core.facts import FORBIDDEN, Need
from linkcheck.core.video_hosts import Video
from linkcheck.soft404.detector import NeededRequest
from linkcheck.store.addresses import Addresses
from linkcheck.verdicts import table as verdicts
from linkcheck.verdicts.table import Verdict


def find(chain: Chain, addresses: Addresses) -> Video | None:
    """The video that a chain leads to, unless its host must not be asked about it."""
    video = next(filter(None, map(video_hosts.video_at, chain.urls)), None)
    return video if video and addresses.why_skipped(video.oembed) not in FORBIDDEN else None


def verdict_on(video: Video, needs: int, addresses: Addresses) -> Verdict | NeededRequest | None:
    host, answer = video.host, follow(video.oembed, addresses.result_of)
    if answer.result is None and addresses.why_skipped(answer.final_url) not in FORBIDDEN:
        return NeededRequest(video.oembed, Need.GET)
    status = answer.result.status if answer.result and not answer.result.fault else None
    if status in host.removed:
        return verdicts.VIDEO_REMOVED.about(host=host.name)
    if status in host.not_embeddable:
        return (
            replace(verdicts.VIDEO_NOT_EMBEDDABLE, only_for=Need.EMBEDDED) if needs & Need.EMBEDDED else None
        )
    return None if status == 200 else verdicts.VIDEO_UNCLEAR.about(host=host.name)
