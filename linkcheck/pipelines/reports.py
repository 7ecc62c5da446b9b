"""When the crawl ends, for whatever reason: the findings, the report files and the feeds."""

from time import monotonic
from typing import Self

from scrapy.crawler import Crawler

from linkcheck.core.errors import ScanError
from linkcheck.formats import terminal
from linkcheck.formats.files import write_files
from linkcheck.pipelines.feeds import Feeds
from linkcheck.report.build import ReportBuilder
from linkcheck.scan import Scan
from linkcheck.store.database import cannot_write


class Reports:
    def __init__(self, crawler: Crawler) -> None:
        self._scan = Scan.of(crawler)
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
        scan.save()
        builder = ReportBuilder(scan.store, scan.scope, scan.options)
        report = builder.build(scan.stopped_by, scan.notes())
        try:
            write_files(report, scan.options.out)
        except OSError as error:
            raise cannot_write(scan.options.out, error) from None
        scan.store.scan.progress.reported = True
        scan.store.prune(scan.options.keep)
        scan.save()
        await self._feeds.export(report, builder.rows_without_fault())
        scan.summary = report.summary
        scan.outcome = terminal.summarise(report, scan.options.out, monotonic() - scan.began)
