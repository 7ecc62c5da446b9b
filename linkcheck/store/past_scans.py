"""A site's store, opened to read its reports again."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from linkcheck.core.errors import ScanError
from linkcheck.store import database
from linkcheck.store.scan_records import Scans
from linkcheck.store.store import EarlierScan


@contextmanager
def reported_scans(folder: Path) -> Iterator[dict[int, EarlierScan]]:
    """Opens the scans that have a report, by number, oldest first. Raises ScanError."""
    nothing = ScanError(
        f"{folder} holds no scan with a report: scan first, or name the folder that the scan wrote to."
    )
    if not (folder / database.FILE_NAME).is_file():
        raise nothing
    with _writable(folder) as place, closing(database.connect(place)) as db:
        try:
            scans = {scan.id: EarlierScan.of(db, scan) for scan in Scans(db).all() if scan.summary}
            if not scans:
                raise nothing
            yield scans
        except sqlite3.DatabaseError as error:
            raise database.explain(folder, error) from None


@contextmanager
def _writable(folder: Path) -> Iterator[Path]:
    """The folder or, if it is read-only, a copy of its store, since opening may recover or migrate it."""
    if database.is_writable(folder):
        yield folder
        return
    with TemporaryDirectory(prefix="linkcheck-") as copy:
        try:
            for file in folder.glob(f"{database.FILE_NAME}*"):
                shutil.copyfile(file, Path(copy, file.name))
        except OSError as error:
            raise ScanError(
                f"Cannot read {error.filename} ({error.strerror}): run this as the user who made the scan."
            ) from None
        yield Path(copy)


@contextmanager
def reported_scan(folder: Path, number: int | None) -> Iterator[EarlierScan]:
    """Opens one scan, by default the latest. Raises ScanError."""
    with reported_scans(folder) as scans:
        scan = scans.get(max(scans) if number is None else number)
        if scan is None:
            raise ScanError(f"{folder} holds no scan {number}: it has {min(scans)} to {max(scans)}.")
        yield scan
