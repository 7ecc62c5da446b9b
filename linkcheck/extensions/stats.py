"""Scrapy's stats collector, without the cost of its check for a deprecated argument."""

from scrapy.crawler import Crawler
from scrapy.statscollectors import MemoryStatsCollector


class FastStatsCollector(MemoryStatsCollector):
    """A request adds to ten counters, and that check would take 2% of a fast scan."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        vars(self).pop("inc_value", None)  # the wrapper that checks, which hides the method
