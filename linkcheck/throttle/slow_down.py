"""Slows a sample down for good at the first refusal, since its site has not asked to be scanned."""

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.throttle.pace import CAUTIOUS_INTERVAL
from linkcheck.transport.messages import Check, Reply


class SlowDownOnRefusal(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if self.scan.options.profile != "sample":
            raise NotConfigured

    def process_response(self, request: Check, response: Reply) -> Reply:
        if response.status in (403, 429):
            self.scan.network.hosts[request.origin.host].keep_apart(CAUTIOUS_INTERVAL)
        return response
