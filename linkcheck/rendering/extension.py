"""The extension that gives a scan with the option `render` its browser."""

from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from linkcheck.scan import Scan


class Browser:
    def __init__(self, crawler: Crawler) -> None:
        scan = Scan.of(crawler)
        if not scan.options.render:
            raise NotConfigured
        from linkcheck.rendering.renderer import Renderer  # slow to import

        scan.renderer = Renderer(crawler, scan.scope, scan.network)
        crawler.signals.connect(scan.renderer.close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
