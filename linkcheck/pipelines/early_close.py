"""Gets the rows to the pipelines and feeds when the spider was closed before it could yield them."""

import asyncio
from contextlib import suppress
from itertools import islice
from typing import Any

from scrapy.pipelines import ItemPipelineManager
from twisted.internet.defer import AlreadyCalledError

from linkcheck.pipelines.report_files import ReportFiles


class RowsAfterEarlyClose(ItemPipelineManager):
    """After Ctrl-C or a CLOSESPIDER limit, Scrapy calls no more callbacks, but the pipelines are open."""

    async def close_spider_async(self) -> None:
        assert self.crawler
        spider: Any = self.crawler.spider
        rows, at_once = spider.report_rows(), max(self.crawler.settings.getint("CONCURRENT_ITEMS"), 1)
        while batch := list(islice(rows, at_once)):
            await asyncio.gather(*map(self._process, batch))
        if files := self.crawler.get_item_pipeline(ReportFiles):
            files.write_once()  # if there was no row
        try:
            await super().close_spider_async()
        except Exception as error:  # Scrapy would log it, and exit with success
            spider.scan.fail(error)

    async def _process(self, row: dict[str, Any]) -> None:
        assert self.crawler
        # The scraper handles the item in full, and then finds that it has already said that it is idle.
        with suppress(AlreadyCalledError):
            await self.crawler.engine.scraper.start_itemproc_async(row, response=None)
