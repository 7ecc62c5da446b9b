"""Keeps a link from being blamed when it is the scanner's network, or the whole site, that went down."""

import asyncio
from time import monotonic

from scrapy.crawler import Crawler

from linkcheck.core.facts import NO_CONNECTION, Fault, Skip
from linkcheck.core.urls import Parts
from linkcheck.middlewares.base import Policy
from linkcheck.transport.messages import Check, RefusedError, Reply

MAX_WAIT_SECONDS = 15
_SUSPECT = NO_CONNECTION | {Fault.TIMEOUT, Fault.RESET}
_WITNESSES = 3


class Outage(Policy):
    """A *witness* is an origin that answered earlier. If none can be reached now, the fault is no link's."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._own: dict[Parts, float] = {}  # when each last answered
        self._others: dict[Parts, float] = {}  # the same for the latest few
        self._enquiries: dict[frozenset[Parts], asyncio.Task[bool | None]] = {}
        self._down: set[frozenset[Parts]] = set()

    def process_request(self, request: Check) -> None:
        if self._down and frozenset({request.origin}) in self._down and request.origin in self._own:
            raise RefusedError(Skip.OFFLINE)

    async def process_response(self, request: Check, response: Reply) -> Check | Reply:
        if response.status:
            self._note_answer(request)
        elif response.answer.fault in _SUSPECT and self.scan.started and not request.is_side_question:
            witnesses = self._witnesses(request.origin)
            if witnesses and max(witnesses.values()) < response.sent_at:
                came_back = await self._enquire(frozenset(witnesses))
                if came_back is False or (came_back and request.outages):
                    raise RefusedError(Skip.OFFLINE)
                if came_back:
                    request.outages += 1
                    return request
        return response

    def _note_answer(self, request: Check) -> None:
        if self.scan.scope.is_own(request.url):
            self._own[request.origin] = monotonic()
            return
        self._others.pop(request.origin, None)
        self._others[request.origin] = monotonic()
        if len(self._others) > _WITNESSES:
            del self._others[next(iter(self._others))]

    def _witnesses(self, failed: Parts) -> dict[Parts, float]:
        if failed in self._own:
            return {failed: self._own[failed]}
        others = {origin: when for origin, when in self._others.items() if origin.host != failed.host}
        return others or self._own

    async def _enquire(self, witnesses: frozenset[Parts]) -> bool | None:
        """None if there is no outage, True if there was one and it is over, False if it lasts."""
        if witnesses in self._down:
            return False
        if witnesses not in self._enquiries:
            task = self._enquiries[witnesses] = asyncio.create_task(self._wait_for(witnesses))
            # For a second, the same answer serves all who ask.
            task.add_done_callback(lambda _: task.get_loop().call_later(1, self._enquiries.pop, witnesses))
        return await self._enquiries[witnesses]

    async def _wait_for(self, witnesses: frozenset[Parts]) -> bool | None:
        began, came_back = monotonic(), None
        while not any(await asyncio.gather(*map(self.scan.network.accepts_connections, witnesses))):
            if monotonic() - began > MAX_WAIT_SECONDS:
                self._down.add(witnesses)
                return False
            came_back = True
            await asyncio.sleep(1)
        return came_back
