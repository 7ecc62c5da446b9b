"""Keeps a link to another site from being blamed when it is the scanner's network that went down."""

import asyncio
from enum import Enum, auto
from time import monotonic

from scrapy import Request
from scrapy.crawler import Crawler

from linkcheck.core.facts import NO_CONNECTION, Fault, Skip
from linkcheck.core.urls import Parts, is_this_machine
from linkcheck.middlewares.base import ExchangeMiddleware
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import RequestState, SkippedError

MAX_WAIT_SECONDS = 15
_SUSPECT = NO_CONNECTION | {Fault.TIMEOUT, Fault.RESET}
_MOST_CONTROLS = 3


class _Network(Enum):
    UP = auto()
    CAME_BACK = auto()
    DOWN = auto()


class NetworkOutage(ExchangeMiddleware):
    """Tries the origins that answered earlier. If none can be reached now, the fault is not the link's."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._own: dict[Parts, float] = {}  # when each last answered
        self._others: dict[Parts, float] = {}  # the same for the latest few
        self._checks: dict[frozenset[Parts], asyncio.Task[_Network]] = {}
        self._down: set[frozenset[Parts]] = set()

    async def process_exchange(
        self, request: Request, state: RequestState, exchange: Exchange
    ) -> Request | None:
        if exchange.status:
            if exchange.sent:
                self._note_result(state)
        elif exchange.result.fault in _SUSPECT and self.scan.started and not state.is_control:
            controls = self._controls(state.origin)
            if controls and max(controls.values()) < exchange.sent_at:
                network = await self._check_network(frozenset(controls))
                if network is _Network.DOWN or (network is _Network.CAME_BACK and state.outages):
                    raise SkippedError(Skip.OFFLINE)
                if network is _Network.CAME_BACK:
                    state.outages += 1
                    return request
        return None

    def _note_result(self, state: RequestState) -> None:
        if self.scope.is_own(state.url):
            self._own[state.origin] = monotonic()
            return
        self._others.pop(state.origin, None)
        self._others[state.origin] = monotonic()
        if len(self._others) > _MOST_CONTROLS:
            del self._others[next(iter(self._others))]

    def _controls(self, failed: Parts) -> dict[Parts, float]:
        if failed in self._own:  # that is for site_outage.py
            return {}
        others = {origin: when for origin, when in self._others.items() if origin.host != failed.host}
        # One host may go down by itself, so the site is tried too, unless it needs no network.
        own = {origin: when for origin, when in self._own.items() if not is_this_machine(origin.host)}
        return others if len(others) > 1 else others | own

    async def _check_network(self, controls: frozenset[Parts]) -> _Network:
        if controls not in self._checks:
            task = self._checks[controls] = asyncio.create_task(self._wait_for(controls))
            # For a second, the same answer serves all who ask.
            task.add_done_callback(lambda _: task.get_loop().call_later(1, self._checks.pop, controls))
        return await self._checks[controls]

    async def _wait_for(self, controls: frozenset[Parts]) -> _Network:
        began, network = monotonic(), _Network.UP
        while not any(await asyncio.gather(*map(self.network.accepts_connections, controls))):
            if controls in self._down or monotonic() - began > MAX_WAIT_SECONDS:
                self._down.add(controls)
                return _Network.DOWN
            network = _Network.CAME_BACK
            await asyncio.sleep(1)
        self._down.discard(controls)
        return network
