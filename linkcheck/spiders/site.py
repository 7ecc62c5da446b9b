"""The spider: opens the start page, then checks whatever the frontier holds."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Any, Never, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider

from linkcheck.core.errors import StartError
from linkcheck.core.facts import FORBIDDEN, Address, Skip
from linkcheck.extract.parser_pool import ParserPool
from linkcheck.formats.view import Report
from linkcheck.items import Checked, LiveProgress, Skipped
from linkcheck.middlewares.recent_results import Cache
from linkcheck.options import Options
from linkcheck.ranking.records import RankingJob
from linkcheck.ranking.spider import Sampler
from linkcheck.report import coverage
from linkcheck.scan import Scan
from linkcheck.scheduler.resume import require_rest_to_be_over, restore_frontier, restore_limits
from linkcheck.scheduler.scheduler import Dispatcher
from linkcheck.soft404.prober import Soft404Prober
from linkcheck.spiders.reader import Reader
from linkcheck.spiders.sitemaps import find_sitemaps
from linkcheck.spiders.start_page import open_start, require_no_error_page, want_all_pages
from linkcheck.suggestions.archive_lookup import ask_the_archive
from linkcheck.suggestions.candidates import try_candidates, would_undo_a_verdict
from linkcheck.suggestions.suggester import Suggester
from linkcheck.transport.fetch import send
from linkcheck.transport.messages import Check, SkippedError
from linkcheck.verdicts.follow_ups import queue_doubts
from linkcheck.verdicts.judge import Judge


class SiteSpider(Spider):
    """Requests go to the engine's downloader, and items to its pipelines, without Scrapy's scheduler.

    The frontier in the store is the scheduler: it survives a crash, and one slow host cannot fill it.
    """

    name = "site"

    def __init__(
        self,
        options: Options | None = None,
        on_report: Callable[[Report], None] | None = None,
        progress: LiveProgress | None = None,
        job: RankingJob | None = None,
        /,
        _job: str | None = None,
        **named: object,
    ) -> None:
        """Takes the options whole or by name. `_job` comes from Scrapyd. Raises ScanError."""
        super().__init__(_job=_job)
        self.scan = Scan(options or Options.parse(named), on_report, progress, job)
        if self.scan.store.resumed:
            restore_limits(self.scan)
        self._parsers = ParserPool.shared()
        self._error_pages = Soft404Prober(self.scan, self._visit)
        self._reader = Reader(self.scan, self._parsers, self._error_pages)
        self._cache = Cache(self.scan)
        self._dispatcher = Dispatcher(self.scan, self._visit)
        self._sampler = job and Sampler(self.scan, job, self._dispatcher, self._empty_the_frontier)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        if spider.scan.options.render:
            from linkcheck.rendering.renderer import Renderer  # slow to import

            spider.scan.renderer = Renderer(crawler, spider.scan.scope, spider.scan.network)
        return spider

    async def start(self) -> AsyncIterator[Never]:
        scan = self.scan
        deadline = asyncio.timeout(scan.options.deadline)
        self.crawler.engine.pause()  # or it looks into its empty scheduler after every reply
        try:
            async with deadline:
                await self._open_the_site()
                await (self._sampler.measure(self.crawler) if self._sampler else self._check_the_site())
        except Exception as error:
            if not deadline.expired():
                scan.fail(error)
            elif not scan.started:
                scan.fail(StartError(scan.options.start.url, "the deadline came first", "raise it"))
            elif not scan.has_checked_all:
                scan.stopped_by = "deadline"
        self.crawler.engine.unpause()
        if scan.failure:
            raise CloseSpider("failed", error=True)
        return
        yield  # Scrapy requires a generator

    async def _open_the_site(self) -> None:
        scan = self.scan
        if scan.failure:  # a component has found a fault as it opened
            raise scan.failure
        if scan.store.resumed:
            require_rest_to_be_over(scan)
        for item in await open_start(self.crawler, self._reader):
            await self._process(item)
        start_page = scan.scope.start_page
        assert start_page
        scan.started = True
        if scan.store.resumed:
            restore_frontier(scan)
        scan.store.scan.progress.root = scan.scope.root or ""
        await self._error_pages.probe_the_root(start_page)
        require_no_error_page(scan, start_page)
        if scan.network.folder:
            want_all_pages(scan, scan.network.folder)
        scan.save()

    async def _check_the_site(self) -> None:
        scan = self.scan
        if scan.options.sitemap and (robots_txt := await find_sitemaps(self.crawler)):
            await self._process(robots_txt)
        await self._empty_the_frontier()
        scan.stopped_by = Skip.MAX_REQUESTS if self._dispatcher.halted else None
        if scan.has_checked_all:
            await self._look_for_repairs()

    async def _empty_the_frontier(self) -> None:
        doubts: set[tuple[str, int]] = set()
        await self._dispatcher.run()
        while not self._dispatcher.halted and queue_doubts(self.scan, doubts):
            await self._dispatcher.run()

    async def _look_for_repairs(self) -> None:
        """Whatever ends this early costs suggestions, and leaves the scan complete."""
        scan = self.scan
        judge = Judge(scan.store, scan.scope, coverage.is_offline(scan.store, scan.scope))
        suggestions = Suggester(scan.store, scan.scope, scan.options, judge, scan.network.folder)
        await try_candidates(scan, self._dispatcher, judge, suggestions.moves)
        if scan.options.archive:
            await ask_the_archive(self.crawler, judge, suggestions)

    async def _visit(self, address: Address) -> None:
        reading = self.scan.frontier.reading(address.url, address.needs, address.depth)
        await self._process(self._cache.result_for(address, reading) or await self._check(address, reading))

    async def _check(self, address: Address, reading: int) -> Checked | Skipped:
        try:
            reply = await send(self.crawler, Check(address.url, address.needs, reading, address))
            if self.scan.has_checked_all and would_undo_a_verdict(self.scan, address, reply.result):
                return Skipped(address, Skip.UNTRIED)
            return await self._reader.read(address, reply)
        except SkippedError as refusal:
            self._dispatcher.halted |= refusal.why is Skip.MAX_REQUESTS
            is_no_loss = self.scan.has_checked_all and refusal.why not in FORBIDDEN
            return Skipped(address, Skip.UNTRIED if is_no_loss else refusal.why)

    async def _process(self, item: Checked | Skipped) -> None:
        if self._sampler and isinstance(item, Checked):
            self._sampler.take_links(item)
        await self.crawler.engine.scraper.itemproc.process_item_async(item)

    def closed(self, reason: str) -> None:
        self.scan.was_interrupted = reason == "shutdown"
        self._parsers.close()
        self.scan.store.close()
