"""Tells a host that is gone from one that has a bad day, by how long no scan has reached it."""

from dataclasses import replace
from datetime import datetime
from functools import cached_property

from linkcheck.core import urls
from linkcheck.core.facts import Fault, Result
from linkcheck.store.outages import Outage
from linkcheck.store.store import Store
from linkcheck.verdicts.table import REPLACE, Verdict

LEAST_SCANS = 3
LEAST_DAYS = 7
_NO_ANSWER = frozenset({Fault.REFUSED, Fault.UNREACHABLE, Fault.SILENT, Fault.TIMEOUT})


class LastingOutages:
    def __init__(self, store: Store, offline: bool) -> None:
        self._store = store
        self._offline = offline
        # A result that `cache_days` has reused is older than this, and says nothing about today.
        self._began = int(datetime.fromisoformat(store.scan.began).timestamp())

    def applied_to(self, verdict: Verdict, result: Result) -> Verdict:
        """Makes a temporary verdict probable, if the origin has been down for long enough."""
        if verdict.certainty != "temporary" or result.fault not in _NO_ANSWER:
            return verdict
        outage = self.current.get(urls.origin_of(result.url))
        if not (outage and _has_lasted(outage)):
            return verdict
        message = f"{verdict.message}, and has not answered in {outage.scans} scans since {outage.first[:10]}"
        return replace(verdict, certainty="probable", message=message, advice=REPLACE)

    @cached_property
    def current(self) -> dict[str, Outage]:
        """The previous scan's outages with this scan added, so that a resume adds nothing more."""
        outages, now = self._store.outages.previous(), self._store.scan.began
        for origin in {urls.origin_of(url) for url in self._store.addresses.failed_with(_NO_ANSWER)}:
            if urls.is_this_machine(urls.parts_of(f"{origin}/").host) or self._had_a_network:
                earlier = outages.get(origin, Outage(now, now, 0))
                outages[origin] = Outage(earlier.first, now, earlier.scans + 1)
        return {origin: outage for origin, outage in outages.items() if not self._has_answered(origin)}

    def _has_answered(self, origin: str) -> bool:
        return any(self._store.addresses.reached_since(self._began, origin))

    @cached_property
    def _had_a_network(self) -> bool:
        """Whether another machine has answered. `offline` alone misses a site with few links to others."""
        hosts = (urls.parts_of(url).host for url in self._store.addresses.reached_since(self._began))
        return not (self._offline or all(map(urls.is_this_machine, hosts)))


def _has_lasted(outage: Outage) -> bool:
    length = datetime.fromisoformat(outage.latest) - datetime.fromisoformat(outage.first)
    return outage.scans >= LEAST_SCANS and length.days >= LEAST_DAYS
