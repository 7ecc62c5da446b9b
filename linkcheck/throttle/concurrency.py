"""One host's connections: fewer while it is overloaded, and none beside a request that is to be alone."""

import asyncio
from collections import deque
from dataclasses import dataclass
from time import monotonic

from linkcheck.core.facts import Fault, Result

_FAILURES_ALONE = 2
_FAST_MS = 40
_LATELY = 10  # answers within which two failures mean an overload
_FIRST_CALM, _LONGEST_CALM = 20, 640  # good answers in a row that earn another connection


@dataclass(slots=True, eq=False)
class Turn:
    is_alone: bool
    is_crowded: bool = False  # the host had other requests of the scan to work on


class Concurrency:
    def __init__(self, most: int) -> None:
        self._most = self.limit = most
        self._turns: set[Turn] = set()
        self._waiting: deque[tuple[Turn, asyncio.Future[None]]] = deque()
        self.has_worked = False
        self.is_fast = False  # by its latest response
        # Requests that timed out since its last good answer. It may still be working on them.
        self.abandoned: set[str] = set()
        self.failures_alone = 0  # since a recheck last helped
        self._last_failure = ""
        self._good_in_a_row = 0
        self._calm = _FIRST_CALM
        self._reduced_at = 0.0

    async def acquire(self, url: str, alone: bool) -> Turn:
        turn = Turn(alone)
        if self._waiting or not self._begin(turn):
            granted = asyncio.get_running_loop().create_future()
            (self._waiting.appendleft if alone else self._waiting.append)((turn, granted))
            try:
                await granted
            except asyncio.CancelledError:
                self.release(turn)
                raise
        turn.is_crowded |= len(self.abandoned) > (url in self.abandoned)
        return turn

    def release(self, turn: Turn) -> None:
        self._turns.discard(turn)
        while self._waiting and (self._waiting[0][1].done() or self._begin(self._waiting[0][0])):
            if not (granted := self._waiting.popleft()[1]).done():
                granted.set_result(None)

    def _begin(self, turn: Turn) -> bool:
        if self._turns:
            if turn.is_alone or len(self._turns) >= self.limit or any(each.is_alone for each in self._turns):
                return False
            for each in (turn, *self._turns):
                each.is_crowded = True
        self._turns.add(turn)
        return True

    def note_result(self, result: Result) -> None:
        self.is_fast = result.works and result.duration_ms < _FAST_MS
        if result.fault is Fault.TIMEOUT:
            self.abandoned.add(result.url)
        elif result.status and not result.suggests_overload:
            self.has_worked = True
            self.abandoned.clear()
            self._good_in_a_row += 1
            if self.limit < self._most and not self._good_in_a_row % self._calm:
                self.limit += 1

    def note_failure(self, result: Result, sent_at: float) -> None:
        """Halves the limit if another address has failed lately too, unless the host has never answered."""
        url, is_alive = result.url, self.has_worked or result.status
        is_rising = self._last_failure not in ("", url) and self._good_in_a_row < _LATELY
        if is_rising and is_alive and self.limit > 1 and sent_at > self._reduced_at:
            self.limit //= 2
            self._calm, self._reduced_at = min(2 * self._calm, _LONGEST_CALM), monotonic()
        self._last_failure, self._good_in_a_row = url, 0

    @property
    def may_be_overloaded(self) -> bool:
        """False once rechecks have shown that its failures have another cause."""
        return self.failures_alone < _FAILURES_ALONE

    def deserves_recheck(self, is_own: bool) -> bool:
        """Whether to recheck a failure alone. That is too slow for a silent host or many outside links."""
        return self.has_worked and (is_own or self.may_be_overloaded)

    def note_lasting_failure(self) -> None:
        """Gives a connection back: an address has failed alone too, so load was not the cause."""
        self.failures_alone += 1
        self.limit = min(self.limit + 1, self._most)
        self._calm = max(self._calm // 2, _FIRST_CALM)
