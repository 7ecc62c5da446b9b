"""Notices a redirect that is only the server's guess, as WordPress sends /bagel/ to /bagel-at-home/."""

from linkcheck.core import urls
from linkcheck.core.chains import Chain, follow
from linkcheck.core.facts import FORBIDDEN, Need
from linkcheck.soft404.detector import NeededRequest, Soft404Detector
from linkcheck.store.addresses import Addresses


def completes_the_name(chain: Chain) -> bool:
    asked, found = _name(chain.url), _name(chain.final_url)
    return len(asked) > 1 and found.startswith(asked) and found[len(asked) : len(asked) + 1] not in ("", ".")


def is_a_guess(chain: Chain, addresses: Addresses, detector: Soft404Detector) -> bool | NeededRequest:
    """The proof is that another beginning of the name leads there too, and a name of no page does not."""
    if not completes_the_name(chain):
        return False
    asked, found = _name(chain.url), _name(chain.final_url)
    other = found[:-1] if len(found) > len(asked) + 1 else asked[:-1]
    before, _, after = chain.url.partition("?")[0].rpartition(asked)
    probe = follow(before + other + after, addresses.result_of)
    if probe.result is None:
        is_forbidden = addresses.why_skipped(probe.final_url) in FORBIDDEN
        return False if is_forbidden else NeededRequest(probe.url, Need.GET)
    if probe.final_url != chain.final_url:
        return False
    goes_by_an_id = detector.redirects_like_folder_probe(chain)  # as /questions/7/any-title does
    return goes_by_an_id if isinstance(goes_by_an_id, NeededRequest) else not goes_by_an_id


def _name(url: str) -> str:
    return urls.path_of(url).rstrip("/").rpartition("/")[2]
