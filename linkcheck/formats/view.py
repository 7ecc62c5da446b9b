"""The view of a report that all formats use, and their shared wording."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from posixpath import normpath
from typing import Any

from linkcheck.items import Occurrence, Row, Summary
from linkcheck.verdicts.table import FOUR_LISTS, Listing

TITLES = {
    Listing.BROKEN_LINKS: "Broken links",
    Listing.BROKEN_IMAGES: "Broken images",
    Listing.INTERNAL_REDIRECTS: "Internal redirects",
    Listing.CHECK_BY_HAND: "To check by hand",
    Listing.EXTERNAL_REDIRECTS: "Outside links that have moved",
}
WHY_NOT_CHECKED = {
    "robots": "kept out by robots.txt",
    "excluded": "excluded",
    "unsafe": "could change something if opened",
    "needs_sign_in": "closed without the sign-in, which was withheld",
    "query_variants": "over the limit of query variants",
    "sampled": "copies or tool views",
    "trap": "in an endless space",
    "limit": "not reached",
    "offline": "the network or the site was down",
}
_SUGGESTIONS = {
    ("move", False): "Change it to",
    ("move", True): "It is probably",
    ("archive", False): "Use the archived copy",
    ("archive", True): "Look for a copy at",
    ("remove", False): "Remove it: there is no archived copy",
}


@dataclass(frozen=True)
class Report:
    """A report. Its lists are streamed from the store, so their size costs no memory."""

    summary: Summary
    counts: Counter[str]  # of rows, by list
    new_counts: Counter[str]
    not_checked_counts: Counter[str]  # by reason
    resolved_count: int
    rows: Callable[[Listing], Iterator[Row]]
    occurrences: Callable[[str], Iterator[Occurrence]]
    not_checked: Callable[[], Iterator[dict[str, str]]]
    resolved: Callable[[], Iterator[dict[str, str]]]
    remarks: list[str] = field(default_factory=list)  # about its files, for whoever ran the scan

    @property
    def broken(self) -> int:
        return self.counts[Listing.BROKEN_LINKS] + self.counts[Listing.BROKEN_IMAGES]

    @property
    def headline(self) -> str:
        """The result in one line. It never claims more than was checked."""
        if self.broken:
            found = f"{counted(self.broken, 'broken address', 'broken addresses')} found"
            return found if self.summary.complete else f"{found} so far"
        if not self.summary.complete:
            return "Nothing broken so far"
        if self.not_checked_counts or self.summary.notes or self.counts[Listing.CHECK_BY_HAND]:
            return "Nothing broken in what could be checked"
        return "Nothing is broken"

    @property
    def coverage(self) -> str:
        stats = self.summary.stats
        pages, addresses = (
            counted(stats["pages_read"], "page"),
            counted(stats["checked"], "address", "addresses"),
        )
        if known := stats["pages_known"]:
            about = round(known, min(2 - len(str(known)), 0))  # a sitemap is accurate to two digits at best
            pages = f"{stats['pages_read']:,} of about {max(about, stats['pages_read'] + 1):,} pages"
        requests = f", with {counted(stats['requests'], 'request')}" if stats["requests"] else ""
        return f"Read {pages} and checked {addresses}{requests}"

    @property
    def changes(self) -> str:
        """What changed since the previous scan. Empty for a first scan."""
        if not self.summary.previous_date:
            return ""
        new = sum(self.new_counts[listing] for listing in FOUR_LISTS)
        day = self.summary.previous_date[:10]
        return f"Since the scan of {day}: {new:,} new, {self.resolved_count:,} resolved"

    @property
    def not_checked_text(self) -> str:
        counts = self.not_checked_counts.most_common()
        return ", ".join(f"{count:,} {WHY_NOT_CHECKED[reason]}" for reason, count in counts)


def suggested(row: Row) -> tuple[str, str]:
    """What to do, and the address that goes with it. Both are empty if the link is to be left."""
    suggestion = row.suggestion or {}
    wording = _SUGGESTIONS.get((suggestion.get("action", ""), suggestion.get("guess", False)), "")
    return wording, suggestion.get("url", "")


def where(folder: str | None, page: str, file: str | None, line: int | None) -> str:
    """A link's location, in a form that editors and terminals can open."""
    if not (folder and file):
        return page
    path = PurePath(folder, file).as_posix()
    return (normpath(path) if file.startswith("../") else path) + (f":{line}" if line else "")


def place_of(folder: str | None, place: dict[str, Any]) -> str:
    """The location of one of a row's `pages`."""
    return where(folder, place["page"], place.get("file"), place.get("line")) + pdf_page_of(place)


def pdf_page_of(place: dict[str, Any]) -> str:
    return f", page {place['pdf_page']}" if place.get("pdf_page") else ""


def score_tone(score: float | None) -> str:
    return "plain" if score is None else "good" if score >= 99 else "doubt" if score >= 90 else "bad"


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"
