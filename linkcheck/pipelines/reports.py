"""When the crawl ends, for whatever reason: the findings, the report files and the feeds."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Self, TextIO

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from linkcheck.core.errors import ScanError
from linkcheck.formats.files import RULE_FILES, WRITERS, write_files
from linkcheck.formats.moves import has_moves
from linkcheck.formats.redirect_file import is_someone_elses
from linkcheck.pipelines.feeds import Feeds
from linkcheck.report.build import ReportBuilder
from linkcheck.scan import Scan
from linkcheck.store.database import cannot_write


class Reports:
    def __init__(self, crawler: Crawler) -> None:
        self._scan = Scan.of(crawler)
        if self._scan.errand:
            raise NotConfigured
        self._feeds = Feeds(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def close_spider(self) -> None:
        scan = self._scan
        if not scan.started:
            scan.fail(ScanError("The scan was stopped before it had read the start page: run it again."))
        if scan.failure:
            return
        try:
            await self._publish()
        except Exception as error:  # Scrapy would log it, and exit with success
            scan.fail(error)

    async def _publish(self) -> None:
        scan = self._scan
        scan.tally.is_reporting = True
        scan.save()
        builder = ReportBuilder(scan.store, scan.scope, scan.options, scan.network.folder, scan.baseline)
        report = builder.build(scan.stopped_by, scan.notes())
        options = scan.options
        files = {options.out / f"report.{form}": form for form in ("csv", "html", "json")}
        rule_files = _rule_files(options.out)
        if has_moves(report):
            files |= rule_files
        files |= {
            path: form for form, path in (("junit", options.junit), ("markdown", options.markdown)) if path
        }
        writers: dict[Path, Callable[[TextIO], None]] = {
            path: partial(WRITERS[form], report) for path, form in files.items()
        }
        if scan.baseline and options.update_baseline:
            writers[scan.baseline.path] = partial(scan.baseline.write, builder.is_fixed)
        try:
            write_files(writers, self._commit, stale=rule_files.keys() - writers.keys())
        except OSError as error:
            raise cannot_write(
                Path(error.filename).parent if error.filename else options.out, error
            ) from None
        await self._feeds.export(report, builder.rows_without_fault())
        if scan.on_report:
            scan.on_report(report)

    def _commit(self) -> None:
        self._scan.store.scan.progress.reported = True
        self._scan.store.prune(self._scan.options.keep)
        self._scan.save()


def _rule_files(out: Path) -> dict[Path, str]:
    """Those that a scan may replace or remove, and their formats."""
    return {out / name: form for name, form in RULE_FILES.items() if not is_someone_elses(out / name)}
