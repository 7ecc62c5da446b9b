"""Keeps the site's addresses from being blamed when the whole site is down, even behind a proxy."""

import asyncio
import secrets
from enum import Enum, auto
from time import monotonic

from scrapy.crawler import Crawler

from linkcheck.core import urls
from linkcheck.core.facts import NO_CONNECTION, Need, Skip
from linkcheck.middlewares import network_outage
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.transport.fetch import send
from linkcheck.transport.messages import Check, Reply, SkippedError

_RUN = 4  # addresses that fail in a row, after which the site is checked at once
_MOST_OUTAGES = 3  # for one address


class _Site(Enum):
    UP = auto()
    CAME_BACK = auto()
    DOWN = auto()


class SiteOutage(ScanMiddleware):
    """Before a failure stands, asks for the start page again. If that fails too, the scan waits."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._failing: set[str] = set()  # since the last good answer
        self._check: asyncio.Task[_Site] | None = None
        self._is_waiting = self._is_down = False

    async def process_request(self, request: Check) -> None:
        is_in_doubt = (self._is_waiting or self._is_down) and self._applies_to(request)
        if is_in_doubt and await self._state() is _Site.DOWN:
            raise SkippedError(Skip.OFFLINE)

    async def process_response(self, request: Check, response: Reply) -> Check | Reply:
        if not _has_failed(response):
            if self._failing and self._applies_to(request):
                self._failing.clear()
            return response
        if not self._applies_to(request):
            return response
        self._failing.add(request.url)
        may_be_final = request.retries_are_over or request.retries or not response.status
        if not (may_be_final or len(self._failing) >= _RUN):
            return response
        state = await self._state()
        if state is _Site.UP:
            return response
        if state is _Site.DOWN or request.outages == _MOST_OUTAGES:
            raise SkippedError(Skip.OFFLINE)
        request.outages += 1
        return request

    def _applies_to(self, request: Check) -> bool:
        return self.scan.started and not request.is_control and self.scan.scope.is_own(request.url)

    async def _state(self) -> _Site:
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
        host = self.scan.network.hosts[urls.parts_of(self.scan.scope.start_page or "").host]
        host.pause(monotonic(), None, most_pauses=_MOST_OUTAGES, news=True)

    async def _works(self) -> bool:
        """A cache may still have the start page, but none has an address that was never asked."""
        scope, made_up = self.scan.scope, f"{self.scan.scope.root}{self.scan.store.scan.made_up_name}"
        assert scope.start_page
        controls = [scope.start_page]
        if (
            (known := self.scan.store.addresses.result_of(made_up))
            and known.status
            and not known.suggests_overload
        ):
            controls.append(made_up + secrets.token_hex(4))
        for url in controls:
            request = Check(url, Need.UNLINKED | Need.NAMED | Need.GET)
            request.is_control = request.retries_are_over = request.alone = True
            if _has_failed(await send(self.crawler, request)):
                return False
        return True


def _has_failed(reply: Reply) -> bool:
    return reply.result.suggests_overload or reply.result.fault in NO_CONNECTION
