"""The origins that no scan has reached for a while, carried from scan to scan."""

import sqlite3
from collections.abc import Mapping
from typing import NamedTuple


class Outage(NamedTuple):
    """A run of scans in which an origin never answered."""

    first: str  # when the first of them began
    latest: str
    scans: int


class Outages:
    def __init__(self, db: sqlite3.Connection, scan: int, previous: int | None) -> None:
        self._db = db
        self._scan = scan
        self._previous = previous

    def previous(self) -> dict[str, Outage]:
        """By origin, as the previous scan left them."""
        query = "SELECT origin, first, latest, scans FROM outages WHERE scan = ?"
        return {origin: Outage(*rest) for origin, *rest in self._db.execute(query, (self._previous,))}

    def keep(self, outages: Mapping[str, Outage]) -> None:
        self._db.executemany(
            "INSERT INTO outages VALUES (?, ?, ?, ?, ?)",
            ((self._scan, origin, *outage) for origin, outage in outages.items()),
        )
