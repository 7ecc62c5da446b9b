"""Base classes for the scan's downloader middlewares."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from linkcheck.scan import Scan
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import DownloadError, RequestState, state_of
from linkcheck.transport.responses import exchange_for


class ScanMiddleware:
    """One that is switched off raises NotConfigured from `__init__`, and so costs nothing.

    Requests without a RequestState, such as those for `data:` addresses, are none of their business.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.scan = scan = Scan.of(crawler)
        self.options = scan.options
        self.scope = scan.scope
        self.network = scan.network
        self.hosts = scan.network.hosts

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class ExchangeMiddleware(ScanMiddleware):
    """Sees responses and failed downloads in one method."""

    async def process_exchange(
        self, request: Request, state: RequestState, exchange: Exchange
    ) -> Request | None:
        """Returns the request to send next, or None to pass the exchange on."""
        raise NotImplementedError

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if state := state_of(request):
            exchange = exchange_for(request, state, response, self.network)
            return await self.process_exchange(request, state, exchange) or response
        return response

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        state = state_of(request)
        if isinstance(exception, DownloadError) and state and state.exchange:
            return await self.process_exchange(request, state, state.exchange)
        return None
