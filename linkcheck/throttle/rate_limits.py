"""Slows a host that says that it limits the rate, and asks it again."""

from collections import defaultdict
from datetime import UTC, datetime

from scrapy import Request
from scrapy.crawler import Crawler

from linkcheck.core.facts import THROTTLING_STATUSES, Fault
from linkcheck.middlewares.base import ExchangeMiddleware
from linkcheck.throttle.hosts import Host
from linkcheck.throttle.pace import MAX_WAIT, RUN, retry_after
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import RequestState

# Pauses double from a second. The site itself is worth a longer wait than a link to another.
_PAUSES_FOR_OWN, _PAUSES_FOR_OTHERS = 5, 4


class RateLimits(ExchangeMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._refused: defaultdict[Host, set[str]] = defaultdict(set)  # since its last other answer

    async def process_exchange(
        self, request: Request, state: RequestState, exchange: Exchange
    ) -> Request | None:
        status = exchange.status
        if not status or exchange.result.fault is Fault.BOT_WALL or state.is_control:
            return None
        host = self.hosts[state.origin.host]
        if status == 429 or (status == 503 and "Retry-After" in exchange.headers):
            state.retries_are_over = True
            if self._wait_for(host, state, exchange):
                state.times_throttled += 1
                return request
        elif status not in THROTTLING_STATUSES:
            host.pace.accept(exchange.sent_at)
            self._refused.pop(host, None)
        return None

    def _wait_for(self, host: Host, state: RequestState, exchange: Exchange) -> bool:
        """Whether to ask again."""
        self._refused[host].add(state.url)
        asked = retry_after(exchange.header("Retry-After"), exchange.header("Date"), datetime.now(UTC))
        if asked and asked > MAX_WAIT:
            host.close(asked)
            return False
        most = _PAUSES_FOR_OWN if self.scope.is_own(state.url) else _PAUSES_FOR_OTHERS
        if host.pause(exchange.sent_at, asked, most, news=not state.times_throttled):
            return state.times_throttled < most
        if len(self._refused[host]) >= RUN:  # one address may have a limit of its own
            host.close(asked or 0)
        return False
