"""Holds each request until its host has a free connection and its pace allows it.

The download handler passes the gate, so nothing comes between a request's turn and its sending. Scrapy's
download slots come before it, with DOWNLOAD_DELAY and AutoThrottle; they cannot be changed during a crawl.
"""

import asyncio
from collections.abc import Callable
from functools import partial

from linkcheck.core.facts import THROTTLING_STATUSES, Fault
from linkcheck.throttle.concurrency import Turn
from linkcheck.throttle.hosts import Host, Hosts
from linkcheck.transport.request_state import RequestState

_MOST_BACKLOG = 3  # abandoned requests, for each of which a request that is alone gets more time
# Several short waits, since a busy machine can let one pass before the middlewares have run at all.
_REACTION_WAITS, _REACTION_SECONDS = 6, 0.001


class Gate:
    def __init__(self, hosts: Hosts, connections: int, timeout: float) -> None:
        self._hosts = hosts
        self._connections = asyncio.Semaphore(connections)  # that all hosts share
        self._timeout = timeout

    async def enter(self, state: RequestState) -> Turn:
        """Waits for the request's turn. Raises DownloadError if its host takes no more requests."""
        host = self._hosts[state.origin.host]
        turn = await host.concurrency.acquire(state.url, state.alone)
        try:
            await self._wait_for_pace_and_connection(host, state)
        except BaseException:
            host.concurrency.release(turn)
            raise
        if state.alone and host.concurrency.may_be_overloaded:
            backlog = min(len(host.concurrency.abandoned - {state.url}), _MOST_BACKLOG)
            state.min_timeout = (1 + backlog) * self._timeout
        return turn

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

    def leave(self, state: RequestState, turn: Turn) -> None:
        concurrency, exchange = self._hosts[state.origin.host].concurrency, state.exchange
        self._connections.release()
        if exchange:
            exchange.was_crowded = turn.is_crowded
            concurrency.note_result(exchange.result)
        if exchange and (exchange.status in (429, *THROTTLING_STATUSES) or exchange.result.suggests_overload):
            # The middlewares may slow the host down, and must get to do that before its next request.
            _after_waits(_REACTION_WAITS, partial(concurrency.release, turn))
        else:
            concurrency.release(turn)


def _after_waits(waits: int, action: Callable[[], None]) -> None:
    if waits:
        asyncio.get_running_loop().call_later(_REACTION_SECONDS, _after_waits, waits - 1, action)
    else:
        action()
