"""Caps the query strings tried for each of the site's pages, since calendars and filters have no end."""

from collections import defaultdict

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from linkcheck.core import content
from linkcheck.core.facts import Need, Skip
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.transport.request_state import RequestState, SkippedError, state_of


class QueryVariants(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if self.options.max_variants is None:
            raise NotConfigured
        self._most = self.options.max_variants
        self._tried: defaultdict[str, set[str]] = defaultdict(set)
        self._only_tested: set[str] = set()
        for address in self.scan.store.addresses.variants_tried() if self.scan.store.resumed else ():
            path, _, query = address.url.partition("?")
            if len(self._tried[path]) < self._most:
                self._tried[path].add(query)

    async def process_request(self, request: Request) -> None:
        if not (state := state_of(request)):
            return
        path, _, query = state.url.partition("?")
        if not (query and self._is_capped(state)):
            return
        tried = self._tried[path]
        if query in tried or len(tried) < self._most:
            tried.add(query)
        elif state.needs & Need.LINKED or (state.reading and state.url in self._only_tested):
            raise SkippedError(Skip.MAX_VARIANTS)
        else:
            # The link that redirects here deserves its verdict, but the page is not read.
            self._only_tested.add(state.url)
            state.reading = 0

    def _is_capped(self, state: RequestState) -> bool:
        return (
            not state.needs & Need.UNCAPPED
            and self.scope.is_own(state.url)
            # An address that only ends like a file, and turned out to be a page, can breed too.
            and bool(state.reading or not content.names_a_file(state.url))
        )
