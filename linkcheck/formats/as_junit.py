"""JUnit XML: a test case for the scan's completeness, and one for each row."""

import re
from typing import TextIO
from xml.sax.saxutils import escape, quoteattr

from linkcheck.formats.view import Report, place_of
from linkcheck.items import Row
from linkcheck.verdicts.table import FOUR_LISTS

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write(report: Report, file: TextIO) -> None:
    summary = report.summary
    rows, failures = sum(report.counts[listing] for listing in FOUR_LISTS), summary.stats["failing"]
    totals = f'tests="{rows + 1}" failures="{failures}" errors="{int(not summary.complete)}"'
    file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites {totals}>\n')
    file.write(
        f'<testsuite name={_quoted(f"linkcheck {summary.start}")} {totals} skipped="{rows - failures}">\n'
    )
    incomplete = "" if summary.complete else f"<error message={_quoted(summary.notes[0])}/>"
    file.write(f'<testcase classname="scan" name="The scan is complete">{incomplete}</testcase>\n')
    for listing in FOUR_LISTS:
        for row in report.rows(listing):
            names = f'classname="{listing}" name={_quoted(row.url)}'
            file.write(f"<testcase {names}>{_outcome(report, row)}</testcase>\n")
    file.write("</testsuite>\n</testsuites>\n")


def _outcome(report: Report, row: Row) -> str:
    if not row.fails:
        known = "" if row.baseline is None else f" Known: {row.baseline or 'in the baseline'}"
        return f"<skipped message={_quoted(f'{row.message}.{known}')}/>"
    folder = report.summary.folder
    places = [f"on {place_of(folder, place)}" for place in row.pages]
    details = escape(xml_safe("\n".join([row.advice, *places])))
    return f"<failure type={_quoted(row.reason or '')} message={_quoted(row.message)}>{details}</failure>"


def xml_safe(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def _quoted(text: str) -> str:
    return quoteattr(xml_safe(text))
