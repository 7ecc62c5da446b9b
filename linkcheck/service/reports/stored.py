"""A stored report as the formats see it, so that pages and exports are made by the code that makes files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from linkcheck.formats import view
from linkcheck.items import Occurrence, Row, Summary
from linkcheck.node import wire
from linkcheck.service.models import Entry, Finding, Page, Place, Report
from linkcheck.verdicts.table import Listing

PLACE_FIELDS = ("finding", "page", "raw", "element", "attribute", "kind", "text", "pdf_page")
_ROWS_AT_ONCE = 500
_MANY_PLACES = 100


def row_of(finding: Finding) -> Row:
    """The finding as a Row. Its mark takes the place of the command's baseline."""
    row = Row(**wire.unpack(finding.packed))
    if finding.mark:
        row.baseline, row.fails = finding.mark, False
    return row


def occurrences_of(report: Report, places: Iterable[tuple[Any, ...]]) -> dict[int, list[Occurrence]]:
    """Turns places, given as PLACE_FIELDS, into occurrences by row number."""
    places = list(places)
    pages = Page.objects.filter(report=report, number__in={place[1] for place in places})
    known = {number: (url, title) for number, url, title in pages.values_list("number", "url", "title")}
    found = defaultdict(list)
    for finding, page, *wording, pdf_page in places:
        url, title = known[page]
        found[finding].append(Occurrence._make((url, *wording, title, None, None, pdf_page)))
    return found


def places_of(finding: Finding, offset: int, limit: int) -> list[Occurrence]:
    places = Place.objects.filter(report=finding.report_id, finding=finding.number).order_by("pk")
    wanted = places.values_list(*PLACE_FIELDS)[offset : offset + limit]
    return occurrences_of(finding.report, wanted).get(finding.number, [])


def whole(report: Report) -> view.Report:
    reader, counts = _Reader(report), report.counts
    return view.Report(
        Summary(**report.summary),
        Counter(counts["rows"]),
        Counter(counts["new"]),
        Counter(counts["not_checked"]),
        counts["resolved"],
        reader.rows,
        reader.occurrences,
        lambda: reader.entries("not_checked"),
        lambda: reader.entries("resolved"),
    )


def part(
    report: Report,
    findings: list[Finding],
    occurrences: dict[int, list[Occurrence]],
    entries: list[Entry],
) -> view.Report:
    """A view with the whole report's totals, but only these findings and entries in its lists."""
    rows = [(finding.listing, row_of(finding)) for finding in findings]
    by_url = {finding.url: occurrences.get(finding.number, []) for finding in findings}
    return replace(
        whole(report),
        rows=lambda wanted: (row for listing, row in rows if listing == wanted),
        occurrences=lambda url: iter(by_url[url]),
        not_checked=lambda: (entry.fields for entry in entries if entry.listing == "not_checked"),
        resolved=lambda: (entry.fields for entry in entries if entry.listing == "resolved"),
    )


class _Reader:
    """Streams rows, and fetches their places in bulk, since formats ask for them right after each row."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._places = (
            Place.objects.filter(report=report).order_by("finding", "pk").values_list(*PLACE_FIELDS)
        )
        self._in_hand: dict[str, tuple[int, Row]] = {}

    def rows(self, listing: Listing) -> Iterator[Row]:
        stored = Finding.objects.filter(report=self._report, listing=listing).order_by("number")
        findings = stored.only("number", "mark", "packed").iterator()
        while chunk := list(islice(findings, _ROWS_AT_ONCE)):
            numbered = [(finding.number, row_of(finding)) for finding in chunk]
            self._in_hand = {row.url: (number, row) for number, row in numbered}
            self.__dict__.pop("_occurrences_in_hand", None)
            yield from (row for _, row in numbered)

    def occurrences(self, url: str) -> Iterator[Occurrence]:
        number, row = self._in_hand[url]
        if row.occurrence_count <= _MANY_PLACES:
            yield from self._occurrences_in_hand.get(number, ())
            return
        places = self._places.filter(finding=number).iterator()
        while chunk := list(islice(places, 5000)):
            yield from occurrences_of(self._report, chunk)[number]

    @cached_property
    def _occurrences_in_hand(self) -> dict[int, list[Occurrence]]:
        few = [number for number, row in self._in_hand.values() if row.occurrence_count <= _MANY_PLACES]
        return occurrences_of(self._report, self._places.filter(finding__in=few))

    def entries(self, listing: str) -> Iterator[dict[str, str]]:
        stored = Entry.objects.filter(report=self._report, listing=listing).order_by("pk")
        return stored.values_list("fields", flat=True).iterator()
