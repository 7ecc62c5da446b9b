"""The time-out, and giving up on an origin that accepts no connection."""

import asyncio
from collections.abc import Awaitable
from time import monotonic
from typing import TypeVar

from linkcheck.core.facts import Fault
from linkcheck.core.urls import Parts
from linkcheck.transport.request_state import DownloadError

T = TypeVar("T")


class Timeouts:
    def __init__(self) -> None:
        self.accepted: set[tuple[str, int]] = set()  # hosts and ports that have accepted a connection
        self._first_timed_out: dict[Parts, float] = {}
        self._given_up: set[Parts] = set()
        self._waiting: dict[asyncio.Timeout, Parts] = {}

    def has_given_up(self, origin: Parts) -> bool:
        return origin in self._given_up

    async def wait_for(self, response: Awaitable[T], origin: Parts, seconds: float) -> T:
        """Raises DownloadError when the time is up."""
        began = monotonic()
        timeout = asyncio.timeout(seconds)
        self._waiting[timeout] = origin
        try:
            async with timeout:
                return await response
        except TimeoutError:
            if (origin.host, origin.port) in self.accepted:
                raise DownloadError(Fault.TIMEOUT) from None
            # Requests that waited side by side count as one time-out.
            if began >= self._first_timed_out.setdefault(origin, monotonic()):
                self._give_up(origin, timeout)
            raise DownloadError(Fault.SILENT) from None
        finally:
            del self._waiting[timeout]

    def _give_up(self, origin: Parts, ended: asyncio.Timeout) -> None:
        self._given_up.add(origin)
        for timeout, awaited in self._waiting.items():
            if awaited == origin and timeout is not ended and not timeout.expired():
                timeout.reschedule(0)
