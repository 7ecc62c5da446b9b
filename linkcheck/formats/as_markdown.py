"""A Markdown summary, short enough for a pull request's comment or a job's page."""

import re
from itertools import islice
from typing import TextIO

from linkcheck.formats.view import TITLES, Report, counted, place_of, suggested
from linkcheck.items import Row
from linkcheck.verdicts.table import FOUR_LISTS

ROWS_A_LIST = 25
_MAX_CELL = 200


def write(report: Report, file: TextIO) -> None:
    summary = report.summary
    facts = [
        report.coverage,
        report.changes,
        report.not_checked_counts and f"Not checked: {report.not_checked_text}",
    ]
    file.write(f"## {report.headline} on {_code(summary.folder or summary.start)}\n\n")
    file.write(" ".join(f"{fact}." for fact in facts if fact) + "\n")
    file.writelines(f"\n> {_text(note)}\n" for note in summary.notes)
    for listing in FOUR_LISTS:
        if count := report.counts[listing]:
            file.write(
                f"\n### {TITLES[listing]}: {count:,}\n\n| Address | What happened | Where |\n|---|---|---|\n"
            )
            file.writelines(_row(report, row) for row in islice(report.rows(listing), ROWS_A_LIST))
            if count > ROWS_A_LIST:
                file.write(f"\nAnd {count - ROWS_A_LIST:,} more in the report.\n")


def _row(report: Report, row: Row) -> str:
    mark = (
        " (known)"
        if row.baseline is not None
        else " **new**"
        if row.change == "new" and report.changes
        else ""
    )
    places = ""
    for place in row.pages[:1]:
        places = _code(place_of(report.summary.folder, place))
    if row.page_count > 1:
        places += f" and {counted(row.page_count - 1, 'other page')}"
    what = _text(row.message[:_MAX_CELL])
    wording, url = suggested(row)
    if wording and url != row.final_url:
        what += f". {wording} {_code(url) if url else ''}".rstrip()
    return f"| {_code(row.url)}{mark} | {what} | {places} |\n"


def _code(text: str) -> str:
    """Wraps text in a code span, where nothing becomes a link, a mention or markup."""
    text = " ".join(text[:_MAX_CELL].split()).replace("\\", "%5C").replace("`", "%60").replace("|", "\\|")
    return f"`{text}`"


def _text(text: str) -> str:
    """Puts risky words into code spans, since our own sentences may quote a site's URL."""
    return " ".join(
        _code(word) if re.search(r"[^\w(),.;:'=-]|\w\.\w", word) else word for word in text.split()
    )
