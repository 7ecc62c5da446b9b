"""Slows a sample down from its first 403 or 429 on, since its site has not asked to be scanned."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from linkcheck.middlewares.base import ExchangeMiddleware
from linkcheck.throttle.pace import CAUTIOUS_INTERVAL
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import RequestState


class SlowDownOnRefusal(ExchangeMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if self.options.profile != "sample":
            raise NotConfigured

    async def process_exchange(self, request: Request, state: RequestState, exchange: Exchange) -> None:
        if exchange.status in (403, 429):
            self.hosts[state.origin.host].keep_apart(CAUTIOUS_INTERVAL)
        return
