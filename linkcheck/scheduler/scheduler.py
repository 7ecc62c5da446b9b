"""Keeps every host busy with the frontier's addresses, so that no host waits for another."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from linkcheck.core.facts import Address
from linkcheck.scan import Scan
from linkcheck.throttle.hosts import Host

_SAVE_SECONDS = 0.5
_VISITS_PER_CONNECTION = 16  # most visits only wait for their host


class Dispatcher:
    def __init__(self, scan: Scan, visit: Callable[[Address], Coroutine[Any, Any, None]]) -> None:
        self._scan = scan
        self._visit = visit
        self._hosts = scan.network.hosts
        self._most_visits = _VISITS_PER_CONNECTION * scan.options.concurrency
        self._visits: set[asyncio.Task[None]] = set()
        self._crash: BaseException | None = None
        self.halted = False  # visits under way may end, but no more begin

    async def run(self) -> None:
        """Until the frontier is empty. The first error in a visit ends all others, and is raised."""
        saving = asyncio.create_task(self._keep_saving())
        try:
            while self._dispatch():
                await self._hosts.changed()
                if self._crash:
                    raise self._crash
        finally:
            for task in (saving, *self._visits):
                task.cancel()

    def _dispatch(self) -> bool:
        """Begin what can begin. False if nothing is under way."""
        while not self.halted and len(self._visits) < self._most_visits and (host := self._hosts.next_due()):
            while host.has_room and (address := self._scan.frontier.take(host.name)):
                host.visits += 1
                task = asyncio.create_task(self._visit(address))
                task.add_done_callback(partial(self._ended, host))
                self._visits.add(task)
        return bool(self._visits)

    def _ended(self, host: Host, task: asyncio.Task[None]) -> None:
        self._visits.discard(task)
        host.visits -= 1
        if not task.cancelled() and (error := task.exception()):
            self._crash = self._crash or error
        self._hosts.mark_due(host.name)

    async def _keep_saving(self) -> None:
        try:
            while True:
                await asyncio.sleep(_SAVE_SECONDS)
                self._scan.save()
        except Exception as error:
            self._crash = self._crash or error
            self._hosts.wake()
