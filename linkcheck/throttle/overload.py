"""Opens fewer connections to a host whose failures rise, and rechecks a failure with no other request."""

from collections import Counter

from scrapy.crawler import Crawler

from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.transport.messages import Check, Reply

_FLAKY_AFTER = 3  # failures that a retry has cured, after which a host's addresses get more tries
_MORE_TRIES = 4


class NoteOverload(ScanMiddleware):
    """Stands below the retries, so that it sees every try."""

    def process_response(self, request: Check, response: Reply) -> Reply:
        if response.result.suggests_overload and response.was_crowded and not request.alone:
            connections = self.scan.network.hosts[request.origin.host].connections
            connections.note_failure(response.result, response.sent_at)
        return response


class RecheckAlone(ScanMiddleware):
    """Stands above the retries."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._cured: Counter[str] = Counter()

    async def process_response(self, request: Check, response: Reply) -> Check | Reply:
        host = self.scan.network.hosts[request.origin.host]
        if not response.result.suggests_overload:
            if request.retries or request.rechecks:
                self._cured[host.name] += 1
                host.connections.failures_alone = 0
            return response
        if (
            request.is_control
            or request.method not in ("GET", "HEAD")
            or not host.connections.deserves_recheck(self.scan.scope.is_own(request.url))
        ):
            return response
        is_flaky = self._cured[host.name] >= _FLAKY_AFTER and request.rechecks < _MORE_TRIES
        if (response.was_crowded and not request.alone) or (is_flaky and response.status):
            await host.rest(0.25 * request.rechecks)
            request.alone = request.retries_are_over = True
            request.rechecks += 1
            return request
        host.connections.note_lasting_failure()
        return response
