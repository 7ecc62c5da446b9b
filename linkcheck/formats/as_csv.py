"""report.csv: a line for every place where a listed address is written."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TextIO

from linkcheck.formats.view import WHY_NOT_CHECKED, Report
from linkcheck.items import Occurrence
from linkcheck.verdicts.table import Listing

_OF_ROW = (
    "url",
    "status",
    "reason",
    "certainty",
    "message",
    "advice",
    "kind",
    "internal",
    "final_url",
    "change",
    "first_seen",
    "baseline",
)
_OF_PLACE = ("page", "raw", "element", "attribute", "text", "title", "file", "line", "pdf_page")
UTF8_MARK = "\ufeff"  # without it, Excel does not read UTF-8
_NOWHERE = Occurrence("", "", "", "", "", "")
_OF_SUGGESTION = {"suggestion": "action", "suggested_url": "url", "guess": "guess", "evidence": "evidence"}
COLUMNS = ("list", *_OF_ROW, *_OF_SUGGESTION, *_OF_PLACE)


def write(report: Report, file: TextIO) -> None:
    file.write(UTF8_MARK)
    writer = csv.writer(file)
    writer.writerow(COLUMNS)
    writer.writerows(_lines(report))


def write_checked(
    report: Report, columns: Sequence[str], addresses: Iterable[dict[str, object]], file: TextIO
) -> None:
    file.write(UTF8_MARK)
    writer = csv.DictWriter(file, [*columns, "message"])
    writer.writeheader()
    notes: Iterable[dict[str, object]] = (
        {"url": report.summary.start, "list": "note", "message": note} for note in report.summary.notes
    )
    writer.writerows({name: as_text(cell) for name, cell in line.items()} for line in chain(notes, addresses))


def _lines(report: Report) -> Iterator[list[object]]:
    summary = report.summary
    for note in summary.notes:
        yield _line(list="note", url=summary.start, message=note)
    for listing in Listing:
        for row in report.rows(listing):
            start = [listing, *(as_text(getattr(row, name)) for name in _OF_ROW)]
            start += [as_text((row.suggestion or {}).get(name)) for name in _OF_SUGGESTION.values()]
            for place in report.occurrences(row.url) if row.pages else [_NOWHERE]:
                yield start + [as_text(getattr(place, name)) for name in _OF_PLACE]
    for entry in report.resolved():
        yield _line(**entry | {"list": "resolved"})
    for entry in report.not_checked():
        yield _line(list="not_checked", message=f"Not checked: {WHY_NOT_CHECKED[entry['reason']]}", **entry)


def _line(**cells: str) -> list[object]:
    return [as_text(cells[name]) if name in cells else None for name in COLUMNS]


def as_text(cell: object) -> object:
    """Guards against CSV injection: a spreadsheet would run a cell that begins like a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell
