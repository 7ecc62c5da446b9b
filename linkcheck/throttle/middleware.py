"""Holds each request until its host has a free connection and its pace allows it.

It is the last middleware, so nothing comes between a request's turn and its download. Scrapy's download slots
follow it, and add DOWNLOAD_DELAY and AutoThrottle; they have no documented way to change during a crawl.
"""

import asyncio
from time import monotonic

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from linkcheck.core.facts import Fault
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.throttle.concurrency import Turn
from linkcheck.throttle.hosts import Host
from linkcheck.transport.request_state import RequestState, state_of

_MOST_BACKLOG = 3  # abandoned requests, for each of which a request that is alone gets more time


class Throttle(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._connections = asyncio.Semaphore(self.network.allowance.active)  # that all hosts share
        self._turns: dict[Request, tuple[RequestState, Host, Turn]] = {}

    async def process_request(self, request: Request) -> None:
        if not (state := state_of(request)):
            return
        if state.not_before:
            await asyncio.sleep(state.not_before - monotonic())
        host = self.hosts[state.origin.host]
        turn = await host.concurrency.acquire(state.url, state.alone)
        try:
            await self._wait_for_pace_and_connection(host, state)
        except BaseException:
            host.concurrency.release(turn)
            raise
        self._turns[request] = state, host, turn
        if state.alone and host.concurrency.may_be_overloaded:
            backlog = min(len(host.concurrency.abandoned - {state.url}), _MOST_BACKLOG)
            state.min_timeout = (1 + backlog) * self.options.timeout
        if request.url == state.url:
            request.meta.setdefault("download_slot", host.name)  # saves Scrapy a parse

    async def _wait_for_pace_and_connection(self, host: Host, state: RequestState) -> None:
        """A request that waits for its host holds none of the shared connections."""
        while True:
            while wait := host.seconds_to_wait:
                await asyncio.sleep(min(wait, 1))
            if host.closed:
                raise state.fail_unsent(Fault.HOST_CLOSED)
            await self._connections.acquire()
            if not host.seconds_to_wait:  # another request may have been sent meanwhile
                host.note_request()
                return
            self._connections.release()

    async def process_response(self, request: Request, response: Response) -> Response:
        self._end_turn(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._end_turn(request)

    def _end_turn(self, request: Request) -> None:
        if held := self._turns.pop(request, None):
            state, host, turn = held
            if state.exchange:
                state.exchange.was_crowded = turn.is_crowded
                host.concurrency.note_result(state.exchange.result)
            self._connections.release()
            host.concurrency.release(turn)
