"""Runs the spider to its end in this process, which a process can do once."""

import asyncio
import gc
from collections.abc import Callable

from scrapy.crawler import AsyncCrawlerProcess, Crawler, CrawlerProcessBase
from scrapy.settings import Settings

from linkcheck import settings as project_settings
from linkcheck.core.errors import ScanError, as_scan_error
from linkcheck.formats.view import Report
from linkcheck.items import Tally
from linkcheck.options import Options
from linkcheck.scan import Scan


def new_process(debug: bool = False) -> CrawlerProcessBase:
    """For a front other than Scrapy's own command, so with no need of scrapy.cfg."""
    settings = Settings()
    settings.setmodule(project_settings, "project")
    if debug:
        settings.set("LOG_LEVEL", "DEBUG", "cmdline")
    return AsyncCrawlerProcess(settings)


def run_scan(
    process: CrawlerProcessBase,
    options: Options,
    on_report: Callable[[Report], None],
    tally: Tally | None = None,
    job: str | None = None,
    prepare: Callable[[Crawler], None] = lambda _: None,
) -> None:
    """`on_report` is called while the report can be read. `tally` is kept current. Raises ScanError."""
    crawler = process.create_crawler("site")
    prepare(crawler)
    crawl = process.crawl(crawler, options, on_report, tally, _job=job)
    # A scan makes many small objects and few cycles, so collecting less often saves time.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    process.start()

    assert isinstance(crawl, asyncio.Task)
    if not crawl.done() or crawl.cancelled():
        raise ScanError("The scan was stopped before it could write its report: go on with resume=true.")
    if error := crawl.exception():
        raise as_scan_error(error)
    scan = Scan.of(crawler)
    if scan.failure or not scan.store.scan.progress.reported:
        raise scan.failure or ScanError("The scan ended without a report: check ITEM_PIPELINES.")
