"""Asks again after a transient failure, with a growing pause."""

from scrapy import Request
from scrapy.crawler import Crawler

from linkcheck.core.facts import NO_CONNECTION, TRANSIENT, Fault, Result
from linkcheck.core.urls import Parts
from linkcheck.middlewares.base import ExchangeMiddleware
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import RequestState

PAUSES = (1, 2)


class Retry(ExchangeMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._most_seconds = 3 * self.options.timeout + sum(PAUSES) + 1
        self._down: set[Parts] = set()  # retries did not get a connection, so its next link gets one try

    async def process_exchange(
        self, request: Request, state: RequestState, exchange: Exchange
    ) -> Request | None:
        result = exchange.result
        if result.status:
            self._down.discard(state.origin)
        if result.fault is Fault.NOT_HTTP and not state.fresh_connection:
            state.fresh_connection = True  # which also brings the tolerant parser
            return request
        if not _is_transient(result) or state.retries_are_over or request.meta.get("dont_retry"):
            return None

        pause = self._pause(state, result)
        if pause is None:
            if result.fault in NO_CONNECTION:
                self._down.add(state.origin)
            return None
        state.retries += 1
        state.fresh_connection = True
        host = self.hosts[state.origin.host]
        if state.retries == len(PAUSES) and result.suggests_overload:
            state.alone |= host.concurrency.deserves_recheck(self.scope.is_own(state.url))
        request.meta["delay"] = pause
        host.set_aside(pause)
        self.crawler.stats.inc_value("retry/count")
        return request

    def _pause(self, state: RequestState, result: Result) -> float | None:
        """None if it is time to give up."""
        down = state.origin in self._down and result.fault in NO_CONNECTION
        if down or state.retries >= len(PAUSES) or self.network.timeouts.has_given_up(state.origin):
            return None
        pause, took = PAUSES[state.retries], result.duration_ms / 1000
        state.seconds_lost += took + pause
        return pause if state.seconds_lost + took <= self._most_seconds else None


def _is_transient(result: Result) -> bool:
    return result.fault in TRANSIENT or result.suggests_overload
