"""Obeys robots.txt on the site's own origins. Other sites get only one light request a link."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from linkcheck.core.facts import Need, Result, Skip
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.robots.rules import why_kept_out
from linkcheck.transport.request_state import SkippedError, state_of


class RobotsTxt(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.options.robots or self.network.folder:
            raise NotConfigured

    async def process_request(self, request: Request) -> None:
        if not (state := state_of(request)):
            return
        if state.needs & Need.RAW or not self.scope.is_own(state.url):
            return
        if state.is_foreign and request.meta.get("dont_obey_robotstxt"):
            return
        origin = state.origin
        robots = await self.scan.robots.of(origin.origin, self.crawler)
        if isinstance(robots, Result):
            # To say "kept out by robots.txt" would hide a dead host.
            assert robots.fault
            raise state.fail_unsent(robots.fault, robots.detail)
        if robots.crawl_delay:
            self.hosts[origin.host].keep_apart(robots.crawl_delay)
        if not robots.allows(state.url):
            raise SkippedError(Skip.ROBOTS, why_kept_out(origin.origin, robots.error))
        return
