"""Replaces URLs in a source file's text, and touches nothing else."""

import re
import unicodedata
from collections import Counter
from pathlib import PurePosixPath
from typing import NamedTuple

from linkcheck.fix import styles
from linkcheck.fix.replacements import CannotPlaceError, Target, spelling_of
from linkcheck.fix.sources import Source, SourceError
from linkcheck.fix.syntax import escapes, links_in, parse
from linkcheck.fix.syntax.link import Link, Span

_NUMBERED_CHARACTER = re.compile(r"#(\d+|[xX][0-9a-fA-F]+);")


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


class Editor:
    def __init__(self, file: PurePosixPath, source: Source) -> None:
        self._file = file
        self._source = source
        self.parsed = parse(file, source.text)
        self.links = self.parsed.links
        self._edits: list[_Edit] = []
        self._new: dict[Link, str] = {}
        self._growth: Counter[Span] = Counter()  # of table cells and titles
        self._cells: set[Span] = set()

    def replace(self, link: Link, target: Target) -> None:
        """Records the replacement of one link. Raises CannotPlaceError."""
        old = self._source.text[link.start : link.end]
        if "\n" in old or "\r" in old:
            raise CannotPlaceError("the address is broken over lines")
        address = target.address
        if not link.value.partition("#")[0].isascii():
            address = styles.readable(address, self._source.encoding)
        if target.fragment is None:
            new = link.escape(address) + _fragment_as_written(old)
        else:
            is_readable = not link.value.partition("#")[2].isascii()
            fragment = (
                styles.readable(target.fragment, self._source.encoding) if is_readable else target.fragment
            )
            new = link.escape(address + fragment)
        if new == old:
            raise CannotPlaceError("the suggestion is the same as the link")
        self._make_room(link, _width(new) - _width(old))
        self._edits.append(_Edit(link.start, link.end, new))
        self._new[link] = escapes.anywhere(address)

    def result(self) -> bytes:
        """The edited file's bytes. Raises SourceError."""
        text, pieces, position = self._source.text, [], 0
        for edit in sorted([*self._edits, *map(self._padding, self._cells)]):
            pieces += [text[position : edit.start], edit.text]
            position = edit.end
        edited = "".join([*pieces, text[position:]])
        # Parse again to prove that no URL has turned into markup: only the replaced links may differ.
        expected = [self._new.get(link, link.value) for link in self.links]
        found = [link.value for link in links_in(self._file, edited)]
        if len(found) != len(expected) or not all(map(_are_alike, found, expected)):
            raise SourceError("the new addresses would change how the text around them is read")
        return self._source.saved(edited)

    def _make_room(self, link: Link, growth: int) -> None:
        text = self._source.text
        if link.cell:
            content = text[slice(*link.cell)]
            if self._growth[link.cell] + growth > len(content) - len(content.rstrip(" ")):
                raise CannotPlaceError("the new address does not fit its table cell")
            self._growth[link.cell] += growth
            self._cells.add(link.cell)
        elif link.room is not None:
            title = (text.rfind("\n", 0, link.start), 0)
            if self._growth[title] + growth > link.room:
                raise CannotPlaceError("the title would be longer than its underline")
            self._growth[title] += growth

    def _padding(self, cell: Span) -> _Edit:
        end, growth = cell[1], self._growth[cell]
        return _Edit(end - max(growth, 0), end, " " * -growth)


def _are_alike(one: str, other: str) -> bool:
    return one == other or spelling_of(one) == spelling_of(other)


def _fragment_as_written(link: str) -> str:
    for mark in re.finditer(r"\\?#|&(?:num|#0*35|#[xX]0*23);", link):
        is_an_entity = link[: mark.start()].endswith("&") and _NUMBERED_CHARACTER.match(link, mark.start())
        if not is_an_entity:
            return link[mark.start() :]
    return ""


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))
