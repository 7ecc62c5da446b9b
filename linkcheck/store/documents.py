"""The pages, stylesheets and sitemaps that a scan has read, each with its links."""

import json
import sqlite3
import struct
from collections.abc import Iterator, Set
from dataclasses import asdict

from linkcheck.core.content import PDF, Kind
from linkcheck.core.facts import Address, Need
from linkcheck.core.page_anchors import REFRESH, PageAnchors
from linkcheck.extract.document import Document, Links, Source
from linkcheck.extract.text import PageText
from linkcheck.store.database import from_json

_OF_SCAN = "documents JOIN addresses ON id = address WHERE scan = ?"
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode

Targets = tuple[int, ...]  # the id of each link's address, or 0, in the document's order


class Documents:
    def __init__(self, db: sqlite3.Connection, scan: int) -> None:
        self._db = db
        self._scan = scan

    def record(self, address: Address, document: Document, targets: list[int], is_page: bool) -> None:
        self._db.execute(
            "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?)",
            (
                address.id,
                is_page,
                document.title,
                struct.pack(f"<{len(targets)}q", *targets),
                _to_json([document.base, document.encoding, list(document.links.items())]),
                None if document.anchors is None else _to_json(document.anchors),
            ),
        )
        if document.text:
            self._db.execute(
                "INSERT OR REPLACE INTO texts VALUES (?, ?)", (address.id, _to_json(asdict(document.text)))
            )

    def page_count(self) -> int:
        return int(
            self._db.execute(f"SELECT count(*) FROM {_OF_SCAN} AND is_page", (self._scan,)).fetchone()[0]
        )

    def title_count(self) -> int:
        """The number of distinct page titles."""
        query = f"SELECT count(DISTINCT title) FROM {_OF_SCAN} AND is_page"
        return int(self._db.execute(query, (self._scan,)).fetchone()[0])

    def title_of(self, url: str) -> str | None:
        row = self._db.execute(f"SELECT title FROM {_OF_SCAN} AND url = ?", (self._scan, url)).fetchone()
        return row[0] if row else None

    def anchors_at(self, address_id: int) -> Set[str] | None:
        row = self._db.execute("SELECT anchors FROM documents WHERE address = ?", (address_id,)).fetchone()
        return frozenset(from_json(row[0])) if row and row[0] else None

    def refresh_targets(self) -> Iterator[tuple[str, int, int]]:
        """Where the pages that are wanted for their anchors refresh to, with each page's depth and hops."""
        query = (
            f"SELECT anchors, depth, hops FROM {_OF_SCAN} AND needs & {Need.ANCHORS} AND instr(anchors, ?)"
        )
        for anchors, depth, hops in self._db.execute(query, (self._scan, _to_json(REFRESH)[:-1])).fetchall():
            yield PageAnchors.from_list(from_json(anchors)).refresh, depth, hops

    def text_of(self, url: str) -> PageText | None:
        query = "SELECT text FROM texts JOIN addresses ON id = address WHERE scan = ? AND url = ?"
        row = self._db.execute(query, (self._scan, url)).fetchone()
        return PageText(**from_json(row[0])) if row else None

    def links_read_at(self, url: str) -> Targets | None:
        """A document's link targets. None if unread, read only for anchors or text, or an error page."""
        row = self._db.execute(
            f"""SELECT targets FROM documents LEFT JOIN answers USING (address) JOIN addresses ON id = address
            WHERE scan = ? AND addresses.url = ?
            AND (is_page OR content_type = '{PDF}' OR NOT read_for & {Need.MARKUP})""",
            (self._scan, url),
        ).fetchone()
        return _unpacked(row[0]) if row else None

    def of(self, url: str) -> Document | None:
        row = self._db.execute(
            f"SELECT id, anchors FROM {_OF_SCAN} AND url = ?", (self._scan, url)
        ).fetchone()
        if row is None:
            return None
        document = self._load(row[0], url)
        document.anchors, document.text = row[1] and from_json(row[1]), self.text_of(url)
        return document

    def all(self) -> Iterator[tuple[Document, Targets]]:
        """Every document with its link targets, by crawl depth."""
        return ((self._load(address_id, url), targets) for address_id, url, targets in self._targets())

    def linking_to(self, wanted: Set[int]) -> Iterator[tuple[Document, Targets]]:
        """The documents that link to any of these addresses, by crawl depth."""
        for address_id, url, targets in self._targets() if wanted else ():
            if not wanted.isdisjoint(targets):
                yield self._load(address_id, url), targets

    def _targets(self) -> Iterator[tuple[int, str, Targets]]:
        order = self._db.execute(f"SELECT id, url FROM {_OF_SCAN} ORDER BY depth, url", (self._scan,))
        for address_id, url in order:
            (packed,) = self._db.execute(
                "SELECT targets FROM documents WHERE address = ?", (address_id,)
            ).fetchone()
            yield address_id, url, _unpacked(packed)

    def _load(self, address_id: int, url: str) -> Document:
        title, stored = self._db.execute(
            "SELECT title, links FROM documents WHERE address = ?", (address_id,)
        ).fetchone()
        base, encoding, sources = from_json(stored)
        links = {
            Source(element, attribute, Kind(kind), *marks): Links(*columns)
            for (element, attribute, kind, *marks), columns in sources
        }
        return Document(url, base, encoding, title, links)


def _unpacked(targets: bytes) -> Targets:
    return struct.unpack(f"<{len(targets) // 8}q", targets)
