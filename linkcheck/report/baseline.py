"""The user's file of known failures, which are shown but do not fail a run."""

from collections.abc import Callable, Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import tomlkit
from ada_url import join_url

from linkcheck.core import mail, schemes
from linkcheck.core.advice import (
    Use,
)
from linkcheck.core.errors import ScanError
from linkcheck.formats.view import counted
from linkcheck.toml_file import key_of, read_toml

_HEADING = """# Known failures: linkcheck still checks and shows them, but they do not fail a run.
# Each may have a reason = "..." and an expires = 2030-12-31.
"""


class _Entry(NamedTuple):
    url: str
    reason: str
    expires: date | None


class Baseline:
    def __init__(self, path: Path, updating: bool, today: date) -> None:
        """Reads the baseline file. Raises ScanError."""
        self.path = path
        self._updating = updating
        self._today = today
        if not (path.exists() or updating):
            raise ScanError(
                f"There is no baseline {path}: check its name, or make it with ",
                Use("update_baseline", True),
                ".",
            )
        self._document = read_toml(path) if path.exists() else tomlkit.parse(_HEADING)
        self._key = next((key for key in self._document if key_of(key) == "known"), "known")
        tables = self._document.get(self._key, [])
        if set(self._document) - {self._key} or not isinstance(tables, list):
            raise ScanError(f"{path} must hold nothing but [[known]] entries, each with a url.")
        self._entries = [
            self._read(number, table)
            for number, table in enumerate(self._document.unwrap().get(self._key, []), 1)
        ]
        self._top = ""
        self._by_url: dict[str, _Entry] = {}
        self._added: list[str] = []
        self._expired: list[str] = []

    def place_at(self, top: str) -> None:
        """Resolves the entries against `top`, the site's root, known once the start page has answered."""
        self._top = top
        self._by_url = {url: entry for entry in self._entries for url in self._addresses_of(entry)}

    def reason_for(self, url: str, fails: bool) -> str | None:
        """The reason given for a known failure, or else None. While updating, adds each new failure."""
        entry = self._by_url.get(url)
        if entry is None and fails and self._updating:
            self._added.append(url)
            return ""
        if entry and entry.expires and entry.expires < self._today:
            if fails:
                self._expired.append(entry.url)
            return None
        return entry and entry.reason

    def notes(self) -> list[str]:
        if not self._expired:
            return []
        entries = counted(len(self._expired), "entry", "entries")
        named = ", ".join(self._expired[:3]) + ", …" * (len(self._expired) > 3)
        return [f"{entries} in {self.path} expired, and cannot excuse a row: {named}"]

    def write(self, is_fixed: Callable[[set[str]], bool], file: TextIO) -> None:
        """Writes the file, adding new failures and dropping fixed ones. Comments, reasons and dates stay."""
        tables = self._document.get(self._key, [])
        for index in reversed(range(len(self._entries))):
            if is_fixed(self._addresses_of(self._entries[index])):
                del tables[index]
        if self._key in self._document and not tables:
            del self._document[self._key]
        added = [{"url": self._portable(url)} for url in sorted(self._added)]
        if tables and not tables.is_aot():
            tables.extend(added)
            added = []
        file.write(tomlkit.dumps(self._document).rstrip() + "\n")
        file.writelines(f"\n[[{self._key}]]\n{tomlkit.dumps(entry)}" for entry in added)

    def _portable(self, url: str) -> str:
        """Shortens the site's own URLs to paths, so that one file serves each copy of the site."""
        path = url.removeprefix(self._top)
        return url if path == url or path.startswith("/") else f"/{path}"

    def _addresses_of(self, entry: _Entry) -> set[str]:
        """The URLs that an entry may mean. People write paths with or without the site's prefix."""
        is_path = entry.url.startswith("/") and not entry.url.startswith("//")
        if schemes.flaw_of(entry.url) or mail.is_mail(entry.url):
            return {entry.url}
        try:
            return {join_url(self._top, text) for text in (entry.url, "." * is_path + entry.url)}
        except ValueError:
            return {entry.url}  # an invalid address is known by its text

    def _read(self, number: int, table: Any) -> _Entry:
        place = f"Entry {number} of {self.path}"
        fields = {key_of(key): value for key, value in table.items()} if isinstance(table, Mapping) else {}
        if unknown := sorted(set(fields) - set(_Entry._fields)):
            raise ScanError(f"{place} has {unknown[0]!r}: an entry has url, and may have reason and expires.")
        url = fields.get("url")
        if not isinstance(url, str) or not url.strip():
            raise ScanError(f"{place} has no url: give it the address as the report shows it.")
        return _Entry(url.strip(" "), str(fields.get("reason", "")), _date(fields.get("expires"), place))


def _date(value: object, place: str) -> date | None:
    if isinstance(value, datetime):
        return value.date()
    if isinstance(value, date) or value is None:
        return value
    try:
        return datetime.fromisoformat(str(value).strip().replace("/", "-")).date()
    except ValueError:
        raise ScanError(f"{place} expires on {value!r}: write the date as 2027-12-31.") from None
