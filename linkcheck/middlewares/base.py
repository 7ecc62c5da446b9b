"""What every policy starts from."""

from typing import Self

from scrapy.crawler import Crawler

from linkcheck.scan import Scan


class ScanMiddleware:
    """A policy that is switched off raises NotConfigured from `__init__`, and so costs nothing."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.scan = Scan.of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
