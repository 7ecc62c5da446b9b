"""Starts the parser process early, so that it loads while Scrapy builds its engine."""

from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from linkcheck.extract.parser_pool import ParserPool


class EarlyParser:
    def __init__(self, crawler: Crawler) -> None:
        self._pool = ParserPool.shared()
        crawler.signals.connect(self._closed, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _closed(self) -> None:
        self._pool.close()
