"""Workflow commands that make GitHub Actions show the failing rows as annotations."""

from collections.abc import Iterator
from itertools import islice

from linkcheck.formats.view import Report, pdf_page_of, suggested, where
from linkcheck.verdicts.table import FOUR_LISTS

_SPECIAL = "%\r\n"
_MOST = 50  # GitHub shows no more for a job


def annotations(report: Report) -> Iterator[str]:
    if not report.summary.complete:
        yield _command("warning", report.summary.notes[0], {"title": "linkcheck"})
    failing = (row for listing in FOUR_LISTS for row in report.rows(listing) if row.fails)
    for row in islice(failing, _MOST):
        place = row.pages[0] if row.pages else {"page": row.url}
        properties = {"title": row.message}
        if file := place.get("file"):
            properties["file"] = where(report.summary.folder, place["page"], file, None)
            properties["line"] = str(place.get("line") or 1)
        advice = " ".join(suggested(row)).strip() or row.advice
        yield _command("error", f"{row.url} on {place['page']}{pdf_page_of(place)}\n{advice}", properties)


def _command(level: str, message: str, properties: dict[str, str]) -> str:
    listed = ",".join(f"{name}={_escaped(value, _SPECIAL + ':,')}" for name, value in properties.items())
    return f"::{level} {listed}::{_escaped(message, _SPECIAL)}"


def _escaped(text: str, special: str) -> str:
    return "".join(f"%{ord(char):02X}" if char in special else char for char in text)
