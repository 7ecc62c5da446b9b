"""Scrapy's stats, at less cost for each request."""

from functools import partial
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.corestats import CoreStats
from scrapy.statscollectors import MemoryStatsCollector

from linkcheck.extensions.signals import FastSignalManager


class FastStatsCollector(MemoryStatsCollector):
    """A request adds to ten counters, whose check for a deprecated argument takes 2% of a fast scan."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        vars(self).pop("inc_value", None)  # the wrapper that checks, which hides the method


class FastCoreStats(CoreStats):
    """To count the responses through the signal dispatcher would take 3% of a fast scan."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = super().from_crawler(crawler)
        if isinstance(crawler.signals, FastSignalManager):
            crawler.signals.disconnect(extension.response_received, signals.response_received)
            count = partial(extension.stats.inc_value, "response_received_count")
            crawler.signals.counters[signals.response_received] = count
        return extension
