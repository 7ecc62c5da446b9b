"""Redirect chains, assembled from the stored result of each hop."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from linkcheck.core.facts import Fault, Hop, Result

MAX_HOPS = 20  # as in browsers
MANY_HOPS = 5  # more are reported, even if they end well
REDIRECT_STATUSES = frozenset({300, 301, 302, 303, 307, 308})
_PERMANENT = frozenset({301, 308})


@dataclass(slots=True)
class Chain:
    url: str  # the linked address
    hops: list[Hop]
    final_url: str
    result: Result | None  # None while `final_url` has not been tested
    on_head_alone: list[str]  # the addresses whose redirect no GET has confirmed
    fragment: str = ""  # from a redirect's Location; it replaces the link's own
    anonymous: bool = False  # one of its redirects was requested without the credentials

    @property
    def moved(self) -> bool:
        """Whether it ends at another URL. A cookie check that redirects back to the first does not."""
        return bool(self.hops) and self.final_url != self.url

    @property
    def urls(self) -> list[str]:
        return [*(hop.url for hop in self.hops), self.final_url]

    @property
    def permanent(self) -> bool:
        return all(hop.status in _PERMANENT for hop in self.hops)


def follow(url: str, result_of: Callable[[str], Result | None]) -> Chain:
    chain = Chain(url, [], url, None, [])
    passed = set()
    while (result := result_of(chain.final_url)) is not None:
        passed.add(chain.final_url)
        chain.hops += result.via
        chain.anonymous |= result.anonymous and bool(result.location or result.via)
        if result.location and result.status:
            chain.hops.append(Hop(result.url, result.status))
            chain.fragment = result.detail or chain.fragment
        if result.redirected_head:
            chain.on_head_alone.append(chain.final_url)
        chain.final_url = result.location or result.url
        if result.location in passed:
            chain.result = replace(result, fault=Fault.LOOP)
        elif len(chain.hops) > MAX_HOPS and not result.fault:
            chain.result = replace(result, fault=Fault.TOO_MANY_HOPS)
        elif result.fault or not result.location:
            chain.result = result
        else:
            continue
        break
    return chain
