"""Tests with HEAD where no body is wanted, and with GET whenever that could give another answer."""

from scrapy.crawler import Crawler

from linkcheck.core.facts import ORIGIN_FAULTS, Need
from linkcheck.core.urls import Parts
from linkcheck.middlewares.base import Policy
from linkcheck.transport.messages import Check, Reply


class HeadFirst(Policy):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._refuse_head: set[Parts] = set()

    def process_request(self, request: Check) -> None:
        needs_get = request.reading or request.needs & Need.GET or request.head_failed
        request.method = "GET" if needs_get or request.origin in self._refuse_head else "HEAD"

    def process_response(self, request: Check, response: Reply) -> Check | Reply:
        answer = response.answer
        succeeded = answer.works or answer.location is not None
        if request.method == "GET":
            # Success after a pause proves nothing about HEAD.
            if request.head_failed and succeeded and not request.retries:
                self._refuse_head.add(request.origin)
            return response
        if succeeded or answer.fault in ORIGIN_FAULTS:
            return response
        request.head_failed = True
        request.fresh_connection |= answer.status is None
        request.seconds_lost += answer.duration_ms / 1000
        return request
