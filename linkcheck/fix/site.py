"""The scanned site's pages, and the source files behind them."""

import os
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from linkcheck.core import urls
from linkcheck.fix import pages
from linkcheck.fix.replacements import Moves
from linkcheck.fix.sources import SourceError, Tree
from linkcheck.fix.syntax import HTML_ENDINGS, PROSE_ENDINGS
from linkcheck.store.store import EarlierScan


class Reading(NamedTuple):
    """How the links of a page are resolved."""

    base: str
    encoding: str = "utf-8"


class Site:
    """Maps files to pages. It works lazily, since only relative links need it."""

    def __init__(self, scan: EarlierScan, moves: Moves, tree: Tree) -> None:
        assert scan.record.summary
        self._built_in = scan.record.summary.folder
        self._documents = scan.documents
        self._moves = moves
        self._tree = tree

    def reading_of(self, page: str) -> Reading:
        return self._readings[page]

    def pages_of(self, file: PurePosixPath) -> list[str]:
        return self._pages.get(file, [])

    def has_file(self, file: PurePosixPath) -> bool:
        return os.path.isfile(self._tree.root / file)  # noqa: PTH113 (Path.is_file raises if a name is too long)

    def prose_behind(self, page: str) -> PurePosixPath | None:
        """The Markdown or reStructuredText file that a page is made from."""
        return self._prose.get(page)

    @cached_property
    def _readings(self) -> dict[str, Reading]:
        # An older scan has kept only the pages that its report names.
        sightings = (each for group in self._moves.sightings.values() for each in group)
        readings = {place.page: Reading(place.page) for _, place in sightings}
        return readings | {each.url: Reading(each.base, each.encoding) for each, _ in self._documents.all()}

    @cached_property
    def _prose(self) -> dict[str, PurePosixPath]:
        prose = (file for file in self._pages if file.suffix.lower() in PROSE_ENDINGS)
        return {page: file for file in prose for page in self._pages[file]}

    @cached_property
    def _pages(self) -> dict[PurePosixPath, list[str]]:
        found = self._scanned_files()
        root = pages.key_of_page(urls.folder_of(self._moves.start))
        # A page may have both its source and its built form in the tree, so they are matched separately.
        for endings in (PROSE_ENDINGS, (*HTML_ENDINGS, ".css")):
            files = (file for file in self._tree.files if file.suffix.lower() in endings)
            keys = {file: self._key_of(file) for file in files if self._name_in_build(file) is None}
            found |= pages.match(keys, self._readings, root)
        return found

    def _scanned_files(self) -> dict[PurePosixPath, list[str]]:
        """The pages of the files in a scanned build folder, which the scan itself recorded."""
        by_name = defaultdict(set)
        for sightings in self._moves.sightings.values():
            for _, place in sightings:
                if place.file:
                    by_name[place.file].add(place.page)
        return {
            file: sorted(by_name[name]) for file in self._tree.files if (name := self._name_in_build(file))
        }

    @cached_property
    def _build_folder(self) -> Path | None:
        return Path(self._built_in).resolve() if self._built_in else None

    def _name_in_build(self, file: PurePosixPath) -> str | None:
        path, folder = self._tree.root / file, self._build_folder
        is_served = folder and path.is_relative_to(folder) and file.suffix.lower() not in PROSE_ENDINGS
        return path.relative_to(folder).as_posix() if folder and is_served else None

    def _key_of(self, file: PurePosixPath) -> pages.Key:
        if file.suffix.lower() in PROSE_ENDINGS:
            with suppress(SourceError):  # the planner reports it later
                return pages.key_of_prose(file, self._tree.read(file).text)
        return pages.key_of(str(file))
