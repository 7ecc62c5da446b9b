"""The spider: opens the start page, then checks whatever the frontier holds."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from typing import Never

from scrapy import Spider
from scrapy.exceptions import CloseSpider

from linkcheck.core.facts import Address, Skip
from linkcheck.crawl.dispatcher import Dispatcher
from linkcheck.crawl.reading import read
from linkcheck.crawl.second_look import queue_doubts
from linkcheck.crawl.start import open_start
from linkcheck.items import Checked, Skipped
from linkcheck.options import Options
from linkcheck.scan import Scan
from linkcheck.transport.fetch import send
from linkcheck.transport.messages import Check, RefusedError


class SiteSpider(Spider):
    """Requests go to the engine's downloader, and items to its pipelines, without Scrapy's scheduler.

    The frontier in the store is the scheduler: it survives a crash, and one slow host cannot fill it.
    """

    name = "site"

    def __init__(
        self, options: Mapping[str, object] | None = None, /, _job: str | None = None, **named: object
    ) -> None:
        """Takes the options as a mapping or by name. `_job` comes from Scrapyd. Raises ScanError."""
        super().__init__(_job=_job)
        self.scan = Scan(Options.parse({**(options or {}), **named}))
        self._dispatcher = Dispatcher(self.scan, self._visit)

    async def start(self) -> AsyncIterator[Never]:
        try:
            await self._crawl()
        except Exception as error:
            self.scan.fail(error)
            raise CloseSpider("failed", error=True) from None
        return
        yield

    async def _crawl(self) -> None:
        scan = self.scan
        if scan.failure:  # a component has found a fault as it opened
            raise scan.failure
        deadline = scan.options.deadline
        time_is_up = deadline and asyncio.get_running_loop().time() + deadline
        for item in await open_start(self.crawler):
            await self._process(item)
        scan.started = True
        try:
            async with asyncio.timeout_at(time_is_up):
                while not (scan.frontier.is_empty() or self._dispatcher.halted):
                    await self._dispatcher.run()
                    queue_doubts(scan)
        except TimeoutError:
            scan.stopped_by = "deadline"
        else:
            scan.stopped_by = None

    async def _visit(self, address: Address) -> None:
        reading = self.scan.frontier.reading(address.url, address.needs, address.depth)
        try:
            reply = await send(self.crawler, Check(address.url, address.needs, reading, address))
        except RefusedError as refusal:
            self._dispatcher.halted |= refusal.why is Skip.MAX_REQUESTS
            await self._process(Skipped(address, refusal.why))
        else:
            await self._process(await read(address, reply))

    async def _process(self, item: Checked | Skipped) -> None:
        await self.crawler.engine.scraper.itemproc.process_item_async(item)

    def closed(self, reason: str) -> None:
        self.scan.store.close()
