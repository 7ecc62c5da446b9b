"""What a scan's report holds."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from linkcheck.items import Occurrence, Row
from linkcheck.store.database import from_json
from linkcheck.verdicts.table import Listing


class Findings:
    def __init__(self, db: sqlite3.Connection, scan: int) -> None:
        self._db = db
        self._scan = scan

    def add_occurrences(self, found: Iterable[tuple[str, Occurrence]]) -> None:
        self._db.executemany(
            "INSERT INTO occurrences VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((self._scan, url, *occurrence) for url, occurrence in found),
        )

    def occurrences(self, url: str) -> Iterator[Occurrence]:
        """Where a URL is linked, page by page, by crawl depth."""
        rows = self._db.execute(
            """SELECT page, raw, element, attribute, kind, text, title, file, line, pdf_page FROM occurrences
            WHERE scan = ? AND url = ? ORDER BY rowid""",
            (self._scan, url),
        )
        return map(Occurrence._make, rows)

    def add_row(self, listing: Listing, row: Row) -> None:
        self._db.execute(
            "INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                self._scan,
                row.url,
                listing,
                row.change,
                row.page_count,
                row.occurrence_count,
                json.dumps(vars(row)),
            ),
        )

    def rows(self, listing: Listing) -> Iterator[Row]:
        """The rows of a list, those on most pages first."""
        rows = self._db.execute(
            """SELECT row FROM findings WHERE scan = ? AND list = ?
            ORDER BY page_count DESC, occurrence_count DESC, url""",
            (self._scan, listing),
        )
        return (Row(**from_json(row)) for (row,) in rows)

    def row_counts(self) -> Counter[str]:
        return self._counts("SELECT list, count(*) FROM findings WHERE scan = ? GROUP BY list")

    def new_counts(self) -> Counter[str]:
        return self._counts(
            "SELECT list, count(*) FROM findings WHERE scan = ? AND change = 'new' GROUP BY list"
        )

    def list_of(self, url: str) -> str | None:
        row = self._db.execute(
            "SELECT list FROM findings WHERE scan = ? AND url = ?", (self._scan, url)
        ).fetchone()
        return row[0] if row else None

    def add_resolved(self, url: str, listing: str, reason: str, first_seen: str) -> None:
        values = (self._scan, url, listing, reason, first_seen)
        self._db.execute("INSERT OR IGNORE INTO resolved VALUES (?, ?, ?, ?, ?)", values)

    def resolved(self) -> Iterator[dict[str, str]]:
        names = ("url", "list", "reason", "first_seen")
        rows = self._db.execute(
            f"SELECT {', '.join(names)} FROM resolved WHERE scan = ? ORDER BY url", (self._scan,)
        )
        return (dict(zip(names, row, strict=True)) for row in rows)

    def resolved_count(self) -> int:
        return self._counts("SELECT list, count(*) FROM resolved WHERE scan = ? GROUP BY list").total()

    def add_not_checked(self, url: str, reason: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO not_checked VALUES (?, ?, ?)", (self._scan, url, reason))

    def is_not_checked(self, url: str) -> bool:
        query = "SELECT 1 FROM not_checked WHERE scan = ? AND url = ?"
        return self._db.execute(query, (self._scan, url)).fetchone() is not None

    def not_checked(self) -> Iterator[dict[str, Any]]:
        rows = self._db.execute(
            "SELECT url, reason FROM not_checked WHERE scan = ? ORDER BY url", (self._scan,)
        )
        return ({"url": url, "reason": reason} for url, reason in rows)

    def not_checked_counts(self) -> Counter[str]:
        return self._counts("SELECT reason, count(*) FROM not_checked WHERE scan = ? GROUP BY reason")

    def _counts(self, query: str) -> Counter[str]:
        return Counter(dict(self._db.execute(query, (self._scan,)).fetchall()))
