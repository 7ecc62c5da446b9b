"""Treats a run of 403s or 503s as a rate limit, as firewalls and nginx mean it, if slowing helps."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from time import monotonic

from scrapy import Request
from scrapy.crawler import Crawler

from linkcheck.core.facts import THROTTLING_STATUSES, Fault, Need
from linkcheck.middlewares.base import ExchangeMiddleware
from linkcheck.throttle.hosts import Host
from linkcheck.throttle.pace import RUN
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.fetch import send
from linkcheck.transport.request_state import RequestState, SkippedError

_PAUSES = 3
_RUN_SECONDS = 3


@dataclass
class _Record:
    """What one host has refused."""

    lately: dict[str, float] = field(default_factory=dict)  # addresses, and when
    in_a_row: int = 0
    cured: int = 0  # addresses that were accepted after a pause, or on a retry
    not_cured: int = 0
    ask_start_at: int = RUN  # the count `in_a_row` at which to ask for the start page
    start_refused: bool = False

    def note(self, url: str) -> None:
        now = monotonic()
        self.in_a_row += 1
        latest = list(self.lately.items())[-RUN:]
        self.lately = {each: when for each, when in latest if when > now - _RUN_SECONDS} | {url: now}

    @property
    def is_a_run(self) -> bool:
        return len(self.lately) >= RUN

    @property
    def slowing_may_help(self) -> bool:
        return self.not_cured <= self.cured


class ImplicitRateLimits(ExchangeMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._records: defaultdict[str, _Record] = defaultdict(_Record)

    async def process_exchange(
        self, request: Request, state: RequestState, exchange: Exchange
    ) -> Request | None:
        name = state.origin.host
        if exchange.status not in THROTTLING_STATUSES:
            if exchange.status and (record := self._records.get(name)):
                record.cured += bool(state.times_throttled or state.retries)
                record.in_a_row, record.ask_start_at, record.start_refused = 0, RUN, False
            return None
        is_explained = exchange.result.fault or (exchange.status == 503 and "Retry-After" in exchange.headers)
        if is_explained or request.method != "GET" or state.is_control:
            return None

        record, host = self._records[name], self.hosts[name]
        record.note(state.url)
        if record.slowing_may_help and await self._slow_down(host, record, state, exchange):
            state.times_throttled += 1
            return request
        if self.scope.is_own(state.url) and await self._start_is_refused(record):
            exchange.result.fault, exchange.result.detail = (
                Fault.BOT_WALL,
                f"{exchange.status}, even for the start page",
            )
        return None

    async def _slow_down(self, host: Host, record: _Record, state: RequestState, exchange: Exchange) -> bool:
        """Whether to ask again."""
        was_under_way = exchange.sent_at <= host.pace.paused_at
        if not (record.is_a_run or state.times_throttled or was_under_way):
            if exchange.status == 503 or state.needs & Need.RAW:
                return False  # it is retried like any server error, and may be part of a run by then
            host.set_aside(1)
            await asyncio.sleep(1)  # this may be the first of a run
            return host.pace.paused_at > exchange.sent_at
        state.retries_are_over = True
        record.lately.clear()  # to slow down further takes a new run, as some addresses always fail
        if state.times_throttled < _PAUSES and host.pause(
            exchange.sent_at, None, _PAUSES, news=not state.times_throttled
        ):
            return True
        record.not_cured += 1
        if not record.slowing_may_help:
            host.pace.interval = 0.0
        return False

    async def _start_is_refused(self, record: _Record) -> bool:
        """Whether even the start page is refused, which tells a ban from a closed part of the site."""
        if record.in_a_row >= record.ask_start_at and (start := self.scope.start_page):
            record.ask_start_at = 2 * record.in_a_row
            needs = Need.UNLINKED | Need.NAMED | Need.GET
            control = RequestState(start, needs, is_control=True, retries_are_over=True).to_request()
            try:
                record.start_refused = (await send(self.crawler, control)).status in (
                    *THROTTLING_STATUSES,
                    429,
                )
            except SkippedError:
                return False
        return record.start_refused
