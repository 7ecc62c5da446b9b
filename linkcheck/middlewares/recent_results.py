"""Reuses an earlier scan's healthy results for other sites' links, for `cache_days`."""

from time import time

from linkcheck.core.chains import follow
from linkcheck.core.facts import Address, Need
from linkcheck.items import Checked
from linkcheck.scan import Scan
from linkcheck.store.store import EarlierScan
from linkcheck.verdicts.table import Listing


class Cache:
    def __init__(self, scan: Scan) -> None:
        self._scope = scan.scope
        self._earlier = scan.store.earlier_facts() if scan.options.cache_days else []
        self._history = scan.store.history
        self._oldest = time() - scan.options.cache_days * 24 * 3600

    def result_for(self, address: Address, reading: int) -> Checked | None:
        if not self._earlier or address.needs & Need.GET or reading & Need.ANCHORS:
            return None
        if any(row.list != Listing.EXTERNAL_REDIRECTS for row in self._history.previous_rows(address.url)):
            return None
        for scan in self._earlier:
            if result := scan.addresses.result_of(address.url):
                # The latest answer decides: a link that has failed since is not healthy.
                fits = result.checked_at > self._oldest and not result.via and not reading & ~result.read_for
                if not (fits and self._was_healthy(scan, address.url)):
                    return None
                return Checked(address, result, scan.documents.of(address.url) if result.read_for else None)
        return None

    def _was_healthy(self, scan: EarlierScan, url: str) -> bool:
        chain = follow(url, scan.addresses.result_of)
        return bool(chain.result and chain.result.works) and not any(map(self._scope.is_own, chain.urls))
