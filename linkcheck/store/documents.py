"""The pages, stylesheets and sitemaps that a scan has read, each with its links."""

import json
import sqlite3
import struct
from collections.abc import Iterator, Set

from linkcheck.core.content import Kind
from linkcheck.core.extract.document import Document, Links, Source
from linkcheck.core.facts import Address

_OF_SCAN = "documents JOIN addresses ON id = address WHERE scan = ?"
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


class Documents:
    def __init__(self, db: sqlite3.Connection, scan: int) -> None:
        self._db = db
        self._scan = scan

    def record(self, address: Address, document: Document, targets: list[int], is_page: bool) -> None:
        """`targets` has the id of each link's address, or 0, in the document's order."""
        links = _to_json([document.base, document.encoding, list(document.links.items())])
        self._db.execute(
            "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?)",
            (address.id, is_page, document.title, struct.pack(f"<{len(targets)}q", *targets), links),
        )

    def page_count(self) -> int:
        return int(
            self._db.execute(f"SELECT count(*) FROM {_OF_SCAN} AND is_page", (self._scan,)).fetchone()[0]
        )

    def linking_to(self, wanted: Set[int]) -> Iterator[tuple[Document, tuple[int, ...]]]:
        """The documents with a link to any of these addresses, nearest first, with their `targets`."""
        if not wanted:
            return
        order = self._db.execute(f"SELECT id, url FROM {_OF_SCAN} ORDER BY depth, url", (self._scan,))
        for address_id, url in order:
            (packed,) = self._db.execute(
                "SELECT targets FROM documents WHERE address = ?", (address_id,)
            ).fetchone()
            targets = struct.unpack(f"<{len(packed) // 8}q", packed)
            if not wanted.isdisjoint(targets):
                yield self._load(address_id, url), targets

    def _load(self, address_id: int, url: str) -> Document:
        title, stored = self._db.execute(
            "SELECT title, links FROM documents WHERE address = ?", (address_id,)
        ).fetchone()
        base, encoding, sources = json.loads(stored)
        links = {
            Source(element, name, Kind(kind)): Links(*columns) for (element, name, kind), columns in sources
        }
        return Document(url, base, encoding, title, links)
