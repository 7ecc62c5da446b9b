"""The short summary that ends a scan."""

from itertools import islice
from pathlib import Path

from linkcheck.core.verdicts import FOUR_LISTS
from linkcheck.formats.view import TITLES, Report, counted
from linkcheck.items import Row

_ROWS_A_LIST = 3
_MAX_LINE = 400


def summarise(report: Report, folder: Path, seconds: float) -> str:
    lines = [f"{report.headline} on {report.summary.start}", f"{report.coverage}, in {seconds:.1f} s.", ""]
    for listing in FOUR_LISTS:
        count = report.counts[listing]
        lines.append(f"{TITLES[listing]}: {count:,}")
        for row in islice(report.rows(listing), _ROWS_A_LIST):
            lines += _row(row)
        if count > _ROWS_A_LIST:
            lines.append(f"  and {count - _ROWS_A_LIST:,} more")
    if report.not_checked_counts:
        lines.append(f"Not checked: {report.not_checked_text}")
    if report.changes:
        lines.append(report.changes)
    lines += ["", *report.summary.notes, f"Report: {folder / 'report.html'}"]
    return "\n".join(map(printable, lines))


def _row(row: Row) -> list[str]:
    where = f"; on {row.pages[0]['page']}" if row.pages else ""
    if row.page_count > 1:
        where += f" and {counted(row.page_count - 1, 'other page')}"
    lines = [f"  {row.url}", f"    {row.message}{where}"]
    return [line if len(line) <= _MAX_LINE else f"{line[:_MAX_LINE]}..." for line in lines]


def printable(text: str) -> str:
    """A scanned site's text must not reach the terminal as a control sequence."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
