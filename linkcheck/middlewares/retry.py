"""Asks again after faults that may pass, with a growing pause."""

from scrapy.crawler import Crawler

from linkcheck.core.facts import NO_CONNECTION, TRANSIENT, Fault, Result
from linkcheck.core.urls import Parts
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.transport.messages import Check, Reply

PAUSES = (1, 2)


class Retry(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._most_seconds = 3 * self.scan.options.timeout + sum(PAUSES) + 1
        self._down: set[Parts] = set()  # retries did not get a connection, so its next link gets one try

    async def process_response(self, request: Check, response: Reply) -> Check | Reply:
        result = response.result
        if result.status:
            self._down.discard(request.origin)
        if result.fault is Fault.NOT_HTTP and not request.fresh_connection:
            request.fresh_connection = True  # which also brings the tolerant parser
            return request
        if request.retries_are_over or not _may_pass(result):
            return response

        pause = self._pause(request, result)
        if pause is None:
            if result.fault in NO_CONNECTION:
                self._down.add(request.origin)
            return response
        request.retries += 1
        request.fresh_connection = True
        host = self.scan.network.hosts[request.origin.host]
        if request.retries == len(PAUSES) and result.suggests_overload:
            request.alone |= host.connections.deserves_recheck(self.scan.scope.is_own(request.url))
        await host.rest(pause)
        return request

    def _pause(self, request: Check, result: Result) -> float | None:
        """None if it is time to give up."""
        down = request.origin in self._down and result.fault in NO_CONNECTION
        if down or request.retries >= len(PAUSES) or self.scan.network.timeouts.has_given_up(request.origin):
            return None
        pause, took = PAUSES[request.retries], result.duration_ms / 1000
        request.seconds_lost += took + pause
        return pause if request.seconds_lost + took <= self._most_seconds else None


def _may_pass(result: Result) -> bool:
    return result.fault in TRANSIENT or result.suggests_overload
