"""A store as a series of batches, from which another machine can rebuild it.

A batch is {"format": N, "tables": {name: {"rows": [...], "deleted": [keys]}}}.
"""

import sqlite3
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from linkcheck.store import database

Batch = dict[str, Any]
# All that a scan writes before its report, each with its key.
_FACTS = {
    "scans": "id",
    "addresses": "id",
    "answers": "address",
    "documents": "address",
    "texts": "address",
    "captures": "url",
}
_CHARACTERS_A_BATCH = 4_000_000


def rebuild(folder: Path, batches: Iterable[Batch]) -> None:
    """Rebuilds a store from batches, with triggers that track later changes. Raises ScanError."""
    with closing(sqlite3.connect(folder / database.FILE_NAME)) as db:
        db.execute("PRAGMA synchronous = OFF")
        for batch in batches:
            database.migrate(db, folder, batch["format"])
            _apply(db, batch)
        database.migrate(db, folder, len(database.MIGRATIONS))
        db.execute("CREATE TABLE changed (name TEXT, key, PRIMARY KEY (name, key)) WITHOUT ROWID")
        for table, key in _FACTS.items():
            for event, row in (("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old")):
                db.execute(
                    f"""CREATE TRIGGER {table}_{event} AFTER {event} ON {table}
                    BEGIN INSERT OR IGNORE INTO changed VALUES ('{table}', {row}.{key}); END"""
                )


def _apply(db: sqlite3.Connection, batch: Batch) -> None:
    for table in _tables(db):
        changes = batch["tables"].get(table, {})
        if deleted := changes.get("deleted"):
            db.executemany(f"DELETE FROM {table} WHERE {_FACTS[table]} = ?", ((key,) for key in deleted))
        if rows := changes.get("rows"):
            insert = f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(rows[0]))})"
            db.executemany(
                insert, ([b64decode(v[0]) if isinstance(v, list) else v for v in row] for row in rows)
            )
    db.commit()


class Journal:
    """Exports batches from a store that `rebuild` made."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def take_changes(self) -> Batch | None:
        """What has changed since the last call."""
        tables = {}
        for table, key in _FACTS.items():
            changed = f"SELECT key FROM changed WHERE name = '{table}'"
            rows = self._db.execute(f"SELECT * FROM {table} WHERE {key} IN ({changed})")
            deleted = self._db.execute(
                f"{changed} AND NOT EXISTS (SELECT 1 FROM {table} WHERE {key} = changed.key)"
            )
            changes = {"rows": list(map(_portable, rows)), "deleted": [key for (key,) in deleted]}
            if any(changes.values()):
                tables[table] = changes
        self._db.execute("DELETE FROM changed")
        return _batch(tables) if tables else None

    def whole(self) -> Iterator[Batch]:
        """The whole store, as batches that replace all earlier ones."""
        tables: dict[str, Any] = {}
        size = 0
        for table in _tables(self._db):
            for row in self._db.execute(f"SELECT * FROM {table}"):
                tables.setdefault(table, {"rows": []})["rows"].append(_portable(row))
                size += sum(len(value) if isinstance(value, str | bytes) else 8 for value in row)
                if size > _CHARACTERS_A_BATCH:
                    yield _batch(tables)
                    tables, size = {}, 0
        yield _batch(tables)


def _tables(db: sqlite3.Connection) -> list[str]:
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'changed'"
    return [name for (name,) in db.execute(query)]


def _batch(tables: dict[str, Any]) -> Batch:
    return {"format": len(database.MIGRATIONS), "tables": tables}


def _portable(row: tuple[Any, ...]) -> list[Any]:
    """Makes a row fit for JSON: bytes become a list of one Base64 string."""
    return [[b64encode(value).decode()] if isinstance(value, bytes) else value for value in row]
