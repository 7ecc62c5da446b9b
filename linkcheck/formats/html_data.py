"""Packs the lists for the HTML report's scripts. templates/data.js reads them.

A table is written in batches, each of them JSON, deflated, in Base64. That keeps a large report small enough
to mail, and keeps a scanned site's text from closing the element that holds it.
"""

import base64
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator

from linkcheck.formats import html_sections
from linkcheck.formats.view import Report, suggested
from linkcheck.items import Row
from linkcheck.verdicts.table import Listing

BATCH_SIZE = 2000
_COMPRESSION = 3  # a low level: every scan waits for its report

Record = tuple[object, ...]


def batches(report: Report) -> Iterator[tuple[str, str]]:
    """Yields each packed batch with its table's name."""
    waiting: defaultdict[str, list[Record]] = defaultdict(list)
    for table, record in _records(report):
        batch = waiting[table]
        batch.append(record)
        if len(batch) == BATCH_SIZE:
            yield table, _packed(waiting.pop(table))
    for table, batch in waiting.items():
        yield table, _packed(batch)


def _records(report: Report) -> Iterator[tuple[str, Record]]:
    page_numbers: dict[str, int] = {}
    rows = ((listing, row) for listing in Listing for row in report.rows(listing))
    for row_number, (listing, row) in enumerate(rows):
        yield "rows", _row_record(report, listing, row)
        last_wording = None
        for place in report.occurrences(row.url):
            page_number = page_numbers.get(place.page)
            if page_number is None:
                page_number = page_numbers[place.page] = len(page_numbers)
                yield "pages", (place.page, place.title, place.file)
            record = (row_number, page_number, place.line)
            wording = (place.text, place.raw, place.element, place.attribute, place.pdf_page)
            # A link in a menu reads the same on every page, so its wording is given once.
            yield "places", record if wording == last_wording else record + wording
            last_wording = wording
    for table, entries in html_sections.entries_of(report).items():
        for entry in entries:
            yield table, entry


def _row_record(report: Report, listing: Listing, row: Row) -> Record:
    compared = bool(report.summary.previous_date)  # in a first scan all is new, which tells nothing
    suggestion = row.suggestion or {}
    return (
        listing,
        row.url,
        html_sections.is_link(row),
        row.status,
        row.certainty,
        row.kind,
        row.internal,
        row.message,
        row.advice,
        [(hop["url"], hop["status"]) for hop in row.redirects],
        row.final_url if row.redirects else None,
        row.page_count,
        compared and row.change == "new",
        row.first_seen if compared else None,
        row.baseline,
        suggestion.get("action"),
        *suggested(row),
        suggestion.get("evidence"),
    )


def _packed(records: list[Record]) -> str:
    text = json.dumps(records, separators=(",", ":"), check_circular=False)
    return base64.b64encode(zlib.compress(text.encode(), _COMPRESSION)).decode()
