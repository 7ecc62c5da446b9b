"""Tests with HEAD where no body is wanted, and with GET whenever that could give another result."""

from scrapy import Request
from scrapy.crawler import Crawler

from linkcheck.core.facts import ORIGIN_FAULTS, Need
from linkcheck.core.urls import Parts
from linkcheck.middlewares.base import ExchangeMiddleware
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import RequestState, state_of


class HeadFirst(ExchangeMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._without_head: set[Parts] = set()

    async def process_request(self, request: Request) -> None:
        state = state_of(request)
        if state and not state.fixed_method:
            needs_get = state.reading or state.needs & Need.GET or state.head_failed
            request.method = "GET" if needs_get or state.origin in self._without_head else "HEAD"

    async def process_exchange(
        self, request: Request, state: RequestState, exchange: Exchange
    ) -> Request | None:
        result = exchange.result
        succeeded = result.works or result.location is not None
        if request.method != "HEAD":
            # Success after a pause proves nothing about HEAD.
            if state.head_failed and succeeded and not (state.retries or state.times_throttled):
                self._without_head.add(state.origin)
            return None
        if succeeded or state.fixed_method or result.fault in ORIGIN_FAULTS:
            return None
        must_stay_away = result.status == 429 and self.hosts[state.origin.host].closed
        failed_unsent = result.status is None and not exchange.sent
        if must_stay_away or failed_unsent or result.method != "HEAD":  # a build folder answers as to a GET
            return None
        state.head_failed = True
        state.fresh_connection |= result.status is None
        state.seconds_lost += result.duration_ms / 1000
        return request
