"""Keeps a link to another site from being blamed when it is the scanner's network that went down."""

import asyncio
from enum import Enum, auto
from time import monotonic

from scrapy.crawler import Crawler

from linkcheck.core.facts import NO_CONNECTION, Fault, Skip
from linkcheck.core.urls import Parts, is_this_machine
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.transport.messages import Check, Reply, SkippedError

MAX_WAIT_SECONDS = 15
_SUSPECT = NO_CONNECTION | {Fault.TIMEOUT, Fault.RESET}
_WITNESSES = 3


class _Network(Enum):
    UP = auto()
    CAME_BACK = auto()
    DOWN = auto()


class NetworkOutage(ScanMiddleware):
    """A *witness* is an origin that answered earlier. If none can be reached now, the fault is no link's."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._own: dict[Parts, float] = {}  # when each last answered
        self._others: dict[Parts, float] = {}  # the same for the latest few
        self._enquiries: dict[frozenset[Parts], asyncio.Task[_Network]] = {}
        self._down: set[frozenset[Parts]] = set()

    async def process_response(self, request: Check, response: Reply) -> Check | Reply:
        if response.status:
            if response.sent:
                self._note_result(request)
        elif response.result.fault in _SUSPECT and self.scan.started and not request.is_control:
            witnesses = self._witnesses(request.origin)
            if witnesses and max(witnesses.values()) < response.sent_at:
                network = await self._enquire(frozenset(witnesses))
                if network is _Network.DOWN or (network is _Network.CAME_BACK and request.outages):
                    raise SkippedError(Skip.OFFLINE)
                if network is _Network.CAME_BACK:
                    request.outages += 1
                    return request
        return response

    def _note_result(self, request: Check) -> None:
        if self.scan.scope.is_own(request.url):
            self._own[request.origin] = monotonic()
            return
        self._others.pop(request.origin, None)
        self._others[request.origin] = monotonic()
        if len(self._others) > _WITNESSES:
            del self._others[next(iter(self._others))]

    def _witnesses(self, failed: Parts) -> dict[Parts, float]:
        if failed in self._own:  # that is for site_outage.py
            return {}
        others = {origin: when for origin, when in self._others.items() if origin.host != failed.host}
        # One host may go down by itself, so the site is a witness too, unless it needs no network.
        own = {origin: when for origin, when in self._own.items() if not is_this_machine(origin.host)}
        return others if len(others) > 1 else others | own

    async def _enquire(self, witnesses: frozenset[Parts]) -> _Network:
        if witnesses not in self._enquiries:
            task = self._enquiries[witnesses] = asyncio.create_task(self._wait_for(witnesses))
            # For a second, the same answer serves all who ask.
            task.add_done_callback(lambda _: task.get_loop().call_later(1, self._enquiries.pop, witnesses))
        return await self._enquiries[witnesses]

    async def _wait_for(self, witnesses: frozenset[Parts]) -> _Network:
        began, network = monotonic(), _Network.UP
        while not any(await asyncio.gather(*map(self.scan.network.accepts_connections, witnesses))):
            if witnesses in self._down or monotonic() - began > MAX_WAIT_SECONDS:
                self._down.add(witnesses)
                return _Network.DOWN
            network = _Network.CAME_BACK
            await asyncio.sleep(1)
        self._down.discard(witnesses)
        return network
