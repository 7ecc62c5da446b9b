"""A site's store, opened for one scan."""

import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from linkcheck.core import urls
from linkcheck.core.advice import (
    Use,
)
from linkcheck.core.errors import ScanError
from linkcheck.signin.credentials import split_secrets
from linkcheck.store import database
from linkcheck.store.addresses import Addresses
from linkcheck.store.captures import Captures
from linkcheck.store.documents import Documents
from linkcheck.store.findings import Findings
from linkcheck.store.history import History
from linkcheck.store.journal import Journal
from linkcheck.store.outages import Outages
from linkcheck.store.queue import Queue
from linkcheck.store.scan_records import ScanRecord, Scans


class EarlierScan(NamedTuple):
    record: ScanRecord
    addresses: Addresses
    documents: Documents
    findings: Findings

    @classmethod
    def of(cls, db: sqlite3.Connection, scan: ScanRecord) -> "EarlierScan":
        return cls(scan, Addresses(db, scan.id), Documents(db, scan.id), Findings(db, scan.id))


class Store:
    """One scan's store. Nothing is kept before `commit`, so a scan that fails to start changes nothing."""

    def __init__(self, folder: Path, start: str, mode: list[str], resume: bool) -> None:
        """Opens the store, and starts or resumes a scan. Raises ScanError."""
        self._folder = folder
        self._made_folder = not folder.exists()
        self._db = db = database.connect(folder)
        self.scans = Scans(db)
        try:
            self.queue = Queue(db)
            known = self.scans.all()
            self.resumed = bool(resume and known and not known[-1].complete)
            self.scan = self._choose_scan(known, start, mode)
        except (ScanError, sqlite3.Error) as error:
            self.close()
            raise error if isinstance(error, ScanError) else database.explain(folder, error) from None
        self._earlier = [scan for scan in known if scan is not self.scan and scan.summary]
        self.previous_date = self._earlier[-1].began if self._earlier else None
        self.addresses = Addresses(db, self.scan.id)
        self.documents = Documents(db, self.scan.id)
        self.findings = Findings(db, self.scan.id)
        self.journal = Journal(db)
        self.captures = Captures(db)
        previous = self._earlier[-1].id if self._earlier else None
        self.history = History(db, self.scan.id, previous)
        self.outages = Outages(db, self.scan.id, previous)

    def _choose_scan(self, known: list[ScanRecord], start: str, mode: list[str]) -> ScanRecord:
        if known and not _is_same_site(known[-1], start):
            other = split_secrets(known[-1].start)[0]
            raise ScanError(
                f"{self._folder} holds the scans of {other}: choose another folder with ", Use("out"), "."
            )
        if self.resumed:
            if (begun_at := split_secrets(known[-1].start)[0]) != start:
                raise ScanError(
                    f"The scan in {self._folder} was begun at {begun_at}: start there too, or leave ",
                    Use("resume"),
                    " out to start afresh.",
                )
            if known[-1].mode != mode:
                differing = " and ".join(sorted(set(known[-1].mode) ^ set(mode)))
                raise ScanError(
                    f"The scan in {self._folder} was begun with another choice of {differing}: "
                    "choose as it did, or leave ",
                    Use("resume"),
                    " out to start afresh.",
                )
            return known[-1]
        if known and known[-1].summary is None:
            self.scans.drop(known[-1])  # it was killed, and has no report
        return self.scans.add(start, mode)

    def earlier_facts(self) -> list[EarlierScan]:
        """The scans that still have their facts, latest first."""
        return [EarlierScan.of(self._db, scan) for scan in _with_facts(self._earlier)]

    def earlier_trend(self) -> list[dict[str, Any]]:
        return [scan.summary.trend[-1] for scan in self._earlier if scan.summary]

    def prune(self, keep: int) -> None:
        """Drops old scans and facts. Call it once this scan has its report."""
        scans = [*self._earlier, self.scan]
        # A scan that may be resumed will be compared with the one before it again.
        kept = scans[-(keep if self.scan.complete else max(keep, 2)) :]
        with_facts = _with_facts(kept)
        for scan in scans:
            if scan not in kept:
                self.scans.drop(scan)
            elif scan not in with_facts:
                self.scans.drop_facts(scan)
        self.history.drop_older()

    def commit(self) -> None:
        self.scans.save(self.scan)
        self._db.commit()

    def close(self) -> None:
        unused = False
        with suppress(sqlite3.Error):
            self._db.rollback()
            unused = not self.scans.all()
        self._db.close()
        if unused:
            (self._folder / database.FILE_NAME).unlink()
            if self._made_folder:
                with suppress(OSError):
                    self._folder.rmdir()


def _with_facts(scans: list[ScanRecord]) -> list[ScanRecord]:
    """The scans whose facts are kept: the latest and the latest complete one.

    Facts are large, and only the next scan uses them.
    """
    complete = [scan for scan in scans[:-1] if scan.complete]
    return scans[-1:] + ([] if scans and scans[-1].complete else complete[-1:])


def _is_same_site(scan: ScanRecord, start: str) -> bool:
    """Whether a start is on a stored scan's site. A build folder may gain or lose its `site_url`."""
    was_a_folder = scan.start == urls.UNPUBLISHED or bool(scan.summary and scan.summary.folder)
    gains_or_loses_its_address = was_a_folder and urls.UNPUBLISHED in (scan.start, start)
    return gains_or_loses_its_address or urls.site_of(scan.start) == urls.site_of(start)
