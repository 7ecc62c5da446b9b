"""Works out every change, and what is left over, before anything is written."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from linkcheck.fix import styles
from linkcheck.fix.editing import Editor
from linkcheck.fix.placing import Meaning, Placer
from linkcheck.fix.replacements import CannotPlaceError, Move, Moves, Sighting, spelling_of
from linkcheck.fix.sieve import Sieve
from linkcheck.fix.site import Site
from linkcheck.fix.sources import Source, SourceError, Tree
from linkcheck.fix.syntax import PROSE_ENDINGS
from linkcheck.fix.syntax.link import Link, Parsed
from linkcheck.fix.syntax.mentions import mentions_in
from linkcheck.store.store import EarlierScan


class Change(NamedTuple):
    file: PurePosixPath
    before: bytes
    after: bytes
    encoding: str
    links: int


class Unplaced(NamedTuple):
    file: PurePosixPath
    line: int
    reason: str


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    refused: dict[Move, list[Unplaced]] = field(default_factory=lambda: defaultdict(list))
    not_found: dict[Move, list[Sighting]] = field(default_factory=dict)
    skipped: dict[PurePosixPath, str] = field(default_factory=dict)


class Planner:
    def __init__(self, scan: EarlierScan, moves: Moves, tree: Tree) -> None:
        self._moves = moves
        self._tree = tree
        self._placer = Placer(moves, Site(scan, moves, tree))
        self._plan = Plan(skipped=dict(tree.skipped))
        self._found: set[tuple[Move, str]] = set()  # with a relative link's page, or else the link's style
        self._unmatched: dict[Move, list[Unplaced]] = defaultdict(list)

    def plan(self) -> Plan:
        if not self._moves.sightings:
            return Plan()
        sieve = Sieve(self._moves.spellings())
        for file in self._tree.files:
            try:
                source = self._tree.read(file)
                if sieve.lets_through(source.text):
                    self._add(file, source)
            except SourceError as error:
                self._plan.skipped[file] = str(error)
        for move, sightings in self._moves.sightings.items():
            if missed := [each for each in sightings if not self._was_found(each)]:
                self._plan.not_found[move] = missed
                # If every occurrence was found, a link that is only spelled alike is a different link.
                if move in self._unmatched:
                    self._plan.refused[move] += self._unmatched[move]
        return self._plan

    def _add(self, file: PurePosixPath, source: Source) -> None:
        editor = Editor(file, source)
        self._list_mentions(file, source, editor.parsed)
        replaced: list[tuple[Move, Link]] = []
        for link in editor.links:
            meanings = self._placer.meanings(file, link)
            if not meanings:
                if move := self._placer.possible_move(file, link):
                    reason = "it is relative, and no scanned page is known to come from this file"
                    self._unmatched[move].append(Unplaced(file, _line_of(link, source), reason))
                continue
            self._note_found(link, meanings)
            try:
                editor.replace(link, self._placer.replacement(file, link, meanings))
            except CannotPlaceError as error:
                self._plan.refused[meanings[0].move].append(
                    Unplaced(file, _line_of(link, source), str(error))
                )
            else:
                replaced.append((meanings[0].move, link))
        if not replaced:
            return
        try:
            if self._tree.is_read_only(file):
                raise SourceError("the file is read-only")
            self._plan.changes.append(
                Change(file, source.data, editor.result(), source.encoding, len(replaced))
            )
        except SourceError as error:
            for move, link in replaced:
                self._plan.refused[move].append(Unplaced(file, _line_of(link, source), str(error)))

    def _list_mentions(self, file: PurePosixPath, source: Source, parsed: Parsed) -> None:
        """Lists the URLs that the parser did not see as links, since no parser knows every dialect."""
        for mention in mentions_in(source.text, parsed, is_prose=file.suffix.lower() in PROSE_ENDINGS):
            if meanings := self._placer.meanings(file, mention):
                unplaced = Unplaced(
                    file, _line_of(mention, source), "it appears here, but not as a known kind of link"
                )
                self._plan.refused[meanings[0].move].append(unplaced)

    def _note_found(self, link: Link, meanings: list[Meaning]) -> None:
        self._found.update((each.move, each.page or _style_of(link.value)) for each in meanings)

    def _was_found(self, sighting: Sighting) -> bool:
        """Whether an occurrence was found in the sources.

        A link that is not relative may come from a template, so one edit counts for all pages.
        """
        move, place = sighting
        return (move, place.page) in self._found or (move, _style_of(place.raw)) in self._found


def _style_of(link: str) -> str:
    return "absolute" if styles.is_absolute(link.strip()) else spelling_of(link)


def _line_of(link: Link, source: Source) -> int:
    return bisect_right(_line_ends(source.text), link.start) + 1


@lru_cache(maxsize=1)
def _line_ends(text: str) -> list[int]:
    return [match.end() for match in re.finditer(r"\r\n?|\n", text)]
