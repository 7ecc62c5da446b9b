"""A site's store, opened for one scan."""

import json
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from linkcheck.items import Summary
from linkcheck.store import database
from linkcheck.store.addresses import Addresses
from linkcheck.store.documents import Documents
from linkcheck.store.findings import Findings
from linkcheck.store.queue import Queue


class Store:
    """Nothing is kept before `commit`, so a scan that fails to start leaves the store as it was."""

    def __init__(self, folder: Path, start: str) -> None:
        self._folder = folder
        self._made_folder = not folder.exists()
        self._db = database.connect(folder)
        self.queue = Queue(self._db)
        self.began = datetime.now(UTC).isoformat(timespec="seconds")
        for table in (
            "scans",
            "addresses",
            "answers",
            "documents",
            "texts",
            "findings",
            "occurrences",
            "not_checked",
        ):
            self._db.execute(f"DELETE FROM {table}")
        self.made_up_name = f"lc{secrets.token_hex(8)}"
        added = self._db.execute(
            "INSERT INTO scans (start, began, made_up_name) VALUES (?, ?, ?)",
            (start, self.began, self.made_up_name),
        )
        self._scan = added.lastrowid or 0
        self.requests = 0
        self.addresses = Addresses(self._db, self._scan)
        self.documents = Documents(self._db, self._scan)
        self.findings = Findings(self._db, self._scan)

    def commit(self, requests: int) -> None:
        self.requests = requests
        self._db.execute("UPDATE scans SET requests = ? WHERE id = ?", (requests, self._scan))
        self._db.commit()

    def record_summary(self, summary: Summary) -> None:
        self._db.execute("UPDATE scans SET summary = ? WHERE id = ?", (json.dumps(vars(summary)), self._scan))

    def close(self) -> None:
        self._db.rollback()
        unused = self._db.execute("SELECT 1 FROM scans").fetchone() is None
        self._db.close()
        if unused:
            (self._folder / database.FILE_NAME).unlink()
            if self._made_folder:
                with suppress(OSError):
                    self._folder.rmdir()
