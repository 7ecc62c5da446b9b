"""The HTML report's lists: their headings, and the first rows, which show where scripts are off."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from linkcheck.core.urls import UNPUBLISHED
from linkcheck.formats.view import TITLES, WHY_NOT_CHECKED, Report, counted, pdf_page_of
from linkcheck.items import Row
from linkcheck.verdicts.table import FOUR_LISTS, Listing

PREVIEW_ROWS = 20
_LONGEST_TEXT = 300
_MEANINGS = {
    Listing.BROKEN_LINKS: "Visitors who follow these do not get what the link promises.",
    Listing.BROKEN_IMAGES: "These pictures do not show.",
    Listing.INTERNAL_REDIRECTS: "These work, but reach your own pages through a redirect.",
    Listing.CHECK_BY_HAND: "The scan could not tell whether these work.",
    Listing.EXTERNAL_REDIRECTS: "These work, and are not errors. Update them when it suits you.",
}


class Entry(NamedTuple):
    """A resolved or unchecked URL. Never shown as a link, since opening some has side effects."""

    url: str
    remark: str


class Brief(NamedTuple):
    """A row or an entry, in two lines."""

    address: str
    link: str | None
    remark: str
    where: str = ""
    is_new: bool = False
    is_known: bool = False


class Section(NamedTuple):
    name: str
    title: str
    meaning: str
    total: int
    new: int
    preview: Iterator[Brief]


def sections_of(report: Report) -> list[Section]:
    """The four main lists, then any other list that is not empty."""
    sections = [
        Section(
            listing,
            TITLES[listing],
            _MEANINGS[listing],
            report.counts[listing],
            report.new_counts[listing] if report.summary.previous_date else 0,
            _first_rows(report, listing),
        )
        for listing in Listing
    ]
    entries = entries_of(report)
    for name, title, meaning, total in (
        ("resolved", "Resolved", "These work now, or are no longer linked.", report.resolved_count),
        ("not_checked", "Not checked", "Found, but not tested.", report.not_checked_counts.total()),
    ):
        first = islice(entries[name], PREVIEW_ROWS)
        preview = (Brief(_shortened(entry.url), None, entry.remark) for entry in first)
        sections.append(Section(name, title, meaning, total, 0, preview))
    return [section for section in sections if section.total or section.name in FOUR_LISTS]


def entries_of(report: Report) -> dict[str, Iterator[Entry]]:
    return {"resolved": _resolved(report), "not_checked": _not_checked(report)}


def brief_of(report: Report, row: Row) -> Brief:
    return Brief(
        address=_shortened(row.url),
        link=row.url if is_link(row) else None,
        remark=_shortened(row.message),
        where=_where(row),
        is_new=bool(report.summary.previous_date) and row.change == "new",
        is_known=row.baseline is not None,
    )


def is_link(row: Row) -> bool:
    return (
        row.reason != "invalid_url"
        and bool(re.match("https?://", row.url))
        and not row.url.startswith(UNPUBLISHED)
    )


def _first_rows(report: Report, listing: Listing) -> Iterator[Brief]:
    for row in islice(report.rows(listing), PREVIEW_ROWS):
        yield brief_of(report, row)


def _resolved(report: Report) -> Iterator[Entry]:
    for entry in report.resolved():
        listed = TITLES[Listing(entry["list"])]
        yield Entry(entry["url"], f"Was in “{listed}” since {entry['first_seen'][:10]}")


def _not_checked(report: Report) -> Iterator[Entry]:
    for entry in report.not_checked():
        why = WHY_NOT_CHECKED[entry["reason"]]
        yield Entry(entry["url"], why[0].upper() + why[1:])


def _where(row: Row) -> str:
    if not row.pages:
        return ""
    place = row.pages[0]
    page = place.get("file") or place["page"]
    if place.get("line"):
        page += f":{place['line']}"
    text = f"“{place['text']}” on" if place["text"] else "On"
    others = f" and {counted(row.page_count - 1, 'other page')}" if row.page_count > 1 else ""
    return f"{text} {_shortened(page)}{pdf_page_of(place)}{others}"


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
