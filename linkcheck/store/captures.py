"""A cache of Wayback Machine look-ups, kept from scan to scan."""

import sqlite3
from time import time
from typing import NamedTuple

from linkcheck.suggestions.wayback import Capture

_DAY = 24 * 3600
_DAYS_WITH_COPY, _DAYS_WITHOUT = 365, 30  # old crawls are still being added, and a few copies withdrawn


class Remembered(NamedTuple):
    capture: Capture | None


class Captures:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def find(self, url: str) -> Remembered | None:
        query = "SELECT timestamp, original FROM captures WHERE url = ? AND is_clear"
        row = self._db.execute(query, (url,)).fetchone()
        return Remembered(Capture(*row) if row[0] else None) if row else None

    def last_asked(self, url: str) -> int:
        """When the URL was last looked up, in Unix time, or 0."""
        row = self._db.execute("SELECT asked_at FROM captures WHERE url = ?", (url,)).fetchone()
        return row[0] if row else 0

    def remember(self, url: str, capture: Capture | None, is_clear: bool) -> None:
        values = (url, *(capture or (None, None)), int(time()), is_clear)
        self._db.execute("INSERT OR REPLACE INTO captures VALUES (?, ?, ?, ?, ?)", values)

    def forget_old(self) -> None:
        self._db.execute(
            "DELETE FROM captures WHERE asked_at < ? - CASE WHEN timestamp ISNULL THEN ? ELSE ? END",
            (time(), _DAYS_WITHOUT * _DAY, _DAYS_WITH_COPY * _DAY),
        )
