"""Obeys robots.txt on the site's own origins. Other sites get one light request a link, and are not asked."""

import asyncio

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from linkcheck.core.facts import ORIGIN_FAULTS, Answer, Need, Skip
from linkcheck.core.robots import Robots, read_robots
from linkcheck.core.urls import Parts
from linkcheck.middlewares.base import Policy
from linkcheck.transport.fetch import fetch
from linkcheck.transport.messages import Check, RefusedError, Reply


class RobotsTxt(Policy):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.scan.options.robots:
            raise NotConfigured
        self._known: dict[Parts, Robots | Answer] = {}
        self._locks: dict[Parts, asyncio.Lock] = {}

    async def process_request(self, request: Check) -> Reply | None:
        if request.needs & Need.RAW or not self.scan.scope.is_own(request.url):
            return None
        robots = self._known.get(request.origin) or await self._load(request.origin)
        if isinstance(robots, Answer):
            # The origin cannot be reached at all. To say "kept out by robots.txt" would hide a dead host.
            assert robots.fault
            return Reply.unsent(request, robots.fault, robots.detail)
        if not robots.allows(request.url):
            raise RefusedError(Skip.ROBOTS, _explanation(request.origin, robots))
        return None

    async def _load(self, origin: Parts) -> Robots | Answer:
        async with self._locks.setdefault(origin, asyncio.Lock()):
            if origin not in self._known:
                self._known[origin] = await self._download(origin)
        return self._known[origin]

    async def _download(self, origin: Parts) -> Robots | Answer:
        chain, replies = await fetch(self.crawler, f"{origin.origin}/robots.txt", Need.RAW)
        assert chain.answer
        if chain.answer.fault in ORIGIN_FAULTS and not chain.hops:
            return chain.answer
        robots = read_robots(chain.answer, replies.popitem()[1].body)
        if robots.trouble:
            self.scan.notes.append(f"Nothing at {origin.origin} was checked: {_explanation(origin, robots)}.")
        if robots.crawl_delay:
            self.scan.network.hosts[origin.host].keep_apart(robots.crawl_delay)
        return robots


def _explanation(origin: Parts, robots: Robots) -> str:
    if robots.trouble:
        return f"{origin.origin}/robots.txt cannot be read, which means keep out ({robots.trouble})"
    return f"{origin.origin}/robots.txt disallows it"
