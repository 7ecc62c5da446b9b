"""Turns a report into the records that the application stores. service/queue/intake.py reads them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from linkcheck.formats.view import Report
from linkcheck.verdicts.table import BROKEN_LISTS, Listing

_RECORDS_A_BATCH = 3000
_MOST_WORDINGS = 50  # link texts of one URL that are searchable


def batches_of(report: Report) -> Iterator[dict[str, list[Any]]]:
    batch: defaultdict[str, list[Any]] = defaultdict(list)
    for count, (table, record) in enumerate(_records(report), 1):
        batch[table].append(record)
        if count % _RECORDS_A_BATCH == 0:
            yield batch
            batch = defaultdict(list)
    yield batch


def _records(report: Report) -> Iterator[tuple[str, Any]]:
    pages: dict[tuple[str, str], int] = {}
    listed, broken = Counter[int](), Counter[int]()
    rows = ((listing, row) for listing in Listing for row in report.rows(listing))
    for number, (listing, row) in enumerate(rows):
        on_pages, wordings = set(), dict[str, None]()
        for place in report.occurrences(row.url):
            page = pages.setdefault((place.page, place.title), len(pages))
            on_pages.add(page)
            if len(wordings) < _MOST_WORDINGS:
                wordings |= dict.fromkeys((place.text, place.raw))
            wording = (place.raw, place.element, place.attribute, place.kind, place.text)
            yield "places", (number, page, *wording, place.pdf_page)
        listed.update(on_pages)
        broken.update(on_pages if listing in BROKEN_LISTS else ())
        suggested = (row.suggestion or {}).get("url")
        words = _searchable(row.url, row.message, row.status, row.final_url, suggested, *wordings)
        yield "rows", (number, listing, vars(row), words)
    for (url, title), page in pages.items():
        yield "pages", (page, url, title, broken[page], listed[page], _searchable(url, title))
    for table, entries in (("resolved", report.resolved()), ("not_checked", report.not_checked())):
        for entry in entries:
            yield "entries", (table, entry, _searchable(entry["url"]))


def _searchable(*values: object) -> str:
    """The text to search in, with each URL both percent-encoded and decoded."""
    texts = [str(value) for value in values if value]
    return " ".join(dict.fromkeys([*texts, *map(unquote, texts)])).lower()
