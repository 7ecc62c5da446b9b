"""Runs the spider to its end in this process, which a process can do once."""

import asyncio
import gc
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from scrapy.crawler import AsyncCrawlerProcess, Crawler, CrawlerProcessBase
from scrapy.settings import Settings

from linkcheck import settings as project_settings
from linkcheck.core.errors import ScanError, StartError, as_scan_error
from linkcheck.crawl.sampling import without_private_address
from linkcheck.formats.view import Report
from linkcheck.items import Tally
from linkcheck.options import Options
from linkcheck.ranking.records import Attempt
from linkcheck.scan import Scan
from linkcheck.transport.descriptors import affordable_connections

ATTEMPTS_AT_ONCE = 128
_DESCRIPTORS_AN_ATTEMPT = 8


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
    _start(process)

    assert isinstance(crawl, asyncio.Task)
    if not crawl.done() or crawl.cancelled():
        raise ScanError("The scan was stopped before it could write its report: go on with resume=true.")
    if error := crawl.exception():
        raise as_scan_error(error)
    scan = Scan.of(crawler)
    if scan.failure or not scan.store.scan.progress.reported:
        raise scan.failure or ScanError("The scan ended without a report: check ITEM_PIPELINES.")


def run_attempts(
    process: CrawlerProcessBase,
    work: Iterable[tuple[Options, Attempt, Callable[[Attempt], None]]],
    prepare: Callable[[Crawler], None] = lambda _: None,
) -> None:
    """A spider for each, side by side. Its callback gets the attempt, unless Ctrl-C has ended that."""
    waiting, errors = deque(work), list[BaseException]()
    affordable_connections(_DESCRIPTORS_AN_ATTEMPT * ATTEMPTS_AT_ONCE)

    def begin_the_next() -> None:
        if waiting:
            options, attempt, on_end = waiting.popleft()
            crawler, folder = process.create_crawler("site"), TemporaryDirectory(prefix="linkcheck-")
            prepare(crawler)
            crawl = process.crawl(crawler, replace(options, out=Path(folder.name)), None, None, attempt)
            assert isinstance(crawl, asyncio.Task)
            crawl.add_done_callback(partial(ended, crawler, folder, attempt, on_end))

    def ended(
        crawler: Crawler,
        folder: TemporaryDirectory[str],
        attempt: Attempt,
        on_end: Callable[[Attempt], None],
        crawl: asyncio.Task[None],
    ) -> None:
        folder.cleanup()
        if crawl.cancelled() or (crawler.spider and Scan.of(crawler).was_interrupted):
            waiting.clear()
            return
        try:
            failure = crawl.exception() or Scan.of(crawler).failure
            on_end(Attempt(error=_in_public_words(failure)) if failure else attempt)
            begin_the_next()
        except Exception as error:  # the event loop would only log it
            errors.append(error)

    for _ in range(ATTEMPTS_AT_ONCE):
        begin_the_next()
    _start(process)
    if errors:
        raise errors[0]


def _in_public_words(failure: BaseException) -> str:
    """Without the way out, which is for a site's owner."""
    if isinstance(failure, StartError):
        return without_private_address(f"Its home page could not be read: {failure.cause}.")
    return str(as_scan_error(failure))


def _start(process: CrawlerProcessBase) -> None:
    # A scan makes many small objects and few cycles, so collecting less often saves time.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    process.start()
