"""Keeps the site's addresses from being blamed when the whole site is down, even behind a proxy."""

import asyncio
import secrets
from enum import Enum, auto
from time import monotonic

from scrapy import Request
from scrapy.crawler import Crawler

from linkcheck.core import urls
from linkcheck.core.facts import NO_CONNECTION, Need, Skip
from linkcheck.middlewares import network_outage
from linkcheck.middlewares.base import ExchangeMiddleware
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.fetch import send
from linkcheck.transport.request_state import RequestState, SkippedError, state_of

_RUN = 4  # addresses that fail in a row, after which the site is checked at once
_MOST_OUTAGES = 3  # for one address


class _Site(Enum):
    UP = auto()
    CAME_BACK = auto()
    DOWN = auto()


class SiteOutage(ExchangeMiddleware):
    """Before a failure stands, asks for the start page again. If that fails too, the scan waits."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._failing: set[str] = set()  # since the last good answer
        self._check: asyncio.Task[_Site] | None = None
        self._is_waiting = self._is_down = False

    async def process_request(self, request: Request) -> None:
        state = state_of(request)
        if state and (self._is_waiting or self._is_down or state.outages) and self._applies_to(state):
            is_down = (self._is_waiting or self._is_down) and await self._site_state() is _Site.DOWN
            if is_down or state.outages > _MOST_OUTAGES:
                raise SkippedError(Skip.OFFLINE)

    async def process_exchange(
        self, request: Request, state: RequestState, exchange: Exchange
    ) -> Request | None:
        if not _has_failed(exchange):
            if self._failing and self._applies_to(state):
                self._failing.clear()
            return None
        if not self._applies_to(state):
            return None
        self._failing.add(state.url)
        may_be_final = state.retries_are_over or state.retries or not exchange.status
        if not (may_be_final or len(self._failing) >= _RUN) or await self._site_state() is _Site.UP:
            return None
        state.outages += 1
        return request  # which is skipped above, if the site is still down

    def _applies_to(self, state: RequestState) -> bool:
        return (
            self.scan.started and not (state.is_control or state.is_foreign) and self.scope.is_own(state.url)
        )

    async def _site_state(self) -> _Site:
        if self._is_down:
            return _Site.DOWN
        if self._check is None:
            self._check = asyncio.create_task(self._wait_for_the_site())
            # For a second, the same answer serves all who ask.
            self._check.add_done_callback(lambda task: task.get_loop().call_later(1, self._forget))
        return await self._check

    def _forget(self) -> None:
        self._check = None

    async def _wait_for_the_site(self) -> _Site:
        began, state = monotonic(), _Site.UP
        try:
            while not await self._works():
                if state is _Site.CAME_BACK and monotonic() - began > network_outage.MAX_WAIT_SECONDS:
                    self._is_down = True
                    return _Site.DOWN
                if state is _Site.UP:  # it may be a limit on the rate, which the pace then follows
                    self._slow_down()
                state, self._is_waiting = _Site.CAME_BACK, True
                await asyncio.sleep(1)
        finally:
            self._is_waiting = False
            self._failing.clear()
        return state

    def _slow_down(self) -> None:
        host = self.hosts[urls.parts_of(self.scope.start_page or "").host]
        host.pause(monotonic(), None, most_pauses=_MOST_OUTAGES, news=True)

    async def _works(self) -> bool:
        """Requests the start page, and an address that cannot exist, which no cache can have."""
        scope, probe = self.scope, f"{self.scope.root}{self.scan.store.scan.probe_name}"
        assert scope.start_page
        controls = [scope.start_page]
        if (
            (known := self.scan.store.addresses.result_of(probe))
            and known.status
            and not known.suggests_overload
        ):
            controls.append(probe + secrets.token_hex(4))
        for url in controls:
            needs = Need.UNLINKED | Need.NAMED | Need.GET
            control = RequestState(url, needs, is_control=True, retries_are_over=True, alone=True)
            if _has_failed(await send(self.crawler, control.to_request())):
                return False
        return True


def _has_failed(exchange: Exchange) -> bool:
    return exchange.result.suggests_overload or exchange.result.fault in NO_CONNECTION
