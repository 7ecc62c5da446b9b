"""Reuses an earlier scan's healthy results for other sites' links, for `cache_days`."""

from time import time

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from linkcheck.core.chains import follow
from linkcheck.core.facts import Need
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.store.store import EarlierScan
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import RequestState, state_of
from linkcheck.transport.responses import response_for
from linkcheck.verdicts.table import Listing


class RecentResults(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._earlier = self.scan.store.earlier_facts() if self.options.cache_days else []
        if not self._earlier:
            raise NotConfigured
        self._history = self.scan.store.history
        self._oldest = time() - self.options.cache_days * 24 * 3600

    async def process_request(self, request: Request) -> Response | None:
        state = state_of(request)
        if not (state and state.address) or state.cookie_chain or not (exchange := self._find(state)):
            return None
        state.exchange = exchange
        return response_for(request, exchange, self.network)

    def _find(self, state: RequestState) -> Exchange | None:
        if state.needs & Need.GET or state.reading & Need.ANCHORS:
            return None
        if any(row.list != Listing.EXTERNAL_REDIRECTS for row in self._history.previous_rows(state.url)):
            return None
        for scan in self._earlier:
            if result := scan.addresses.result_of(state.url):
                # The latest result decides: a link that has failed since is not healthy.
                is_recent = result.checked_at > self._oldest
                is_enough = not (result.via or state.reading & ~result.read_for)
                is_enough &= not state.needs & Need.HOW_LOADED & ~result.loaded_as
                if not (is_recent and is_enough and self._was_healthy(scan, state.url)):
                    return None
                document = scan.documents.of(state.url) if result.read_for else None
                return Exchange(result, result.status or 0, stored_document=document, is_reused=True)
        return None

    def _was_healthy(self, scan: EarlierScan, url: str) -> bool:
        chain = follow(url, scan.addresses.result_of)
        return bool(chain.result and chain.result.works) and not any(map(self.scope.is_own, chain.urls))
