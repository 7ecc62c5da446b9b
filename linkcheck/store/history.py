"""The rows that are not known to be resolved, carried from scan to scan."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from linkcheck.store.database import from_json


class OpenRow(NamedTuple):
    url: str
    list: str
    reason: str
    certainty: str
    first_seen: str
    mode: frozenset[str]  # of the scan that last saw it


class History:
    def __init__(self, db: sqlite3.Connection, scan: int, previous: int | None) -> None:
        self._db = db
        self._scan = scan
        self._previous = previous

    def previous_rows(self, url: str | None = None) -> Iterator[OpenRow]:
        """The previous scan's open rows: all, or those of one URL."""
        query = "SELECT url, list, reason, certainty, first_seen, mode FROM open_rows WHERE scan = ?"
        if url is None:
            rows = self._db.execute(query, (self._previous,))
        else:
            rows = self._db.execute(f"{query} AND url = ?", (self._previous, url))
        return (OpenRow._make((*row[:-1], frozenset(from_json(row[-1])))) for row in rows)

    def open_lists(self, url: str) -> list[str]:
        """The lists in which this scan has the URL, or has left it unresolved."""
        rows = self._db.execute("SELECT list FROM open_rows WHERE scan = ? AND url = ?", (self._scan, url))
        return [listing for (listing,) in rows]

    def former_referrers(self, url: str) -> list[str]:
        """The pages that linked to the URL when last read, except those in its row now."""
        rows = self._db.execute(
            """SELECT page FROM occurrences WHERE scan = :previous AND url = :url
            UNION SELECT page FROM unread_holders WHERE scan = :previous AND url = :url
            EXCEPT SELECT page FROM occurrences WHERE scan = :scan AND url = :url""",
            {"previous": self._previous, "scan": self._scan, "url": url},
        )
        return [page for (page,) in rows]

    def keep_open(self, row: OpenRow) -> None:
        values = (self._scan, *row[:-1], json.dumps(sorted(row.mode)))
        self._db.execute("INSERT OR IGNORE INTO open_rows VALUES (?, ?, ?, ?, ?, ?, ?)", values)

    def keep_holders(self, url: str, pages: Iterable[str]) -> None:
        self._db.executemany(
            "INSERT OR IGNORE INTO unread_holders VALUES (?, ?, ?)",
            ((self._scan, url, page) for page in pages),
        )

    def drop_older(self) -> None:
        for table in ("open_rows", "unread_holders", "outages"):
            self._db.execute(f"DELETE FROM {table} WHERE scan < ?", (self._previous,))
