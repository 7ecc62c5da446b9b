"""Opens a site's store, for one scan at a time, in the current format."""

import errno
import json
import os
import re
import sqlite3
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from linkcheck.core.advice import (
    RESUME,
    Use,
)
from linkcheck.core.errors import OUT_OF_DESCRIPTORS, ScanError, as_scan_error

FILE_NAME = "store.sqlite"
# Step N takes a store from format N - 1 to format N. A released step never changes.
MIGRATIONS = [
    (files("linkcheck.store") / "migrations" / f"{step}.sql").read_text("utf-8") for step in (1, 2, 3, 4)
]
_APPLICATION_ID = 0x4C4E4B43  # "LNKC"
_OWNER_ONLY = 0o600  # it holds the addresses and texts of members' pages


def connect(folder: Path) -> sqlite3.Connection:
    """Opens and migrates the store, and holds its lock until it is closed or the process dies."""
    path = folder / FILE_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(_OWNER_ONLY)  # SQLite gives its other files the same permissions
        if not is_writable(folder):
            raise PermissionError(errno.EACCES, "it is read-only")
        db = sqlite3.connect(path, timeout=0)
    except (OSError, sqlite3.Error) as error:
        raise cannot_write(folder, error) from None
    try:
        _prepare(db, path)
    except (sqlite3.Error, ScanError) as error:
        db.close()
        raise error if isinstance(error, ScanError) else explain(folder, error) from None
    return db


def is_writable(folder: Path) -> bool:
    return os.access(folder, os.W_OK) and os.access(folder / FILE_NAME, os.W_OK)


def _prepare(db: sqlite3.Connection, path: Path) -> None:
    db.execute("PRAGMA locking_mode = EXCLUSIVE")
    (version,) = db.execute("PRAGMA user_version").fetchone()
    (application,) = db.execute("PRAGMA application_id").fetchone()
    if application != _APPLICATION_ID and db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise ScanError(
            f"{path} is not a linkcheck store: move it away, or choose another folder with ", Use("out"), "."
        )
    _require_known(version, path.parent)
    if version and db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise _damaged(path.parent)

    with suppress(OSError):  # another user's, or on a file system that has no permissions
        path.chmod(_OWNER_ONLY)
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA synchronous = NORMAL")
    db.execute("PRAGMA cache_size = -16000")
    migrate(db, path.parent, len(MIGRATIONS))
    db.executescript("BEGIN EXCLUSIVE; COMMIT")


def migrate(db: sqlite3.Connection, folder: Path, to_format: int) -> None:
    """Migrates the store to a format, one transaction a step. Raises ScanError."""
    _require_known(to_format, folder)
    (version,) = db.execute("PRAGMA user_version").fetchone()
    for step, script in enumerate(MIGRATIONS[version:to_format], version + 1):
        stamp = f"PRAGMA user_version = {step}; PRAGMA application_id = {_APPLICATION_ID}"
        db.executescript(f"BEGIN; {script}; {stamp}; COMMIT")


def _require_known(version: int, folder: Path) -> None:
    if version > len(MIGRATIONS):
        path = folder / FILE_NAME
        raise ScanError(
            f"{path} was written by a newer linkcheck: upgrade, or choose another folder with ",
            Use("out"),
            ".",
        )


def from_json(stored: str) -> Any:
    """Parses stored JSON. Bad JSON counts as a damaged store, which SQLite's own check would miss."""
    try:
        return json.loads(stored)
    except ValueError:
        raise sqlite3.DatabaseError("a value is malformed") from None


def explain(folder: Path, error: sqlite3.Error) -> ScanError:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return ScanError(
            f"Another scan is using {folder}: wait for it, or choose another folder with ", Use("out"), "."
        )
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or re.search(
        "no such|malformed|not decode", str(error)
    ):
        return _damaged(folder)
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return _no_room(folder, error)
    return cannot_write(folder, error)


def _no_room(folder: Path, cause: object) -> ScanError:
    return ScanError(f"Cannot write to {folder} ({cause}): make room, and go on with ", RESUME, ".")


def _damaged(folder: Path) -> ScanError:
    return ScanError(
        f"{folder / FILE_NAME} is damaged: move it away, or choose another folder with ", Use("out"), "."
    )


def cannot_write(folder: Path, error: Exception) -> ScanError:
    if getattr(error, "errno", None) in OUT_OF_DESCRIPTORS:
        return as_scan_error(error)
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return _no_room(folder, "the disk is full")
    cause = getattr(error, "strerror", None) or error
    return ScanError(
        f"Cannot write to {folder} ({cause}): make it writable, or choose another folder with ",
        Use("out"),
        ".",
    )
