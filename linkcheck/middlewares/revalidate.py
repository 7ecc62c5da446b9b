"""Asks whether a page has changed since the last scan, and if it has not, hands on the links stored then."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from linkcheck import __version__
from linkcheck.core import content
from linkcheck.core.facts import Need, Result
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.store.store import EarlierScan
from linkcheck.transport.request_state import RequestState, state_of
from linkcheck.transport.responses import exchange_for

_HOLDS_LINKS = Need.PAGE | Need.STYLESHEET | Need.SITEMAP | Need.PDF


class Revalidate(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        store = self.scan.store
        # Another version or mode may find other links in the same bytes.
        self._earlier = [
            scan
            for scan in store.earlier_facts()
            if (scan.record.version, scan.record.mode) == (__version__, store.scan.mode)
        ]
        if not self._earlier or self.scan.needs_every_body:
            raise NotConfigured

    async def process_request(self, request: Request) -> None:
        state = state_of(request)
        needs_its_text = state and state.address and self.scan.survey.needs_text(state.address)
        if state and state.reading & _HOLDS_LINKS and not needs_its_text and (found := self._find(state)):
            request.headers["If-None-Match"] = found[1].etag
        elif state and not state.fixed_method:
            request.headers.pop("If-None-Match", None)  # from an earlier try

    async def process_response(self, request: Request, response: Response) -> Response:
        state = state_of(request)
        is_unchanged = response.status == 304 and "If-None-Match" in request.headers
        if state and is_unchanged and (found := self._find(state)):
            scan, known = found
            exchange = exchange_for(request, state, response, self.network)
            result = exchange.result
            result.status, result.fault = known.status, None
            result.content_type, result.etag = known.content_type, known.etag
            result.sniffed, result.nosniff = known.sniffed, known.nosniff
            exchange.body_format = content.format_of(state.reading, known.content_type)
            exchange.stored_document = scan.documents.of(state.url)
        return response

    def _find(self, state: RequestState) -> tuple[EarlierScan, Result] | None:
        for scan in self._earlier:
            known = scan.addresses.result_of(state.url)
            is_same = known and (known.url, known.anonymous) == (state.url, state.anonymous)
            if known and is_same and known.etag and not state.reading & ~known.read_for:
                return scan, known
        return None
