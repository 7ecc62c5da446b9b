"""A scan's addresses and their results."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Set
from typing import Any

from linkcheck.core import video_hosts
from linkcheck.core.facts import (
    THROTTLING_STATUSES,
    TOOL_DEPTH,
    Address,
    Fault,
    Hop,
    Need,
    Result,
    Role,
    Skip,
    Sniffed,
)
from linkcheck.store.database import from_json

_NEVER_SENT = frozenset({Fault.MIXED_CONTENT, Fault.UNWRITTEN})
_ADDRESS = "id, addresses.url, needs, depth, hops, pattern"
_RESULT = """coalesce(answers.url, addresses.url), status, fault, detail, method, location, content_type,
    duration_ms, read_for, etag, checked_at, via, anonymous, sniffed, has_no_length, nosniff, loaded_as"""
_ANSWERED = "addresses JOIN answers ON address = id WHERE scan = ?"
_LINKED = f"addresses LEFT JOIN answers ON address = id WHERE scan = ? AND needs & {Need.LINKED}"
# Excludes mere candidates for a suggestion, whose results say nothing about coverage.
_IS_NEEDED = f"(hops OR needs & {Need.LINKED | Need.GET | Need.PAGE | Need.STYLESHEET | Need.SITEMAP})"
_IS_MACHINERY = f"""(role IN ('{Role.COPY}', '{Role.MARKED_COPY}')
    OR role = '{Role.TOOL}' AND (needs & {Need.NOFOLLOW | Need.NAMES_A_PAGE} OR depth >= {TOOL_DEPTH}))"""
_HAS_TEXT = "EXISTS (SELECT 1 FROM texts WHERE texts.address = id)"
_SUCCEEDED = "coalesce(status BETWEEN 200 AND 299 AND fault IS NULL AND via IS NULL, 0)"
# Wider than the rules in wrong_type.py, which it spares the addresses that are plainly fine.
_MAY_BE_OF_WRONG_TYPE = f"""coalesce(needs & {Need.RESOURCE} AND (content_type LIKE '%html%'
    OR nosniff AND (content_type LIKE 'text/plain%' OR content_type LIKE '%json%')
    OR needs & {Need.SCRIPT} AND content_type NOT LIKE '%javascript%'
    OR needs & {Need.STYLESHEET} AND content_type NOT LIKE 'text/css%'
    OR needs & {Need.IMAGE} AND (content_type NOT LIKE 'image/%' OR has_no_length OR sniffed NOTNULL)), 0)"""
_MAY_BE_A_VIDEO = " OR ".join(f"instr(addresses.url, '{mark}')" for mark in video_hosts.MARKS)
_IS_DOUBTFUL = f"({_HAS_TEXT} OR {_MAY_BE_OF_WRONG_TYPE} OR needs & {Need.MIXED} OR {_MAY_BE_A_VIDEO})"
_PLAINLY_WORKS = f"{_SUCCEEDED} AND NOT {_IS_DOUBTFUL}"


class Addresses:
    def __init__(self, db: sqlite3.Connection, scan: int) -> None:
        self._db = db
        self._scan = scan

    def find(self, url: str) -> Address | None:
        row = self._db.execute(
            f"SELECT {_ADDRESS} FROM addresses WHERE scan = ? AND url = ?", (self._scan, url)
        ).fetchone()
        return Address(*row) if row else None

    def get(self, address_id: int) -> Address:
        return Address(
            *self._db.execute(f"SELECT {_ADDRESS} FROM addresses WHERE id = ?", (address_id,)).fetchone()
        )

    def add(self, url: str, needs: int, depth: int, hops: int, pattern: str = "") -> Address:
        added = self._db.execute(
            "INSERT INTO addresses (scan, url, needs, depth, hops, pattern) VALUES (?, ?, ?, ?, ?, ?)",
            (self._scan, url, needs, depth, hops, pattern),
        )
        return Address(added.lastrowid or 0, url, needs, depth, hops, pattern)

    def update(self, address: Address) -> None:
        """Saves changed needs, and clears the reason to skip the address, which may no longer apply."""
        self._db.execute(
            "UPDATE addresses SET needs = ?, depth = ?, hops = ?, pattern = ?, skip = NULL WHERE id = ?",
            (address.needs, address.depth, address.hops, address.pattern, address.id),
        )

    def skip(self, address: Address, why: Skip) -> None:
        self._db.execute("UPDATE addresses SET skip = ? WHERE id = ?", (why, address.id))

    def set_role(self, address: Address, role: Role) -> None:
        self._db.execute("UPDATE addresses SET role = ? WHERE id = ?", (role, address.id))

    def machinery(self) -> set[str]:
        """The URLs that have proved to be copies or tool views."""
        query = f"SELECT url FROM addresses WHERE scan = ? AND {_IS_MACHINERY} AND pattern != ''"
        return {url for (url,) in self._db.execute(query, (self._scan,))}

    def tool_patterns(self) -> set[str]:
        query = f"SELECT pattern FROM addresses WHERE scan = ? AND role = '{Role.TOOL}' AND pattern != ''"
        return {pattern for (pattern,) in self._db.execute(query, (self._scan,))}

    def closed_patterns(self) -> list[str]:
        """The patterns whose addresses are left, on the evidence of samples that were read."""
        rows = self._db.execute(
            f"""SELECT pattern FROM addresses WHERE scan = ? AND pattern != '' GROUP BY pattern
            HAVING total(skip = '{Skip.SAMPLED}') AND NOT total(skip = '{Skip.MAX_PAGES}')""",
            (self._scan,),
        )
        return [pattern for (pattern,) in rows]

    def sampled_patterns(self) -> list[tuple[str, int, int, str]]:
        """Each pattern, how many of its addresses were left and requested, and one that was left."""
        is_left = f"skip IS '{Skip.SAMPLED}'"
        return self._db.execute(
            f"""SELECT pattern, sum({is_left}), count(address), min(iif({is_left}, addresses.url, NULL))
            FROM addresses LEFT JOIN answers ON address = id WHERE scan = ? AND pattern != ''
            GROUP BY pattern HAVING sum({is_left}) ORDER BY 2 DESC, pattern""",
            (self._scan,),
        ).fetchall()

    def why_skipped(self, url: str) -> Skip | None:
        row = self._db.execute(
            "SELECT skip FROM addresses WHERE scan = ? AND url = ?", (self._scan, url)
        ).fetchone()
        return Skip(row[0]) if row and row[0] else None

    def skip_counts(self) -> Counter[Skip]:
        rows = self._db.execute(
            "SELECT skip, count(*) FROM addresses WHERE scan = ? AND skip NOTNULL GROUP BY skip",
            (self._scan,),
        )
        return Counter({Skip(why): count for why, count in rows})

    def record(self, address: Address, result: Result) -> None:
        self._db.execute(
            "INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                address.id,
                None if result.url == address.url else result.url,
                result.status,
                result.fault,
                result.detail,
                result.method,
                result.location,
                result.content_type,
                result.duration_ms,
                result.read_for,
                result.etag,
                result.checked_at,
                json.dumps(result.via) if result.via else None,
                result.anonymous,
                result.sniffed,
                result.has_no_length,
                result.nosniff,
                result.loaded_as,
            ),
        )

    def result_of(self, url: str) -> Result | None:
        row = self._db.execute(
            f"SELECT {_RESULT} FROM {_ANSWERED} AND addresses.url = ?",
            (self._scan, url),
        ).fetchone()
        return _result(row) if row else None

    def result_count(self) -> int:
        return int(self._db.execute(f"SELECT count(*) FROM {_ANSWERED}", (self._scan,)).fetchone()[0])

    def linked(self, *, working: bool) -> Iterator[Address]:
        """The addresses that the site links to. Plain successes are included only with `working`."""
        condition = "" if working else f"AND NOT ({_PLAINLY_WORKS})"
        for row in self._db.execute(f"SELECT {_ADDRESS} FROM {_LINKED} {condition}", (self._scan,)):
            yield Address(*row)

    def valid_links(self) -> Iterator[Address]:
        """The linked addresses that are valid URLs, in order of discovery."""
        query = f"SELECT {_ADDRESS} FROM {_LINKED} AND fault IS NOT '{Fault.INVALID_URL}' ORDER BY id"
        return (Address(*row) for row in self._db.execute(query, (self._scan,)))

    def invalid_links(self) -> list[Address]:
        return self._where(f"needs & {Need.LINKED} AND fault = '{Fault.INVALID_URL}'")

    def mail(self) -> list[Address]:
        """The `mailto:` addresses, found as a range of the index."""
        return self._where("addresses.url > 'mailto:' AND addresses.url < 'mailto;'")

    def failing(self) -> Iterator[Address]:
        """Valid links that were requested, and were not a plain success."""
        query = f"""SELECT {_ADDRESS} FROM {_LINKED} AND address NOTNULL
            AND fault IS NOT '{Fault.INVALID_URL}' AND NOT ({_PLAINLY_WORKS})"""
        return (Address(*row) for row in self._db.execute(query, (self._scan,)))

    def linked_and_working(self) -> Iterator[str]:
        """The linked URLs that succeeded without a redirect."""
        return self._answered(f"needs & {Need.LINKED} AND {_SUCCEEDED}")

    def redirecting(self) -> Iterator[Address]:
        query = f"SELECT {_ADDRESS} FROM {_LINKED} AND (location NOTNULL OR via NOTNULL)"
        return (Address(*row) for row in self._db.execute(query, (self._scan,)))

    def doubtful(self) -> list[Address]:
        """The linked addresses whose verdict may need more requests, such as those that redirect."""
        is_odd = f"location NOTNULL OR via NOTNULL OR address NOTNULL AND {_IS_DOUBTFUL}"
        return self._where(f"needs & {Need.LINKED} AND ({is_odd})")

    def asked_anonymously(self) -> list[Address]:
        return self._where(f"anonymous OR skip = '{Skip.NEEDS_SIGN_IN}'")

    def over_max_pages(self) -> list[Address]:
        return self._where(f"skip = '{Skip.MAX_PAGES}'")

    def unsafe(self) -> list[Address]:
        return self._where(f"skip = '{Skip.UNSAFE}' AND {_IS_NEEDED}")

    def named_with_a_query(self) -> list[Address]:
        return self._where(f"needs & {Need.NAMED} AND NOT hops AND instr(addresses.url, '?')")

    def _where(self, condition: str) -> list[Address]:
        tables = "addresses LEFT JOIN answers ON address = id"
        rows = self._db.execute(
            f"SELECT {_ADDRESS} FROM {tables} WHERE scan = ? AND ({condition})", (self._scan,)
        )
        return [Address(*row) for row in rows]

    def failed_with(self, faults: Set[Fault]) -> Iterator[str]:
        return self._answered(f"fault IN ({_listed(faults)}) AND {_IS_NEEDED}")

    def answered_without(self, faults: Set[Fault]) -> Iterator[str]:
        return self._answered(f"coalesce(fault, '') NOT IN ({_listed(faults | _NEVER_SENT)})")

    def reached_since(self, unix_time: int, origin: str | None = None) -> Iterator[str]:
        """The addresses whose server has answered since then, with any status: all, or one origin's."""
        query = f"""SELECT addresses.url FROM {_ANSWERED}
            AND (status NOTNULL OR via NOTNULL) AND checked_at >= ?"""
        if origin is None:
            rows = self._db.execute(query, (self._scan, unix_time))
        else:  # "0" is the character after "/"
            within = f"{query} AND addresses.url >= ? AND addresses.url < ?"
            rows = self._db.execute(within, (self._scan, unix_time, f"{origin}/", f"{origin}0"))
        return (url for (url,) in rows)

    def _answered(self, condition: str) -> Iterator[str]:
        query = f"SELECT coalesce(answers.url, addresses.url) FROM {_ANSWERED} AND {condition}"
        return (url for (url,) in self._db.execute(query, (self._scan,)))

    def refused(self) -> Iterator[tuple[Address, Result]]:
        """The addresses that met a bot wall, a rate limit, or a status that may mean either."""
        statuses = ", ".join(map(str, (429, *THROTTLING_STATUSES)))
        faults = _listed({Fault.BOT_WALL, Fault.HOST_CLOSED})
        was_refused = f"status IN ({statuses}) OR fault IN ({faults})"
        query = f"SELECT {_ADDRESS}, {_RESULT} FROM {_ANSWERED} AND ({was_refused}) AND {_IS_NEEDED}"
        return ((Address(*row[:6]), _result(row[6:])) for row in self._db.execute(query, (self._scan,)))

    def failed_documents(self) -> Iterator[tuple[Address, Result]]:
        """The addresses wanted for their links that got a fault, a rate limit or a server error."""
        for_links = Need.PAGE | Need.STYLESHEET | Need.SITEMAP | Need.PDF
        is_wanted = f"needs & {for_links} AND fault IS NOT '{Fault.INVALID_URL}'"
        has_failed = "fault NOTNULL OR status IN (408, 429) OR status >= 500"
        query = f"SELECT {_ADDRESS}, {_RESULT} FROM {_ANSWERED} AND {is_wanted} AND ({has_failed})"
        return ((Address(*row[:6]), _result(row[6:])) for row in self._db.execute(query, (self._scan,)))

    def forget_results(self, faults: Set[Fault]) -> None:
        failed = f"SELECT id FROM {_ANSWERED} AND fault IN ({_listed(faults)})"
        self._db.execute(f"DELETE FROM answers WHERE address IN ({failed})", (self._scan,))

    def forget_result(self, url: str) -> None:
        query = "DELETE FROM answers WHERE address IN (SELECT id FROM addresses WHERE scan = ? AND url = ?)"
        self._db.execute(query, (self._scan, url))

    def pending(self) -> Iterator[Address]:
        """Clears all skips, and yields the addresses that may need more requests. The caller may add more."""
        self._db.execute("UPDATE addresses SET skip = NULL WHERE scan = ? AND skip NOTNULL", (self._scan,))
        query = f"""SELECT {_ADDRESS} FROM addresses NOT INDEXED LEFT JOIN answers ON address = id
            WHERE scan = ? AND id > ?
            AND (address ISNULL OR location NOTNULL OR via NOTNULL OR needs & {Need.BODY} & ~read_for)
            ORDER BY id LIMIT 1000"""
        last = 0
        while rows := self._db.execute(query, (self._scan, last)).fetchall():
            yield from (Address(*row) for row in rows)
            last = rows[-1][0]

    def variants_tried(self) -> Iterator[tuple[str, Role | None]]:
        """The requested URLs that have a query and may count towards `max_variants`, each with its role."""
        query = f"""SELECT addresses.url, role FROM {_ANSWERED} AND NOT needs & {Need.UNCAPPED}
            AND instr(addresses.url, '?') AND fault IS NOT '{Fault.INVALID_URL}' ORDER BY id"""
        return ((url, role and Role(role)) for url, role in self._db.execute(query, (self._scan,)))

    def pages_in_sitemaps(self) -> int | None:
        """How many pages the sitemaps list, or None unless all sitemaps were requested."""
        listed = Need.LINKED | Need.PAGE | Need.UNCAPPED
        pages, unasked = self._db.execute(
            f"""SELECT total(needs & {listed} = {listed}), total(needs & {Need.SITEMAP} AND address ISNULL)
            FROM addresses LEFT JOIN answers ON address = id WHERE scan = ?""",
            (self._scan,),
        ).fetchone()
        return None if unasked else int(pages)

    def working_statuses(self) -> Counter[str]:
        """Counts the statuses of the linked addresses that were a plain success."""
        rows = self._db.execute(
            f"SELECT status, count(*) FROM {_LINKED} AND {_PLAINLY_WORKS} GROUP BY status", (self._scan,)
        )
        return Counter({str(status): count for status, count in rows})


def _listed(faults: Set[Fault]) -> str:
    return ", ".join(f"'{fault}'" for fault in faults)


def _result(row: tuple[Any, ...]) -> Result:
    result = Result(*row)
    result.fault = Fault(result.fault) if result.fault else None
    result.via = tuple(Hop(*hop) for hop in from_json(row[11])) if result.via else ()
    result.sniffed = Sniffed(result.sniffed) if result.sniffed else None
    return result
