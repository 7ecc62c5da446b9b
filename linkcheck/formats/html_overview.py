"""The top of the HTML report: the site's health, the coverage, and what to fix first."""

import heapq
from collections import Counter
from collections.abc import Iterator
from http import HTTPStatus
from typing import NamedTuple

from linkcheck.formats.html_sections import Brief, brief_of
from linkcheck.formats.view import Report
from linkcheck.items import Row
from linkcheck.verdicts.table import BROKEN_LISTS, Listing

FIX_FIRST = 5
_STATUS_BARS = 6
_TREND_BARS = 10
_CERTAINTY_ORDER = {"confirmed": 0, "probable": 1}
_STATUS_TONES = {"2": "good", "3": "moved", "4": "bad", "5": "bad"}
_ACCESS_DENIED = {"401", "403", "405", "429", "451"}
_THINNEST_BAR = 1.5  # per cent: one failure among thousands must still show


class Bar(NamedTuple):
    label: str
    value: int
    percent: float  # of the longest
    tone: str


class Overview(NamedTuple):
    site: str
    date: str
    tone: str
    share_broken: str
    pages_read: Bar | None  # of those that the site is known to have
    fix_first: list[Brief]
    statuses: list[Bar]
    trend: list[Bar]


def overview_of(report: Report) -> Overview:
    summary = report.summary
    return Overview(
        site=summary.folder
        or summary.start.removeprefix("https://").removeprefix("http://").removesuffix("/"),
        date=f"{summary.date[:16].replace('T', ' ')} UTC",
        tone=_tone(report),
        share_broken=_share_broken(report),
        pages_read=_pages_read(report),
        fix_first=[brief_of(report, row) for row in _most_urgent(report)],
        statuses=_status_bars(report),
        trend=_trend_bars(report),
    )


def _tone(report: Report) -> str:
    """The headline's colour. Green needs a complete scan with nothing unchecked or uncertain."""
    if report.broken:
        return "bad"
    left_open = report.not_checked_counts or report.summary.notes or report.counts[Listing.CHECK_BY_HAND]
    return "good" if report.summary.complete and not left_open else "doubt"


def _share_broken(report: Report) -> str:
    percent = report.summary.stats["broken_percent"]
    return "Under 0.01%" if report.broken and percent < 0.01 else f"{percent:g}%"


def _pages_read(report: Report) -> Bar | None:
    read, known = report.summary.stats["pages_read"], report.summary.stats["pages_known"]
    return (
        Bar(f"{read / known:.0%} of the pages were read", read, _percent(read, known), "doubt")
        if known
        else None
    )


def _most_urgent(report: Report) -> list[Row]:
    """The most certain failures, and of those the ones on most pages."""
    return heapq.nsmallest(
        FIX_FIRST,
        _candidates(report),
        key=lambda row: (_CERTAINTY_ORDER.get(row.certainty or "", 2), -row.page_count),
    )


def _candidates(report: Report) -> Iterator[Row]:
    for listing in BROKEN_LISTS:
        confirmed = 0
        for row in report.rows(listing):
            if row.baseline is None:
                yield row
                confirmed += row.certainty == "confirmed"
            if confirmed == FIX_FIRST:  # rows come most pages first, so no later one can beat these
                break


def _status_bars(report: Report) -> list[Bar]:
    counts = Counter(dict(sorted(report.summary.stats["statuses"].items()))).most_common()
    if len(counts) > _STATUS_BARS:
        counts[_STATUS_BARS - 1 :] = [("other", sum(count for _, count in counts[_STATUS_BARS - 1 :]))]
    most = max((count for _, count in counts), default=0)
    return [
        Bar(_status_name(status), count, _percent(count, most), _status_tone(status))
        for status, count in counts
    ]


def _status_name(status: str) -> str:
    try:
        return f"{HTTPStatus(int(status)).phrase} ({status})"
    except ValueError:
        return {"none": "No answer", "other": "Others"}.get(status, f"Status {status}")


def _status_tone(status: str) -> str:
    return "doubt" if status in _ACCESS_DENIED else _STATUS_TONES.get(status[0], "plain")


def _trend_bars(report: Report) -> list[Bar]:
    scans = report.summary.trend[-_TREND_BARS:]
    if len(scans) < 2:
        return []
    if any(scan["broken"] >= 1000 for scan in scans):  # long numbers need wider bars
        scans = scans[-_TREND_BARS // 2 :]
    most = max(scan["broken"] for scan in scans)
    return [
        Bar(
            scan["date"][:10],
            scan["broken"],
            _percent(scan["broken"], most),
            "bad" if scan["complete"] else "doubt",
        )
        for scan in scans
    ]


def _percent(part: int, whole: int) -> float:
    return max(round(100 * part / whole, 1), _THINNEST_BAR) if part else 0
