"""Scrapy's stats collector, without the cost of its check for a deprecated argument."""

from typing import Any

from scrapy.crawler import Crawler
from scrapy.statscollectors import MemoryStatsCollector


class FastStatsCollector(MemoryStatsCollector):
    """A request adds to ten counters, and that check would take 2% of a fast scan."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._values = self.get_stats()

    def set_stats(self, stats: dict[str, Any], spider: Any = None) -> None:
        super().set_stats(stats)
        self._values = self.get_stats()

    def inc_value(self, key: str, count: float = 1, start: float = 0, spider: Any = None) -> None:
        self._values[key] = self._values.get(key, start) + count
