"""Gets the rows to the pipelines and feeds when the spider was closed before it could yield them."""

from contextlib import suppress
from typing import Any

from scrapy.pipelines import ItemPipelineManager
from twisted.internet.defer import AlreadyCalledError


class RowsAfterEarlyClose(ItemPipelineManager):
    """After Ctrl-C or a CLOSESPIDER limit, Scrapy calls no more callbacks, but the pipelines are open."""

    async def close_spider_async(self) -> None:
        assert self.crawler
        spider: Any = self.crawler.spider
        for row in spider.report_rows():
            # The scraper handles the item in full, and then finds that it has already said that it is idle.
            with suppress(AlreadyCalledError):
                await self.crawler.engine.scraper.start_itemproc_async(row, response=None)
        try:
            await super().close_spider_async()
        except Exception as error:  # Scrapy would log it, and exit with success
            spider.scan.fail(error)
