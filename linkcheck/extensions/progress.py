"""Reads a running scan's progress from Scrapy's stats, for the terminal and for the service."""

from dataclasses import dataclass, fields

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.statscollectors import StatsCollector


@dataclass
class LiveProgress:
    """Each field is the stat `linkcheck/FIELD`. The report has the exact figures."""

    pages: int = 0
    checked: int = 0
    broken: int = 0
    queued: int = 0
    left: int = 0  # of those queued, as many as the limits allow
    is_reporting: bool = False


class ProgressReader:
    """May be read from any thread, and before the crawl has begun."""

    def __init__(self) -> None:
        self._stats: StatsCollector | None = None

    def attach(self, crawler: Crawler) -> None:
        self._crawler = crawler
        crawler.signals.connect(self._opened, signals.spider_opened)

    def _opened(self) -> None:
        self._stats = self._crawler.stats

    def read(self) -> LiveProgress:
        if (stats := self._stats) is None:
            return LiveProgress()
        return LiveProgress(
            *(stats.get_value(f"linkcheck/{each.name}", each.default) for each in fields(LiveProgress))
        )
