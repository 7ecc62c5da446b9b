"""Fetches each origin's robots.txt once."""

import asyncio
import math
from collections import defaultdict
from time import monotonic

from scrapy.crawler import Crawler

from linkcheck.core.facts import ORIGIN_FAULTS, TRANSIENT, Need, Result
from linkcheck.robots.rules import Robots, read_robots
from linkcheck.transport.fetch import fetch


class RobotsFiles:
    def __init__(self) -> None:
        self._known: dict[str, Robots | Result] = {}
        self._good_until: defaultdict[str, float] = defaultdict(float)
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def of(self, origin: str, crawler: Crawler) -> Robots | Result:
        """The origin's rules or, if it cannot be reached at all, the result that says why."""
        if self._good_until[origin] < monotonic():
            async with self._locks[origin]:
                if self._good_until[origin] < monotonic():
                    found = self._known[origin] = await _download(origin, crawler)
                    is_transient = isinstance(found, Result) and found.fault in TRANSIENT
                    self._good_until[origin] = monotonic() + 0.5 if is_transient else math.inf
        return self._known[origin]

    def errors(self) -> dict[str, str]:
        """The origins that were not crawled because their robots.txt could not be read, and why."""
        return {
            origin: each.error
            for origin, each in self._known.items()
            if isinstance(each, Robots) and each.error
        }


async def _download(origin: str, crawler: Crawler) -> Robots | Result:
    chain, exchange = await fetch(crawler, f"{origin}/robots.txt", Need.RAW)
    assert chain.result
    if chain.result.fault in ORIGIN_FAULTS:
        # An origin that redirects to a dead host does so for its links too, and each should say so.
        return Robots() if chain.hops else chain.result
    return read_robots(chain.result, exchange.body)
