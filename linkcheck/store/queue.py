"""The addresses that wait for their turn, by host. It derives from the facts, and so is not kept."""

import sqlite3
from typing import Final, NamedTuple

from linkcheck.core.facts import SITEMAP_DEPTH


class Lane:
    """Reading comes before testing, because it finds the work for other hosts."""

    SECTION: Final = 0  # the start page's
    SECTION_LISTING: Final = 1
    CONTENT: Final = 2
    LISTING: Final = 3
    VIEW: Final = 4
    TEST: Final = 5


_ALL_LANES = tuple(range(Lane.TEST + 1))
_REMOVE = f"DELETE FROM queue WHERE host = ? AND lane IN {_ALL_LANES} AND depth = ? AND address = ?"


class Waiting(NamedTuple):
    lane: int
    depth: int
    id: int
    url: str


class Queue:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.length = 0
        db.execute("PRAGMA temp.journal_mode = OFF")
        db.execute("PRAGMA temp.cache_size = -8000")
        db.execute(
            """CREATE TEMP TABLE queue (
                host TEXT, lane INTEGER, depth INTEGER, address INTEGER, url TEXT,
                PRIMARY KEY (host, lane, depth, address)
            ) WITHOUT ROWID"""
        )

    def add(self, host: str, waiting: Waiting) -> None:
        self.length += self._db.execute(
            "INSERT OR IGNORE INTO queue VALUES (?, ?, ?, ?, ?)", (host, *waiting)
        ).rowcount

    def remove(self, host: str, depth: int, address_id: int) -> bool:
        """Whether it was there."""
        removed = self._db.execute(_REMOVE, (host, depth, address_id))
        self.length -= removed.rowcount
        return removed.rowcount > 0

    def take(self, host: str, waiting: Waiting) -> None:
        query = "DELETE FROM queue WHERE host = ? AND lane = ? AND depth = ? AND address = ?"
        self._db.execute(query, (host, *waiting[:3]))
        self.length -= 1

    def first(self, host: str, from_lane: int = Lane.SECTION) -> Waiting | None:
        row = self._db.execute(
            """SELECT lane, depth, address, url FROM queue WHERE host = ? AND lane >= ?
            ORDER BY lane, depth, address LIMIT 1""",
            (host, from_lane),
        ).fetchone()
        return Waiting(*row) if row else None

    def clear(self) -> None:
        self._db.execute("DELETE FROM queue")
        self.length = 0

    def merge_lanes(self) -> None:
        """Moves all to the lane for tests, except the first sitemaps, which tell the site's size."""
        query = "UPDATE OR IGNORE queue SET lane = ? WHERE lane < ? AND depth != ?"
        self._db.execute(query, (Lane.TEST, Lane.TEST, SITEMAP_DEPTH))
