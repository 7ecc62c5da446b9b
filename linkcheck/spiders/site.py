"""The spider: opens the start page, follows what it links to, and ends with the report's rows."""

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Iterator
from functools import cached_property
from typing import Any, Self, cast
from uuid import uuid4

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, DontCloseSpider
from scrapy.http import HtmlResponse, Response
from twisted.python.failure import Failure

from linkcheck.core.errors import ScanError
from linkcheck.core.facts import Need, Skip
from linkcheck.core.urls import hide_password
from linkcheck.report import coverage
from linkcheck.scan import Front, Scan
from linkcheck.scheduler.recorder import Checked
from linkcheck.scheduler.scheduler import FrontierScheduler
from linkcheck.spiders import scrapy_settings
from linkcheck.spiders.checker import Checker
from linkcheck.spiders.mail_check import check_mail_domains
from linkcheck.spiders.report_rows import build_report, rows_as_items
from linkcheck.spiders.sitemaps import find_sitemaps
from linkcheck.spiders.start_page import StartPage
from linkcheck.suggestions.archive_lookup import ask_the_archive
from linkcheck.suggestions.candidates import queue_candidates
from linkcheck.suggestions.suggester import Suggester
from linkcheck.transport.request_state import RequestState, state_of
from linkcheck.verdicts.follow_ups import queue_follow_ups, queue_former_referrers
from linkcheck.verdicts.judge import Judge

logger = logging.getLogger("linkcheck")


