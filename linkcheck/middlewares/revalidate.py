"""Asks whether a page has changed since the last scan, and if it has not, hands on the links stored then."""

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from linkcheck import __version__
from linkcheck.core import content
from linkcheck.core.facts import Need, Result
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.store.store import EarlierScan
from linkcheck.transport.messages import Check, Reply

_HOLDS_LINKS = Need.PAGE | Need.STYLESHEET | Need.SITEMAP


class Revalidate(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        store = self.scan.store
        # Another version or mode may find other links in the same bytes, and scripts may draw other ones.
        self._earlier = [
            scan
            for scan in store.earlier_facts()
            if (scan.record.version, scan.record.mode) == (__version__, store.scan.mode)
        ]
        if not self._earlier or self.scan.options.render:
            raise NotConfigured

    def process_request(self, request: Check) -> None:
        if request.reading & _HOLDS_LINKS and (found := self._find(request)):
            request.extra_headers["If-None-Match"] = found[1].etag

    def process_response(self, request: Check, response: Reply) -> Reply:
        was_conditional = request.extra_headers.pop("If-None-Match", None)
        if was_conditional and response.status == 304 and (found := self._find(request)):
            scan, known = found
            result = response.result
            result.status, result.fault = known.status, None
            result.content_type, result.etag = known.content_type, known.etag
            response.body_format = content.format_of(request.reading, known.content_type)
            response.unchanged = scan.documents.of(request.url)
        return response

    def _find(self, request: Check) -> tuple[EarlierScan, Result] | None:
        for scan in self._earlier:
            known = scan.addresses.result_of(request.url)
            is_same = known and (known.url, known.anonymous) == (request.url, request.anonymous)
            if known and is_same and known.etag and not request.reading & ~known.read_for:
                return scan, known
        return None
