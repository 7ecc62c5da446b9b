"""Caps the query strings tried for each of the site's pages, since calendars and filters have no end."""

from collections import defaultdict

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from linkcheck.core import content
from linkcheck.core.facts import Need, Skip
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.transport.messages import Check, SkippedError


class QueryVariants(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if self.scan.options.max_variants is None:
            raise NotConfigured
        self._most = self.scan.options.max_variants
        self._tried: defaultdict[str, set[str]] = defaultdict(set)
        self._only_tested: set[str] = set()
        for address in self.scan.store.addresses.variants_tried() if self.scan.store.resumed else ():
            path, _, query = address.url.partition("?")
            if len(self._tried[path]) < self._most:
                self._tried[path].add(query)

    def process_request(self, request: Check) -> None:
        path, _, query = request.url.partition("?")
        if not (query and self._is_capped(request)):
            return
        tried = self._tried[path]
        if query in tried or len(tried) < self._most:
            tried.add(query)
        elif request.needs & Need.LINKED or (request.reading and request.url in self._only_tested):
            raise SkippedError(Skip.MAX_VARIANTS)
        else:
            # The link that redirects here deserves its verdict, but the page is not read.
            self._only_tested.add(request.url)
            request.reading = 0

    def _is_capped(self, request: Check) -> bool:
        return (
            not request.needs & Need.UNCAPPED
            and self.scan.scope.is_own(request.url)
            # An address that only ends like a file, and turned out to be a page, can breed too.
            and bool(request.reading or not content.names_a_file(request.url))
        )
