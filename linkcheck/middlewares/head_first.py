"""Tests with HEAD where no body is wanted, and with GET whenever that could give another answer."""

from scrapy.crawler import Crawler

from linkcheck.core.facts import ORIGIN_FAULTS, Need
from linkcheck.core.urls import Parts
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.transport.messages import Check, Reply


class HeadFirst(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._refuse_head: set[Parts] = set()

    def process_request(self, request: Check) -> None:
        if request.fixed_method:
            return
        needs_get = request.reading or request.needs & Need.GET or request.head_failed
        request.method = "GET" if needs_get or request.origin in self._refuse_head else "HEAD"

    def process_response(self, request: Check, response: Reply) -> Check | Reply:
        result = response.result
        succeeded = result.works or result.location is not None
        if request.method != "HEAD":
            # Success after a pause proves nothing about HEAD.
            if request.head_failed and succeeded and not (request.retries or request.refusals):
                self._refuse_head.add(request.origin)
            return response
        stay_away = result.status == 429 and self.scan.network.hosts[request.origin.host].closed
        if (
            succeeded
            or stay_away
            or not response.sent
            or result.fault in ORIGIN_FAULTS
            or request.fixed_method
        ):
            return response
        request.head_failed = True
        request.fresh_connection |= result.status is None
        request.seconds_lost += result.duration_ms / 1000
        return request
