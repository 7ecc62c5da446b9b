"""Ends a scan at once on Ctrl-C, at its deadline, after an error, or when any component closes the spider."""

import asyncio
from typing import Any, Self

from scrapy import signals
from scrapy.core.engine import EngineState
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from linkcheck.core.errors import StartError
from linkcheck.scan import Scan

_POLL_SECONDS = 0.1  # Scrapy sends no signal when it begins to close


class Shutdown:
    """Scrapy would wait for every request in hand, and some wait a minute for their host."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._scan = Scan.of(crawler)
        self._watching: asyncio.Task[None] | None = None
        crawler.signals.connect(self._started, signals.engine_started)
        crawler.signals.connect(self._closed, signals.spider_closed)
        crawler.signals.connect(self._failed, signals.spider_error)
        crawler.signals.connect(self._failed, signals.item_error)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _started(self) -> None:
        self._watching = asyncio.create_task(self._watch())

    def _closed(self) -> None:
        if self._watching:
            self._watching.cancel()

    def _failed(self, failure: Failure, **_: Any) -> None:
        """Scrapy would only log it, and a scan with pages missing would pass for a clean one."""
        assert failure.value
        self._scan.fail(failure.value)

    async def _watch(self) -> None:
        scan, engine = self._scan, self._crawler.engine
        try:
            async with asyncio.timeout(scan.options.deadline):
                while engine.state in (EngineState.STARTING, EngineState.RUNNING) and not scan.failure:
                    await asyncio.sleep(_POLL_SECONDS)
        except TimeoutError:
            self._note_deadline()
        reason = "failed" if scan.failure else "deadline"  # unused if the spider is closing already
        self._closing = asyncio.create_task(
            engine.close_spider_async(reason=reason, mode="fast", error=bool(scan.failure))
        )
        await asyncio.sleep(0)  # from here on, Scrapy expects downloads to be cancelled
        scan.cancellation.cancel_all()

    def _note_deadline(self) -> None:
        scan = self._scan
        if not scan.started:
            scan.fail(StartError(scan.options.start.url, "the deadline came first", "raise it"))
        elif not (scan.has_checked_all or scan.report):
            scan.stopped_by = "deadline"
