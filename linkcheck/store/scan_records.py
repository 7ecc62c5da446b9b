"""The scans in a store, and the state that each needs to resume."""

import json
import secrets
import sqlite3
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from linkcheck import __version__
from linkcheck.items import Summary
from linkcheck.store.database import from_json

_FACTS = ("answers", "documents", "texts")
_FINDINGS = ("findings", "occurrences", "not_checked", "resolved", "open_rows", "unread_holders", "outages")


@dataclass
class Progress:
    root: str = ""  # of the site that the start led to
    requests: int = 0
    reported: bool = False  # the latest run ended with a report
    # The counts at the time when the limits were last renewed.
    pages_before: int = 0
    requests_before: int = 0
    unread_robots: dict[str, str] = field(default_factory=dict)  # unreadable robots.txt files, and why
    upgrades_requests: bool = False  # the start page has browsers load all over https
    traps: dict[str, list[str]] = field(default_factory=dict)  # those cut off, with expressions to exclude
    # By host: when it may be requested again (Unix time), and the seconds between requests.
    back_off: dict[str, tuple[float, float]] = field(default_factory=dict)


@dataclass
class ScanRecord:
    id: int
    start: str
    began: str
    version: str  # of linkcheck
    mode: list[str]  # the enabled options that change what is read
    probe_name: str
    progress: Progress
    summary: Summary | None

    @property
    def complete(self) -> bool:
        return self.summary is not None and self.summary.complete


class Scans:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def all(self) -> list[ScanRecord]:
        """Every scan, oldest first."""
        return [_record(*row) for row in self._db.execute("SELECT * FROM scans ORDER BY id")]

    def add(self, start: str, mode: list[str]) -> ScanRecord:
        began = datetime.now(UTC).isoformat(timespec="seconds")
        values = (start, began, __version__, json.dumps(mode), f"lc{secrets.token_hex(8)}", "{}", None)
        added = self._db.execute("INSERT INTO scans VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values)
        return _record(added.lastrowid or 0, *values)

    def save(self, scan: ScanRecord) -> None:
        self._db.execute(
            "UPDATE scans SET progress = ?, summary = ? WHERE id = ?",
            (json.dumps(vars(scan.progress)), scan.summary and json.dumps(vars(scan.summary)), scan.id),
        )

    def drop_facts(self, scan: ScanRecord) -> None:
        for table in _FACTS:
            self._db.execute(
                f"DELETE FROM {table} WHERE address IN (SELECT id FROM addresses WHERE scan = ?)", (scan.id,)
            )
        self._db.execute("DELETE FROM addresses WHERE scan = ?", (scan.id,))

    def drop_findings(self, scan: ScanRecord) -> None:
        for table in _FINDINGS:
            self._db.execute(f"DELETE FROM {table} WHERE scan = ?", (scan.id,))

    def drop(self, scan: ScanRecord) -> None:
        self.drop_facts(scan)
        self.drop_findings(scan)
        self._db.execute("DELETE FROM scans WHERE id = ?", (scan.id,))


def _record(number: int, *columns: Any) -> ScanRecord:
    start, began, version, mode, probe_name, progress, summary = columns
    return ScanRecord(
        number,
        start,
        began,
        version,
        from_json(mode),
        probe_name,
        Progress(**from_json(progress)),
        Summary(**from_json(summary)) if summary else None,
    )
