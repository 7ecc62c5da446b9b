"""Obeys robots.txt on the site's own origins. Other sites get one light request a link, and are not asked."""

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from linkcheck.core.facts import Need, Result, Skip
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.robots.rules import why_kept_out
from linkcheck.transport.messages import Check, Reply, SkippedError


class RobotsTxt(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.scan.options.robots or self.scan.network.folder:
            raise NotConfigured

    async def process_request(self, request: Check) -> Reply | None:
        if request.needs & Need.RAW or not self.scan.scope.is_own(request.url):
            return None
        origin = request.origin
        robots = await self.scan.robots.of(origin.origin, self.crawler)
        if isinstance(robots, Result):
            # To say "kept out by robots.txt" would hide a dead host.
            assert robots.fault
            return Reply.unsent(request, robots.fault, robots.detail)
        if robots.crawl_delay:
            self.scan.network.hosts[origin.host].keep_apart(robots.crawl_delay)
        if not robots.allows(request.url):
            raise SkippedError(Skip.ROBOTS, why_kept_out(origin.origin, robots.trouble))
        return None
