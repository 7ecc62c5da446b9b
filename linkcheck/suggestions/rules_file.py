"""Reads the user's rules file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tomlkit import TOMLDocument

from linkcheck.core import urls
from linkcheck.core.errors import ScanError
from linkcheck.core.staging import Staging
from linkcheck.suggestions.rules import MoveRule, Rules
from linkcheck.toml_file import key_of, parse_toml, read_toml

MAX_RULES = 10_000
_KEYS = {"move": ("from", "to"), "soft_404": ("url",)}
_DOLLAR_GROUP = re.compile(r"\$(\d+)|\$\{(\w+)\}")


class _BadEntryError(Exception):
    """A bad entry. Its arguments are the key at fault and the cause."""


def read_rules(path: Path, staging: Staging | None) -> Rules:
    """Reads a rules file. Raises ScanError, with the line at fault."""
    return _rules_in(read_toml(path), str(path), staging)


def check_rules(text: str) -> None:
    """Validates the text of a rules file. Raises ScanError, with the line at fault."""
    _rules_in(parse_toml(text, "this text"), "this text", None)


def _rules_in(document: TOMLDocument, source: str, staging: Staging | None) -> Rules:
    found: dict[str, list[Any]] = {name: [] for name in _KEYS}
    lines = document.as_string().split("\n")
    for written, value in document.unwrap().items():
        name = key_of(written)
        entries = value if isinstance(value, list) else [value]
        if len(entries) > MAX_RULES:
            raise ScanError(f"{source} has over {MAX_RULES:,} rules: join some with regular expressions.")
        for index, entry in enumerate(entries):
            try:
                if name not in _KEYS:
                    raise _BadEntryError(
                        written, f"there is no section {written!r}: begin each with [[move]] or [[soft_404]]"
                    )
                found[name].append(_move(entry) if name == "move" else _soft_404(entry))
            except _BadEntryError as error:
                key, cause = error.args
                raise ScanError(
                    f"In {source}, line {_line_of(lines, written, index, key)}: {cause}."
                ) from None
    return Rules(
        tuple(found["move"]), tuple(staging.on_copy(url) if staging else url for url in found["soft_404"])
    )


def _texts(entry: object, name: str) -> Iterator[str]:
    wanted = _KEYS[name]
    if not isinstance(entry, dict):
        raise _BadEntryError("", f"write [[{name}]], and below it {' and '.join(wanted)}")
    values = {key_of(key): value for key, value in entry.items()}
    for key in entry:
        if key_of(key) not in wanted:
            raise _BadEntryError(key, f"[[{name}]] takes {' and '.join(wanted)}, not {key[:40]!r}")
    for key in wanted:
        if key not in values:
            raise _BadEntryError("", f"this [[{name}]] has no {key}")
        if not isinstance(values[key], str) or not (values[key].strip() or key == "to"):
            raise _BadEntryError(key, f"{key} must be text in quotes")
        yield values[key].strip()


def _move(entry: object) -> MoveRule:
    old, new = _texts(entry, "move")
    if old.startswith("^/"):
        raise _BadEntryError("from", "from is searched in the whole address: put https://host after the ^")
    try:
        pattern = re.compile(old)
    except (re.error, OverflowError, RecursionError) as error:
        raise _BadEntryError("from", f"from is not a regular expression ({error})") from None
    template = _DOLLAR_GROUP.sub(lambda group: rf"\g<{group[1] or group[2]}>", new)
    try:
        pattern.sub(template, "")
    except (re.error, IndexError) as error:
        raise _BadEntryError("to", rf"to must be plain text, with \1 for a group of from ({error})") from None
    if "\\." in new:
        raise _BadEntryError("to", "to is plain text: write its dots without a backslash")
    if old.startswith(("^http", "http")) and not template.startswith(("http://", "https://", "/", "\\")):
        raise _BadEntryError("to", "to must begin with http:// or https://, as from does")
    return MoveRule(pattern, template)


def _soft_404(entry: object) -> str:
    (text,) = _texts({"url": entry} if isinstance(entry, str) else entry, "soft_404")
    try:
        address = (
            None if text.startswith("/") else urls.resolve(urls.complete_typed(text).href, urls.UNPUBLISHED)
        )
    except ValueError:
        address = None
    if address is None:
        raise _BadEntryError("url", "url must be a whole address, such as https://example.com/not-found")
    return address


def _line_of(lines: list[str], table: str, index: int, key: str) -> int:
    """The line of the key, or else of its entry, found by searching: TOML parsers keep no positions."""

    def starting_with(pattern: str) -> list[int]:
        return [n for n, line in enumerate(lines, 1) if re.match(rf"\s*{pattern}", line, re.IGNORECASE)]

    starts = starting_with(rf"""\[*\s*["']?{re.escape(table)}["']?\s*[]=.]""") or [1]
    if index >= len(starts):  # the entries stand in one array
        elements = [n for n in starting_with("""[{"']""") if n > starts[0]]
        return elements[index] if index < len(elements) else starts[0]
    later = [n for n in starting_with(rf"""["']?{re.escape(key)}["']?\s*=""") if n >= starts[index]]
    return later[0] if key and later else starts[index]
