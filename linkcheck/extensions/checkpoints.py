"""Twice a second, commits the store, so that a killed scan loses almost nothing, and counts the queue."""

import asyncio
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from linkcheck.scan import Scan

SAVE_SECONDS = 0.5


class Checkpoints:
    def __init__(self, crawler: Crawler) -> None:
        self._scan = Scan.of(crawler)
        self._stats = crawler.stats
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._note_queue, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _opened(self) -> None:
        self._note_queue()
        asyncio.get_running_loop().call_later(SAVE_SECONDS, self._save)

    def _save(self) -> None:
        scan = self._scan
        if scan.is_closed or scan.report:
            return
        try:
            if scan.is_crawling:
                scan.save()
        except Exception as error:
            scan.fail(error)
        self._opened()

    def _note_queue(self) -> None:
        queued = left = self._scan.store.queue.length
        if most := self._scan.options.max_requests:
            left = min(left, most - self._scan.network.requests_sent % most)
        self._stats.set_value("linkcheck/queued", queued)
        self._stats.set_value("linkcheck/left", left)
