"""Sends the site's soft 404 probes during the crawl, so that no error page's links are followed."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from linkcheck.core.chains import follow
from linkcheck.core.facts import Address, Need
from linkcheck.extract.text import PageText
from linkcheck.scan import Scan
from linkcheck.soft404.detector import NeededRequest, Soft404Detector
from linkcheck.soft404.error_page import Likeness

T = TypeVar("T")


class Soft404Prober:
    def __init__(self, scan: Scan, check: Callable[[Address], Awaitable[None]]) -> None:
        self._scan = scan
        self._check = check
        self._detector = Soft404Detector(scan.store, scan.scope)
        self.probe_failed = False
        self._asking = asyncio.Lock()
        self._asker: asyncio.Task[object] | None = None

    async def probe_the_root(self, start_page: str) -> None:
        self._scan.error_page = await self._answer(
            lambda: self._detector.error_page(self._detector.root(start_page))
        )
        self.probe_failed = bool(self._detector.probe_failure(start_page))

    async def likeness(self, url: str, text: PageText) -> Likeness:
        if not self._scan.started or self._asker is asyncio.current_task():  # a probe has led to this page
            return Likeness.OTHER
        return await self._answer(lambda: self._detector.likeness(url, text)) or Likeness.OTHER

    async def _answer(self, question: Callable[[], T | NeededRequest]) -> T | None:
        """Answers `question`, sending the probes it needs. None if a limit or another request blocks one."""
        async with self._asking:
            self._asker, asked = asyncio.current_task(), set()
            try:
                while isinstance(answer := question(), NeededRequest):
                    url = self._want(answer)
                    if url in asked:
                        return None
                    asked.add(url)
                    if address := self._scan.frontier.take_address(url):
                        await self._check(address)
                return answer
            finally:
                self._asker = None

    def _want(self, missing: NeededRequest) -> str:
        """Queues a missing request, and returns the next URL of its redirect chain."""
        self._scan.frontier.want(missing.url, missing.needs | Need.UNLINKED, depth=0)
        return follow(missing.url, self._scan.store.addresses.result_of).final_url
