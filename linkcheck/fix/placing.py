"""Decides what replaces a link in a source file."""

import posixpath
from collections import defaultdict
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, unquote

from linkcheck.core import mail, urls
from linkcheck.fix import styles
from linkcheck.fix.pages import Key, key_of, key_of_page
from linkcheck.fix.replacements import CannotPlaceError, Move, Moves, Target, spelling_of
from linkcheck.fix.site import Reading, Site
from linkcheck.fix.syntax import PROSE_ENDINGS
from linkcheck.fix.syntax.link import Link


class Meaning(NamedTuple):
    """One way to resolve a link, under which it has a suggested move."""

    move: Move
    address: str
    base: str
    page: str | None = None  # set if it applies only on that page
    names_a_source: bool = False  # such as other.md, which the generator turns into an address
    names_an_asset: bool = False  # by its path from the source file, which the generator adjusts


class Placer:
    def __init__(self, moves: Moves, site: Site) -> None:
        self._moves = moves
        self._site = site
        self._rooted: dict[str, set[Reading]] = {}
        self._on_page: set[tuple[str, Move]] = set()
        self._by_spelling: dict[tuple[str, str], set[Move]] = defaultdict(set)  # with the page, as below
        self._by_key: dict[tuple[str, Key], list[Move]] = defaultdict(list)
        for spelling, sightings in moves.by_spelling.items():
            for move, place in sightings:
                self._note(move, place.page, spelling)

    def _note(self, move: Move, page: str, spelling: str) -> None:
        self._by_spelling[page, spelling].add(move)
        if (page, move) not in self._on_page:
            self._on_page.add((page, move))
            if move.old.startswith(f"{urls.origin_of(page)}/") and not {"?", "#"} & set(move.old):
                self._by_key[page, key_of_page(move.old)].append(move)

    def meanings(self, file: PurePosixPath, link: Link) -> list[Meaning]:
        """The moves that apply to a link. Empty if it is healthy, or if nothing shows where it leads."""
        value, spelling = link.value.strip(), spelling_of(link.value)
        if not spelling:  # an anchor in the same page
            found = self._as_written(file, link) if value and spelling in self._moves.by_spelling else []
            return [each for each in found if "#" in each.move.old]
        if styles.is_absolute(value):
            return self._resolved(value, Reading(self._moves.start))
        if link.base.startswith(("http://", "https://")):
            with suppress(ValueError):
                return self._resolved(value, Reading(urls.resolve(link.base, self._moves.start) or ""))
            return []
        if value.startswith("/"):
            return [each for reading in self._readings(spelling) for each in self._resolved(value, reading)]
        if spelling in self._moves.by_spelling and (found := self._as_written(file, link)):
            return found
        if file.suffix.lower() not in PROSE_ENDINGS:
            return []
        if spelling.lower().endswith(PROSE_ENDINGS):
            return self._as_source(file, spelling) or self._as_anchor_in_source(file, value)
        return self._as_asset(file, value) if posixpath.splitext(spelling)[1] else []

    def possible_move(self, file: PurePosixPath, link: Link) -> Move | None:
        """The move that might apply to a relative link whose file matches no scanned page."""
        sightings = self._moves.by_spelling.get(spelling_of(link.value))
        if not sightings or not spelling_of(link.value) or link.base or self._site.pages_of(file):
            return None
        return None if link.value.startswith("/") or styles.is_absolute(link.value) else sightings[0].move

    def replacement(self, file: PurePosixPath, link: Link, meanings: list[Meaning]) -> Target:
        """The link's new target, not yet escaped. Raises CannotPlaceError."""
        if link.obstacle:
            raise CannotPlaceError(link.obstacle)
        if urls.has_login(link.value):
            raise CannotPlaceError("it holds a user name or password")
        choices = {self._replacement(file, link.value.strip(), meaning) for meaning in meanings}
        if len(choices) > 1:
            raise CannotPlaceError("it leads to different addresses on different pages")
        (target,) = choices
        if self._moves.unpublished_hosts(target.address) - self._moves.unpublished_hosts(link.value):
            raise CannotPlaceError("the new address is that of a copy of the site: scan with --site-url")
        return target

    def _replacement(self, file: PurePosixPath, value: str, meaning: Meaning) -> Target:
        link, mark, fragment = value.partition("#")
        target = self._moves.follow(meaning.move, mark + fragment)
        if mail.is_mail(target.address):
            return target
        if target.address == meaning.address and target.fragment:  # only the anchor changes
            return target._replace(address=link)
        if not link:
            raise CannotPlaceError("it names an anchor in its own page, which has moved")
        new = self._moves.seen_from(meaning.address, target.address)
        if meaning.names_a_source and urls.origin_of(new) == urls.origin_of(meaning.base):
            source = self._site.prose_behind(target.address)
            if source is None:
                raise CannotPlaceError("it names a source file, and the new address has none")
            return target._replace(address=quote(styles.relative_path(f"/{file}", f"/{source}", link)))
        styled = styles.in_style_of(link, new, meaning.base)
        is_an_asset = meaning.names_an_asset and not styles.is_absolute(styled)
        if is_an_asset and not self._site.has_file(file.parent / unquote(styled.partition("?")[0])):
            raise CannotPlaceError("it names a source file, and the new address has none")
        had_a_host = styles.is_absolute(link) or link.startswith("//")
        if styles.is_absolute(styled) and not had_a_host:
            styled = self._moves.as_published(new)
        return target._replace(address=styled)

    def _resolved(self, value: str, reading: Reading, page: str | None = None) -> list[Meaning]:
        _, mark, fragment = value.partition("#")
        try:
            address = urls.resolve(value, reading.base, reading.encoding) or value
        except ValueError:
            address = value  # an invalid link's row has its raw text
        move = self._moves.find(address, mark + fragment)
        return [Meaning(move, address, reading.base, page)] if move else []

    def _readings(self, spelling: str) -> set[Reading]:
        """The bases for a root-relative link: one for each origin on which the scan saw it."""
        if spelling not in self._rooted:
            sightings = self._moves.by_spelling.get(spelling, ())
            readings = (self._site.reading_of(place.page) for _, place in sightings)
            self._rooted[spelling] = {
                each._replace(base=f"{urls.origin_of(each.base)}/") for each in readings
            }
        return self._rooted[spelling]

    def _as_written(self, file: PurePosixPath, link: Link) -> list[Meaning]:
        """Resolves a link that the file's page serves exactly as written."""
        value, found = link.value.strip(), []
        for page in self._site.pages_of(file):
            reading = self._site.reading_of(page)
            if link.base and reading.base == page:
                with suppress(ValueError):
                    reading = reading._replace(base=urls.resolve(link.base, page) or page)
            seen = self._by_spelling.get((page, spelling_of(value)), ())
            found += [meaning for meaning in self._resolved(value, reading, page) if meaning.move in seen]
        return found

    def _as_source(self, file: PurePosixPath, spelling: str) -> list[Meaning]:
        """Resolves a link to another source file, if the file's page links to the URL that it would get."""
        if self._site.pages_of(PurePosixPath(posixpath.normpath(file.parent / spelling))):
            return []  # that file has a page, to which the generator makes the right link
        found = []
        for page in self._site.pages_of(file):
            folder = key_of_page(page) if _is_index(file) else key_of_page(page)[:-1]
            named = key_of(posixpath.normpath(posixpath.join("/", *folder, spelling)))
            for move in self._by_key.get((page, named), ()):
                found.append(Meaning(move, move.old, page, page, names_a_source=True))
        return found

    def _as_anchor_in_source(self, file: PurePosixPath, value: str) -> list[Meaning]:
        """Resolves a link such as other.md#Name, if the file's page links to that missing anchor."""
        _, mark, fragment = value.partition("#")
        named = PurePosixPath(posixpath.normpath(file.parent / spelling_of(value)))
        found = []
        for address in self._site.pages_of(named) if fragment else ():
            move = self._moves.find(address, mark + fragment)
            for page in self._site.pages_of(file):
                if move and "#" in move.old and (page, move) in self._on_page:
                    found.append(Meaning(move, address, page, page, names_a_source=True))
        return found

    def _as_asset(self, file: PurePosixPath, value: str) -> list[Meaning]:
        """Resolves a link relative to the file's folder, when its page is one level deeper, as in MkDocs."""
        found = []
        for page in self._site.pages_of(file):
            base = page.partition("?")[0]
            if not _is_index(file) and key_of_page(page):
                base = base.removesuffix("/index.html").removesuffix("/")
            for meaning in self._resolved(value, self._site.reading_of(page)._replace(base=base), page):
                if (page, meaning.move) in self._on_page:
                    found.append(meaning._replace(names_an_asset=True))
        return found


def _is_index(file: PurePosixPath) -> bool:
    return key_of(str(file)) == key_of(f"{file.parent}/")
