"""A scan's suggested moves, indexed for look-up from source files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from linkcheck.core import mail, urls
from linkcheck.core.staging import Staging
from linkcheck.items import Occurrence, Summary
from linkcheck.store.findings import Findings
from linkcheck.verdicts.fragments import as_sent
from linkcheck.verdicts.table import Listing


class CannotPlaceError(Exception):
    """A link must stay as it is. The message says why."""


@dataclass(frozen=True, eq=False)
class Move:
    old: str
    new: str


class Target(NamedTuple):
    address: str
    fragment: str | None  # with its "#"; None if the link keeps its own


class Sighting(NamedTuple):
    """One occurrence of a link that has a suggested move."""

    move: Move
    place: Occurrence


def spelling_of(link: str) -> str:
    """The link decoded and without its fragment, for comparing a source with its generated page."""
    return unquote(link.strip().partition("#")[0])


class Moves:
    def __init__(self, summary: Summary, findings: Findings, with_guesses: bool) -> None:
        self.start = summary.start
        self._copy = urls.folder_of(summary.start)
        self._staging = Staging(summary.site_url, self._copy) if summary.site_url else None
        self._by_address: dict[str, Move] = {}
        self.sightings: dict[Move, list[Sighting]] = {}
        self.by_spelling: dict[str, list[Sighting]] = defaultdict(list)
        self.in_pdfs: dict[Move, list[Occurrence]] = defaultdict(list)  # which are never edited
        self.guesses: list[Move] = []  # left out for lack of --guesses
        self.other_actions: Counter[str] = Counter()
        for row in (row for listing in Listing for row in findings.rows(listing)):
            suggestion = row.suggestion or {"action": "none"}
            if suggestion["action"] not in ("move", "archive"):
                self.other_actions[suggestion["action"]] += 1
                continue
            move = Move(row.url, suggestion["url"])
            if suggestion.get("guess") and not with_guesses:
                self.guesses.append(move)
                continue
            self._by_address[move.old] = move
            self.sightings[move] = []
            for place in findings.occurrences(row.url):
                if place.pdf_page:
                    self.in_pdfs[move].append(place)
                else:
                    self.sightings[move].append(Sighting(move, place))
            for sighting in self.sightings[move]:
                self.by_spelling[spelling_of(sighting.place.raw)].append(sighting)

    def spellings(self) -> Iterator[str]:
        """Every spelling that a source may use for the old URLs."""
        yield from self.by_spelling
        for old in self._by_address:
            yield spelling_of(old)
            yield spelling_of(self.as_published(old))

    def find(self, address: str, fragment: str) -> Move | None:
        """The move for a URL. The fragment matters only for the row of a missing anchor."""
        address = self.as_scanned(address)
        sent = fragment and f"#{as_sent(fragment[1:])}"
        spellings = (address + fragment, address + unquote(fragment), address + sent, address)
        return next(filter(None, map(self._by_address.get, spellings)), None)

    def follow(self, move: Move, own_fragment: str) -> Target:
        """Follows a series of moves to its end, so that a second run finds nothing to do."""
        passed: set[Move] = set()
        fragment = None
        step: Move | None = move
        while step:
            if step in passed:
                raise CannotPlaceError("the suggestions for it form a loop")
            passed.add(step)
            address, mark, name = step.new.partition("#")
            if mark or "#" in step.old:
                fragment = mark + name
            step = self.find(address, own_fragment if fragment is None else fragment)
        if not (re.match(r"https?://[^/]+/", address) or mail.is_mail(address)):
            raise CannotPlaceError("the suggestion is not a web address")
        return Target(address, fragment)

    def as_scanned(self, address: str) -> str:
        is_web = address.startswith(("http://", "https://"))
        return self._staging.on_copy(address) if self._staging and is_web else address

    def as_published(self, address: str) -> str:
        return self._staging.as_published(address) if self._staging and urls.is_address(address) else address

    def seen_from(self, old: str, new: str) -> str:
        """The new URL: on the staging server if the old link named that, and otherwise as published."""
        return new if urls.is_address(old) and urls.is_within(old, self._copy) else self.as_published(new)

    def unpublished_hosts(self, link: str) -> set[str]:
        """The staging and local hosts in a link, including those of a nested URL, as in an archive link."""
        names = re.findall(r"//(?:[^/?#@]*@)?(\[[^\]/]+\]|[^/?#:&]+)", unquote(link).lower())
        hosts = {name.strip("[]") for name in names}
        return {host for host in hosts if host == self._staging_host or urls.is_this_machine(host)}

    @cached_property
    def _staging_host(self) -> str | None:
        """The staging server's host, or None if the published site shares it."""
        if not self._staging or urls.site_of(self._staging.published) == urls.site_of(self._copy):
            return None
        host = urls.parts_of(self._copy).host
        return None if host == urls.parts_of(self._staging.published).host else host
