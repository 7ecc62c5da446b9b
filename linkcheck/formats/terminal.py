"""The findings as lines for a terminal, each with a style for those that show styles."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from linkcheck.formats.redirect_rules import has_moves
from linkcheck.formats.view import TITLES, Report, counted, place_of, suggested
from linkcheck.items import Row
from linkcheck.verdicts.table import BROKEN_LISTS, FOUR_LISTS, Listing

_MAX_LINE = 400
_COLOURS = {
    Listing.BROKEN_LINKS: "red",
    Listing.BROKEN_IMAGES: "red",
    Listing.INTERNAL_REDIRECTS: "blue",
    Listing.CHECK_BY_HAND: "yellow",
}


class Line(NamedTuple):
    style: str  # as Rich names them
    text: str


def lines(report: Report, folder: Path, seconds: float) -> Iterator[Line]:
    """A short summary, with a few rows of each list."""
    yield from _opening(report, seconds)
    yield Line("", "")
    for listing in FOUR_LISTS:
        yield Line("", f"{TITLES[listing]}: {report.counts[listing]:,}")
        for row in islice(report.rows(listing), 3):
            yield from _row(report, row, listing, most_places=1)
        yield from _more(report.counts[listing] - 3)
    yield from _closing(report, folder)


def detailed_lines(
    report: Report, folder: Path, seconds: float | None, most_rows: int | None
) -> Iterator[Line]:
    """The findings, grouped by how they are fixed. The summary comes last, where a user looks first."""
    for listing in reversed(FOUR_LISTS):
        is_broken = listing in BROKEN_LISTS
        for internal, whose in ((False, "to other sites"), (True, "on this site")):
            rows = (row for row in report.rows(listing) if row.internal == internal)
            for number, row in enumerate(
                islice(rows, most_rows and (most_rows if is_broken else most_rows // 4))
            ):
                if number == 0:
                    yield Line(f"bold {_COLOURS[listing]}", f"{TITLES[listing]}, {whose}")
                yield from _row(report, row, listing, most_places=3, advise=True)
            yield from _more(sum(1 for _ in rows))
    yield Line("", "")
    yield from _opening(report, seconds)
    yield Line("", " · ".join(f"{TITLES[listing]}: {report.counts[listing]:,}" for listing in FOUR_LISTS))
    yield from _closing(report, folder)


def _opening(report: Report, seconds: float | None) -> Iterator[Line]:
    colour = "red" if report.broken else "green" if report.summary.complete else "yellow"
    yield Line(f"bold {colour}", f"{report.headline} on {report.summary.folder or report.summary.start}")
    yield Line("", f"{report.coverage}{'' if seconds is None else f', in {seconds:.1f} s'}.")


def _closing(report: Report, folder: Path) -> Iterator[Line]:
    if report.not_checked_counts:
        yield Line("", f"Not checked: {report.not_checked_text}")
    if known := report.summary.stats["known"]:
        yield Line("", f"Known from the baseline: {known:,}")
    if moves := report.summary.stats.get("replaceable"):
        yield Line("", f"With a verified replacement: {moves:,}. To apply them: linkcheck fix SOURCE_DIR")
    if has_moves(report):
        yield Line("", f"Redirect rules for your server are in {folder}")
    if report.changes:
        yield Line("", report.changes)
    yield Line("", "")
    yield from (Line("yellow", note) for note in (*report.summary.notes, *report.remarks))
    yield Line("bold", f"Report: {folder / 'report.html'}")


def _row(
    report: Report, row: Row, listing: Listing, most_places: int, advise: bool = False
) -> Iterator[Line]:
    marks = "  (new)" if row.change == "new" and report.changes else ""
    if row.baseline is not None:
        marks += f"  (known: {row.baseline})" if row.baseline else "  (known)"
    yield _short(_COLOURS[listing] if row.baseline is None else "dim", f"  {row.url}{marks}")
    yield _short("", f"    {row.message}. {row.advice}" if advise else f"    {row.message}")
    wording, url = suggested(row)
    if wording and (advise or url) and url != row.final_url:  # else the message has the URL
        yield _short("green", f"    {wording} {url}".rstrip())
    for place in row.pages[:most_places]:
        yield _short("dim", f"    on {_place(report, place)}")
    if row.page_count > most_places:
        yield Line("dim", f"    and {counted(row.page_count - most_places, 'other page')}")


def _place(report: Report, place: dict[str, Any]) -> str:
    text = f'  "{place["text"][:60]}"' if place["text"] else ""
    return place_of(report.summary.folder, place) + text


def _more(count: int) -> Iterator[Line]:
    if count > 0:
        yield Line("dim", f"  and {count:,} more in the report")


def _short(style: str, text: str) -> Line:
    return Line(style, text if len(text) <= _MAX_LINE else f"{text[:_MAX_LINE]}...")


def printable(text: str) -> str:
    """Escapes text, so that a site cannot inject terminal control sequences or CI log commands."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
    return text.replace("##[", "## [").replace("##vso[", "## vso[")


def write_plain(texts: Iterable[str], stream: TextIO) -> None:
    encoding = stream.encoding or "utf-8"
    for text in texts:
        print(printable(text).encode(encoding, "backslashreplace").decode(encoding), file=stream)