class SiteSpider(Spider):
    """Checks one site. docs/options.md has its arguments, and docs/extending.md is for subclasses."""

    name = "site"
    scan: Scan  # the OpenScan add-on sets it

    def __init__(self, /, _front: Front | None = None, _job: str | None = None, **arguments: Any) -> None:
        super().__init__(_job=_job)  # from Scrapyd, for the names of feeds
        self.is_a_scrapyd_job = _job is not None
        self.front = _front or Front()
        self.arguments = arguments
        self._phases = self.phases()
        self._phases_are_over = False
        self._is_phase_request_out = False

    @classmethod
    def from_crawler(cls, crawler: Crawler, /, *args: Any, **kwargs: Any) -> Self:  # type: ignore[override]
        spider = super().from_crawler(crawler, *args, **kwargs)
        if not crawler.settings.frozen:  # as in `scrapy shell`, which makes no scan
            scrapy_settings.install(crawler.settings)
            crawler.signals.connect(spider._on_idle, signals.spider_idle)
            crawler.signals.connect(spider._on_close, signals.spider_closed)  # `closed` is for subclasses
        return spider

    @cached_property
    def _checker(self) -> Checker:
        return Checker(self.crawler, self.before_recording)

    @classmethod
    def handles_request(cls, request: Request) -> bool:
        """Or `scrapy fetch` would choose this spider, by its name, for any address under `.site`."""
        return False

    # Requests and callbacks

    async def start(self) -> AsyncIterator[Any]:
        try:
            self._start_page = StartPage(self.crawler, self._checker)
            first = self._start_page.first_request()
        except Exception as error:
            self.scan.fail(error)
        if not self.scan.failure:
            yield self.request_for(first)

    def request_for(self, state: RequestState) -> Request:
        return state.to_request(callback=self.parse, errback=self.parse_failure)

    def is_standard_request(self, request: Request) -> bool:
        """Whether it is as `request_for` made it, so that the scheduler need not keep it."""
        state = state_of(request)
        assert state
        has_additions = (
            request.headers or request.cookies or request.body or request.cb_kwargs or request.flags
        )
        is_changed = has_additions or request.url != state.url or type(request) is not Request
        has_our_callbacks = request.callback == self.parse and request.errback == self.parse_failure
        return has_our_callbacks and not is_changed and request.meta == state.standard_meta()

    async def parse(self, response: Response, **_: Any) -> AsyncIterator[Any]:
        """Records a response, whatever its status, and yields a request for each new address in it."""
        assert response.request
        for request in await self._process(response.request, response):
            yield request

    async def parse_failure(self, failure: Failure) -> AsyncIterator[Any]:
        """Records a request that failed or was skipped."""
        assert failure.value
        for request in await self._process(cast(Any, failure).request, failure.value):
            yield request

    def find_more_links(self, response: HtmlResponse) -> Iterable[str]:
        """For subclasses: more links of one of the site's pages, to be checked like those in `<a href>`."""
        return ()

    def before_recording(self, checked: Checked) -> None:
        """Called with each result, before it is stored and its links are followed."""

    async def _process(self, request: Request, outcome: Response | BaseException) -> Iterator[Request]:
        state = state_of(request)
        try:
            with self.scan.cancellation:
                if state is None or state.is_foreign:
                    raise _needs_a_callback(request)
                more_links = self._more_links(state, outcome)
                if self.scan.started:
                    await self._checker.process(request, state, outcome, more_links)
                elif redirect := await self._start_page.process(request, state, outcome, more_links):
                    return iter([self.request_for(redirect)])
                else:
                    await self._run_until_there_is_work()
        except Exception as error:
            self.scan.fail(error)
        return self._new_requests(state)

    def _more_links(self, state: RequestState, outcome: Response | BaseException) -> Iterable[str]:
        is_a_page = isinstance(outcome, HtmlResponse) and outcome.body and 200 <= outcome.status < 300
        return (
            self.find_more_links(cast(HtmlResponse, outcome))
            if is_a_page and state.reading & Need.PAGE
            else ()
        )

    def _new_requests(self, finished: RequestState | None = None) -> Iterator[Request]:
        try:
            for url in self.scan.frontier.new_urls():
                yield self.request_for(RequestState(url, is_new=True))
        finally:
            if finished and finished.visit:
                # Scrapy schedules these requests in its next step. No deeper page may start before that.
                asyncio.get_running_loop().call_soon(self._scheduler.end_visit, finished.visit)

    @property
    def _scheduler(self) -> FrontierScheduler:
        return cast(FrontierScheduler, self.crawler.engine.scheduler)

    # Phases

    async def phases(self) -> AsyncGenerator[None]:
        """What follows the start page. Each `yield` waits until all requests have been answered."""
        scan = self.scan
        if scan.options.sitemap and (robots_txt := await find_sitemaps(self.crawler)):
            self._checker.record(robots_txt)
        for _ in self.check_all():
            yield
        await check_mail_domains(scan)
        scan.stopped_by = Skip.MAX_REQUESTS if scan.frontier.is_halted else None
        if not scan.has_checked_all:
            return
        # Whatever ends the rest early costs suggestions, and leaves the scan complete.
        queue_former_referrers(scan)
        yield
        judge = Judge(scan.store, scan.scope, coverage.is_offline(scan.store, scan.scope))
        suggester = Suggester(scan.store, scan.scope, scan.options, judge, scan.network.folder)
        for _ in queue_candidates(scan, judge, suggester.moves):
            yield
        await check_mail_domains(scan)  # those that slips were meant as
        if scan.options.archive:
            await ask_the_archive(self.crawler, judge, suggester)

    def check_all(self) -> Iterator[None]:
        """Yields until the frontier is empty, and every verdict has the requests that it rests on."""
        asked: set[tuple[str, int]] = set()
        yield
        while not self.scan.frontier.is_halted and queue_follow_ups(self.scan, asked):
            yield

    def _on_idle(self) -> None:
        if self._is_phase_request_out:
            self.scan.fail(
                ScanError("A component has dropped the scan's request for 'data:,': let it through.")
            )
        if not self.scan.started:
            self.scan.fail(
                ScanError(
                    "The start page never reached SiteSpider.parse: a component has dropped its request, "
                    "or a subclass's parse does not go through super().parse."
                )
            )
        if self.scan.failure:
            raise CloseSpider("failed", error=True)
        if not self._phases_are_over:
            self._scheduler.give_up_on_lost_requests()
            # Only a callback can yield, and a data: request reaches one without the network.
            meta = {"download_slot": f"phase {uuid4()}", "dont_cache": True}  # a new slot has no delay
            request = Request(
                "data:,", self._next_phase, errback=self._next_phase, meta=meta, dont_filter=True
            )
            self._is_phase_request_out = True
            self.crawler.engine.crawl(request)
            raise DontCloseSpider

    async def _next_phase(self, _: Response | Failure) -> AsyncIterator[Any]:
        self._is_phase_request_out = False
        try:
            with self.scan.cancellation:
                self._phases_are_over = not (
                    self.scan.frontier.has_work or await self._run_until_there_is_work()
                )
        except Exception as error:
            self.scan.fail(error)
        for output in self.report_rows() if self._phases_are_over else self._new_requests():
            yield output

    async def _run_until_there_is_work(self) -> bool:
        """False if the phases are over."""
        async for _ in self._phases:
            if self.scan.frontier.has_work:
                return True
        return False

    # The end

    def report_rows(self) -> Iterator[dict[str, Any]]:
        """Builds the report and gives its rows. It does so once, however the crawl has ended."""
        scan = self.scan
        if scan.report or scan.failure or not scan.started:
            return
        try:
            build_report(scan, self.crawler.stats)
            yield from rows_as_items(scan) if self.front.wants_items else ()
        except Exception as error:
            scan.fail(error)

    async def _on_close(self, reason: str) -> None:
        scan = self.scan
        if not scan.started:
            scan.fail(ScanError("The scan was stopped before it had read the start page: run it again."))
        await self._phases.aclose()
        if "_checker" in vars(self):
            self._checker.close()
        scan.was_interrupted, scan.is_closed = reason == "shutdown", True
        scan.store.close()
        if self.front.shows_outcome:
            return
        if scan.failure:
            logger.error(scan.failure)
        elif scan.report and not scan.report.summary.complete:
            logger.warning(scan.report.summary.notes[0])


def _needs_a_callback(request: Request) -> ScanError:
    return ScanError(
        f"The request for {hide_password(request.url)} is not the scan's, and has no callback of its own: "
        "give it one, keep the meta of the request that it replaces, or use find_more_links."
    )
