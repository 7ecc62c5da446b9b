"""What a scan's report holds."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from linkcheck.core.verdicts import Listing
from linkcheck.items import Occurrence, Row


class Findings:
    def __init__(self, db: sqlite3.Connection, scan: int) -> None:
        self._db = db
        self._scan = scan

    def clear(self) -> None:
        for table in ("findings", "occurrences", "not_checked"):
            self._db.execute(f"DELETE FROM {table} WHERE scan = ?", (self._scan,))

    def add_occurrences(self, found: Iterable[tuple[str, Occurrence]]) -> None:
        self._db.executemany(
            "INSERT INTO occurrences VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            ((self._scan, url, *occurrence) for url, occurrence in found),
        )

    def occurrences(self, url: str) -> Iterator[Occurrence]:
        """Page by page, nearest first."""
        rows = self._db.execute(
            """SELECT page, raw, element, attribute, kind, text FROM occurrences
            WHERE scan = ? AND url = ? ORDER BY rowid""",
            (self._scan, url),
        )
        return map(Occurrence._make, rows)

    def add_row(self, listing: Listing, row: Row) -> None:
        self._db.execute(
            "INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?)",
            (self._scan, row.url, listing, row.page_count, row.occurrence_count, json.dumps(vars(row))),
        )

    def rows(self, listing: Listing) -> Iterator[Row]:
        """Most repeated first."""
        rows = self._db.execute(
            """SELECT row FROM findings WHERE scan = ? AND list = ?
            ORDER BY page_count DESC, occurrence_count DESC, url""",
            (self._scan, listing),
        )
        return (Row(**json.loads(row)) for (row,) in rows)

    def row_counts(self) -> Counter[str]:
        return self._counts("SELECT list, count(*) FROM findings WHERE scan = ? GROUP BY list")

    def add_not_checked(self, url: str, reason: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO not_checked VALUES (?, ?, ?)", (self._scan, url, reason))

    def not_checked(self) -> Iterator[dict[str, Any]]:
        rows = self._db.execute(
            "SELECT url, reason FROM not_checked WHERE scan = ? ORDER BY url", (self._scan,)
        )
        return ({"url": url, "reason": reason} for url, reason in rows)

    def not_checked_counts(self) -> Counter[str]:
        return self._counts("SELECT reason, count(*) FROM not_checked WHERE scan = ? GROUP BY reason")

    def _counts(self, query: str) -> Counter[str]:
        return Counter(dict(self._db.execute(query, (self._scan,)).fetchall()))
