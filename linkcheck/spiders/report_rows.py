"""Builds the report when the crawl is over, and gives its rows as items."""

from collections.abc import Iterator
from typing import Any

from scrapy.statscollectors import StatsCollector

from linkcheck.formats.view import counted
from linkcheck.items import Row
from linkcheck.report.build import ReportBuilder
from linkcheck.scan import Scan
from linkcheck.verdicts.table import FOUR_LISTS


def build_report(scan: Scan, stats: StatsCollector) -> None:
    stats.set_value("linkcheck/is_reporting", True)
    scan.save()
    notes = scan.notes()
    if cached := stats.get_value("httpcache/hit"):
        notes.append(f"{counted(cached, 'response')} came from Scrapy's HTTP cache, and may be out of date.")
    builder = ReportBuilder(
        scan.store, scan.scope, scan.options, scan.network.folder, scan.baseline, scan.front.spelling
    )
    scan.report, scan.report_builder = builder.build(scan.stopped_by, notes), builder


def rows_as_items(scan: Scan) -> Iterator[dict[str, Any]]:
    report, builder = scan.report, scan.report_builder
    assert report and builder
    for listing in FOUR_LISTS:
        yield from (_item(listing.value, row) for row in report.rows(listing))
    if scan.options.feed == "all":
        yield from (_item(None, row) for row in builder.rows_without_fault())
    if not report.summary.complete:
        yield _item(None, Row(url=report.summary.start, reason="incomplete", message=report.summary.notes[0]))


def _item(listing: str | None, row: Row) -> dict[str, Any]:
    return {"list": listing, **vars(row)}
