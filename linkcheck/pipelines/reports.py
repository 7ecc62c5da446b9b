"""When the crawl ends, for whatever reason: the findings, the report files and the feeds."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Self, TextIO

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from linkcheck.core.errors import ScanError
from linkcheck.formats.files import RULE_FILES, WRITERS
from linkcheck.formats.out_folder import OutFolder
from linkcheck.formats.redirect_rules import has_moves
from linkcheck.formats.view import Report
from linkcheck.pipelines.feeds import Feeds
from linkcheck.report.build import ReportBuilder
from linkcheck.scan import Scan
from linkcheck.store.database import cannot_write


class Reports:
    def __init__(self, crawler: Crawler) -> None:
        self._scan = Scan.of(crawler)
        if self._scan.job:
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
        scan.progress.is_reporting = True
        scan.save()
        builder = ReportBuilder(scan.store, scan.scope, scan.options, scan.network.folder, scan.baseline)
        report = builder.build(scan.stopped_by, scan.notes())
        try:
            report.remarks.extend(self._write_files(report, builder))
        except OSError as error:
            folder = Path(error.filename).parent if error.filename else scan.options.out
            raise cannot_write(folder, error) from None
        await self._feeds.export(report, builder.rows_without_fault())
        if scan.on_report:
            scan.on_report(report)

    def _write_files(self, report: Report, builder: ReportBuilder) -> list[str]:
        """Returns what to tell the user about them."""
        options, baseline = self._scan.options, self._scan.baseline
        out = OutFolder(options.out)
        forms = {f"report.{form}": form for form in ("csv", "html", "json")}
        # A server may be reading the user's rules under that name, so they are not even moved aside.
        rule_files = {name: form for name, form in RULE_FILES.items() if not out.is_the_users(name)}
        if has_moves(report):
            forms |= rule_files
            out.remarks += [
                f"{options.out / name} is not as linkcheck wrote it, and was left alone. "
                f"For the new rules: linkcheck report {options.out} --format {form}"
                for name, form in RULE_FILES.items()
                if name not in rule_files
            ]
        named: dict[Path, Callable[[TextIO], None]] = {
            path: partial(WRITERS[form], report)
            for form, path in (("junit", options.junit), ("markdown", options.markdown))
            if path
        }
        if baseline and options.update_baseline:
            named[baseline.path] = partial(baseline.write, builder.is_fixed)
        stale = rule_files.keys() - forms.keys() if report.summary.complete else ()
        out.write(
            {name: partial(WRITERS[form], report) for name, form in forms.items()}, named, self._commit, stale
        )
        return out.remarks

    def _commit(self) -> None:
        self._scan.store.scan.progress.reported = True
        self._scan.store.prune(self._scan.options.keep)
        self._scan.save()
