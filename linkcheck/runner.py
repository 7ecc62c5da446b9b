"""Runs the spider in this process, for a scan or for a ranking's sites. A process can do that once."""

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
from linkcheck.formats.view import Report
from linkcheck.items import LiveProgress
from linkcheck.options import Options
from linkcheck.ranking.records import Attempt, RankingJob, for_the_public
from linkcheck.scan import Scan
from linkcheck.transport.descriptors import affordable_connections

RANKING_JOBS_AT_ONCE = 128
_CONNECTIONS_PER_JOB = 3  # its two, and one that stands for its store


def new_process(debug: bool = False) -> CrawlerProcessBase:
    """For a front other than Scrapy's own command, so with no need of scrapy.cfg."""
    affordable_connections(1)  # the event loop needs some too
    settings = Settings()
    settings.setmodule(project_settings, "project")
    if debug:
        settings.set("LOG_LEVEL", "DEBUG", "cmdline")
    return AsyncCrawlerProcess(settings)


def run_scan(
    process: CrawlerProcessBase,
    options: Options,
    on_report: Callable[[Report], None],
    progress: LiveProgress | None = None,
    job: str | None = None,
    prepare: Callable[[Crawler], None] = lambda _: None,
) -> None:
    """`on_report` is called while the report can be read. `tally` is kept current. Raises ScanError."""
    crawler = process.create_crawler("site")
    prepare(crawler)
    crawl = process.crawl(crawler, options, on_report, progress, _job=job)
    _start(process)

    assert isinstance(crawl, asyncio.Task)
    if not crawl.done() or crawl.cancelled():
        raise ScanError("The scan was stopped before it could write its report: go on with resume=true.")
    if error := crawl.exception():
        raise as_scan_error(error)
    scan = Scan.of(crawler)
    if scan.failure or not scan.store.scan.progress.reported:
        raise scan.failure or ScanError("The scan ended without a report: check ITEM_PIPELINES.")


def run_ranking_jobs(
    process: CrawlerProcessBase,
    work: Iterable[tuple[Options, RankingJob]],
    prepare: Callable[[Crawler], None] = lambda _: None,
) -> None:
    """A spider for each, side by side. `on_end` is not called for one that Ctrl-C has ended."""
    waiting, errors = deque(work), list[Exception]()
    at_once = (
        affordable_connections(_CONNECTIONS_PER_JOB * RANKING_JOBS_AT_ONCE).active // _CONNECTIONS_PER_JOB
    )

    def begin_the_next() -> None:
        if waiting:
            options, job = waiting.popleft()
            crawler, folder = process.create_crawler("site"), TemporaryDirectory(prefix="linkcheck-")
            prepare(crawler)
            crawl = process.crawl(crawler, replace(options, out=Path(folder.name)), None, None, job)
            assert isinstance(crawl, asyncio.Task)
            crawl.add_done_callback(lambda _: folder.cleanup())
            crawl.add_done_callback(partial(ended, crawler, job))

    def ended(crawler: Crawler, job: RankingJob, crawl: asyncio.Task[None]) -> None:
        if crawl.cancelled() or (crawler.spider and Scan.of(crawler).was_interrupted):
            waiting.clear()
            return
        failure = crawl.exception() or Scan.of(crawler).failure
        try:
            job.on_end(Attempt(error=_in_public_words(failure)) if failure else job.attempt)
        except Exception as error:  # the event loop would only log it
            errors.append(error)
        begin_the_next()

    for _ in range(at_once):
        begin_the_next()
    _start(process)
    if errors:
        raise errors[0]


def _in_public_words(failure: BaseException) -> str:
    """Without the way out, which is for a site's owner."""
    if isinstance(failure, StartError):
        return for_the_public(f"It could not be measured: {failure.cause}.")
    return str(as_scan_error(failure))


def _start(process: CrawlerProcessBase) -> None:
    # A scan makes many small objects and few cycles, so collecting less often saves time.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    process.start()
