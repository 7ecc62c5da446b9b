"""Holds a scan to `max_pages` and `max_requests`, exactly."""

import asyncio
import math

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from linkcheck.core.content import Format
from linkcheck.core.facts import Need, Skip
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.transport.request_state import RequestState, SkippedError, state_of
from linkcheck.transport.responses import exchange_for


class Budget(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if self.options.max_pages is None and self.options.max_requests is None:
            raise NotConfigured
        self._frontier = self.scan.frontier
        progress = self.scan.store.scan.progress
        self._requests_left = (
            (self.options.max_requests or math.inf) - progress.requests + progress.requests_before
        )
        self._open: set[RequestState] = set()  # let through, and perhaps to be sent again
        self._may_be_pages: set[RequestState] = set()
        self._one_closed = asyncio.Event()

    async def process_request(self, request: Request) -> None:
        if not (state := state_of(request)):
            return
        self._refund_if_unsent(state)
        # An open check may itself be waiting for a control request, or for a user's.
        may_wait = not (state.is_control or state.is_foreign)
        while state not in self._open and may_wait and self._must_wait(state):
            self._one_closed.clear()
            await self._one_closed.wait()
        is_reopening = self.scan.store.resumed and not self.scan.started  # which is no new work
        if not is_reopening:
            if self._requests_left <= 0:
                raise SkippedError(Skip.MAX_REQUESTS)
            self._requests_left -= 1
            state.times_charged = state.times_sent + 1
        self._open.add(state)
        state.on_finish = self._close  # in case another middleware's exception passes this one by
        if state.reading & Need.PAGE:
            if self._frontier.pages_left > 0:
                self._may_be_pages.add(state)
            else:  # the last pages were read while it waited
                state.reading &= ~Need.MARKUP

    async def process_response(self, request: Request, response: Response) -> Response:
        if state := state_of(request):
            exchange = exchange_for(request, state, response, self.network)
            if state in self._may_be_pages and exchange.body_format is Format.HTML:
                self._frontier.count_page()
            self._close(state)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if state := state_of(request):
            self._close(state)

    def _must_wait(self, state: RequestState) -> bool:
        # One request is kept back for each open check. Otherwise the budget could all go on HEADs,
        # with no GET left to confirm a single dead link.
        if self._open and self._requests_left <= len(self._open) + 1:
            return True
        return bool(state.reading & Need.PAGE) and 0 < self._frontier.pages_left <= len(self._may_be_pages)

    def _refund_if_unsent(self, state: RequestState) -> None:
        if state.times_charged > state.times_sent:
            state.times_charged = state.times_sent
            self._requests_left += 1

    def _close(self, state: RequestState) -> None:
        self._refund_if_unsent(state)
        state.on_finish = None
        self._open.discard(state)
        self._may_be_pages.discard(state)
        self._one_closed.set()
