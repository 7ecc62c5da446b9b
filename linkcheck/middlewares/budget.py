"""Holds a scan to `max_pages` and `max_requests`, exactly."""

import asyncio
import math

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from linkcheck.core.content import Format
from linkcheck.core.facts import Need, Skip
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.transport.messages import Check, Reply, SkippedError


class Budget(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        options = self.scan.options
        if options.max_pages is None and options.max_requests is None:
            raise NotConfigured
        self._max_requests = options.max_requests or math.inf
        progress = self.scan.store.scan.progress
        self._let_through = progress.requests - progress.requests_before
        self._open: set[Check] = set()  # let through, and perhaps to be sent again
        self._may_be_pages: set[Check] = set()
        self._one_closed = asyncio.Event()

    async def process_request(self, request: Check) -> None:
        while request not in self._open and not request.is_control and self._must_wait(request):
            self._one_closed.clear()
            await self._one_closed.wait()
        if self.scan.store.resumed and not self.scan.started:
            self._let_through -= 1  # opening the start page again is no new work
        elif self._requests_left <= 0:
            raise SkippedError(Skip.MAX_REQUESTS)
        self._let_through += 1
        self._open.add(request)
        if request.reading & Need.PAGE:
            if self.scan.frontier.pages_left > 0:
                self._may_be_pages.add(request)
            else:  # the last pages were read while it waited
                request.reading &= ~Need.MARKUP

    def process_response(self, request: Check, response: Reply) -> Reply:
        if request in self._may_be_pages and response.body_format is Format.HTML:
            self.scan.frontier.count_page()
        self._close(request)
        return response

    def process_exception(self, request: Check, exception: Exception) -> None:
        self._close(request)

    @property
    def _requests_left(self) -> float:
        return self._max_requests - self._let_through + self.scan.network.requests_unsent

    def _must_wait(self, request: Check) -> bool:
        # One request is kept back for each open check. Otherwise the budget could all go on HEADs,
        # with no GET left to confirm a single dead link.
        if self._open and self._requests_left <= len(self._open) + 1:
            return True
        pages_left = self.scan.frontier.pages_left
        return bool(request.reading & Need.PAGE) and 0 < pages_left <= len(self._may_be_pages)

    def _close(self, request: Check) -> None:
        self._open.discard(request)
        self._may_be_pages.discard(request)
        self._one_closed.set()
