"""Runs the spider in this process, for a scan or for a ranking's sites. A process can do that once."""

import asyncio
import gc
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from scrapy.crawler import AsyncCrawlerProcess, Crawler, CrawlerProcessBase
from scrapy.settings import Settings

from linkcheck import settings as project_settings
from linkcheck.core.advice import (
    RESUME,
)
from linkcheck.core.errors import ScanError, StartError, as_scan_error
from linkcheck.extensions.signals import FastSignalsCrawler
from linkcheck.options import Options
from linkcheck.ranking.records import Attempt, RankingJob, without_private_ips
from linkcheck.ranking.spider import SampleSpider
from linkcheck.scan import Front, Scan
from linkcheck.spiders import scrapy_settings
from linkcheck.spiders.addon import users_modules
from linkcheck.transport.descriptors import affordable_connections

RANKING_JOBS_AT_ONCE = 128
_CONNECTIONS_PER_JOB = 3  # its two, and one that stands for its store


def new_process(debug: bool = False) -> CrawlerProcessBase:
    """Makes a crawler process with the project's settings, with no need of scrapy.cfg."""
    affordable_connections(1)  # the event loop needs some too
    settings = Settings()
    settings.setmodule(project_settings, "project")
    if debug:
        settings.set("LOG_LEVEL", "DEBUG", "cmdline")
    return AsyncCrawlerProcess(settings)


def run_scan(
    process: CrawlerProcessBase,
    front: Front,
    prepare: Callable[[Crawler], None] = lambda _: None,
    spider: str = "site",
    arguments: Mapping[str, object] | None = None,
) -> None:
    """Runs one scan. `arguments` are the spider's, if the front has no options. Raises ScanError."""
    if not isinstance(process, AsyncCrawlerProcess):
        is_forced = process.settings.getbool("FORCE_CRAWLER_PROCESS")
        raise scrapy_settings.refusal("FORCE_CRAWLER_PROCESS" if is_forced else "TWISTED_REACTOR")
    crawler = FastSignalsCrawler(process.spider_loader.load(spider), process.settings)
    prepare(crawler)
    crawl = process.crawl(crawler, _front=replace(front, shows_outcome=True), **arguments or {})
    _start(process)

    if not crawl.done() or crawl.cancelled():
        if hasattr(crawler.spider, "scan") and Scan.of(crawler).store.scan.progress.reported:
            raise ScanError("The report is written, but the scan was stopped before its feeds were complete.")
        raise ScanError("The scan was stopped before it could write its report: go on with ", RESUME, ".")
    if error := crawl.exception():
        raise as_scan_error(error, users_modules(crawler), while_loading=True)
    if failure := Scan.of(crawler).failure:
        raise failure


def run_ranking_jobs(
    process: CrawlerProcessBase,
    work: Iterable[tuple[Options, RankingJob]],
    prepare: Callable[[Crawler], None] = lambda _: None,
) -> None:
    """Runs a spider for each job, side by side. `on_end` is not called after Ctrl-C."""
    waiting, errors = deque(work), list[Exception]()
    at_once = (
        affordable_connections(_CONNECTIONS_PER_JOB * RANKING_JOBS_AT_ONCE).active // _CONNECTIONS_PER_JOB
    )

    def begin_the_next() -> None:
        if waiting:
            options, job = waiting.popleft()
            crawler, folder = process.create_crawler(SampleSpider), TemporaryDirectory(prefix="linkcheck-")
            prepare(crawler)
            front = Front(replace(options, out=Path(folder.name)), shows_outcome=True)
            crawl = process.crawl(crawler, ranking_job=job, _front=front)
            assert isinstance(crawl, asyncio.Task)
            crawl.add_done_callback(lambda _: folder.cleanup())
            crawl.add_done_callback(partial(ended, crawler, job))

    def ended(crawler: Crawler, job: RankingJob, crawl: asyncio.Task[None]) -> None:
        if crawl.cancelled() or (not crawl.exception() and Scan.of(crawler).was_interrupted):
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
    """Describes a failure without the advice, which is for the site's owner."""
    if isinstance(failure, StartError):
        return without_private_ips(f"It could not be measured: {failure.cause}.")
    return str(as_scan_error(failure))


def _start(process: CrawlerProcessBase) -> None:
    # A scan makes many small objects and few cycles, so collecting less often saves time.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    process.start()
