"""Opens fewer connections to a host whose failures rise, and rechecks a failure with no other request."""

from collections import Counter

from scrapy import Request
from scrapy.crawler import Crawler

from linkcheck.middlewares.base import ExchangeMiddleware
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import RequestState

_FLAKY_AFTER = 3  # failures that a retry has cured, after which a host's addresses get more tries
_MORE_TRIES = 4


class NoteOverload(ExchangeMiddleware):
    """Reports failures under load to the host's limit. It stands below Retry, and so sees every try."""

    async def process_exchange(self, request: Request, state: RequestState, exchange: Exchange) -> None:
        if exchange.result.suggests_overload and exchange.was_crowded and not state.alone:
            self.hosts[state.origin.host].concurrency.note_failure(exchange.result, exchange.sent_at)
        return


class RecheckAlone(ExchangeMiddleware):
    """Sends a request that has failed all its retries again, with no other beside it."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._cured: Counter[str] = Counter()

    async def process_exchange(
        self, request: Request, state: RequestState, exchange: Exchange
    ) -> Request | None:
        host = self.hosts[state.origin.host]
        if not exchange.result.suggests_overload:
            if state.retries or state.rechecks:
                self._cured[host.name] += 1
                host.concurrency.failures_alone = 0
            return None
        if (
            state.is_control
            or request.method not in ("GET", "HEAD")
            or not host.concurrency.deserves_recheck(self.scope.is_own(state.url))
        ):
            return None
        is_flaky = self._cured[host.name] >= _FLAKY_AFTER and state.rechecks < _MORE_TRIES
        if (exchange.was_crowded and not state.alone) or (is_flaky and exchange.status):
            request.meta["delay"] = pause = 0.25 * state.rechecks
            host.set_aside(pause)
            state.alone = state.retries_are_over = True
            state.rechecks += 1
            return request
        host.concurrency.note_lasting_failure()
        return None
