"""Writes the report files, and commits the report to the store."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Self, TextIO

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from linkcheck.formats.files import RULE_FILES, WRITERS
from linkcheck.formats.out_folder import OutFolder
from linkcheck.formats.redirect_rules import has_moves
from linkcheck.formats.view import Report
from linkcheck.report.build import ReportBuilder
from linkcheck.scan import Scan
from linkcheck.store.database import cannot_write


class ReportFiles:
    """It is the first pipeline, and writes at the first row, so that no slow one can hold the report up."""

    def __init__(self, crawler: Crawler) -> None:
        self._scan = Scan.of(crawler)
        self._has_tried = self._has_failed = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        self.write_once()
        if self._has_failed:
            raise DropItem("there is no feed without a report", log_level="DEBUG")
        return item

    def write_once(self) -> None:
        scan = self._scan
        if self._has_tried or not (scan.report and scan.report_builder):
            return
        self._has_tried = True
        try:
            self._publish(scan.report, scan.report_builder)
        except Exception as error:
            self._has_failed = True
            scan.fail(error)

    def _publish(self, report: Report, builder: ReportBuilder) -> None:
        try:
            report.remarks.extend(self._write_files(report, builder))
        except OSError as error:
            folder = Path(error.filename).parent if error.filename else self._scan.options.out
            raise cannot_write(folder, error) from None
        if self._scan.front.on_report:
            self._scan.front.on_report(report)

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
