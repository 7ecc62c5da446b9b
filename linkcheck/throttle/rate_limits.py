"""Slows a host that says that it limits the rate, and asks it again."""

from collections import defaultdict
from datetime import UTC, datetime

from scrapy.crawler import Crawler

from linkcheck.core.facts import THROTTLING_STATUSES, Fault
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.throttle.hosts import Host
from linkcheck.throttle.pace import MAX_WAIT, RUN, retry_after
from linkcheck.transport.messages import Check, Reply

# Pauses double from a second. The site itself is worth a longer wait than a link to another.
_PAUSES_FOR_OWN, _PAUSES_FOR_OTHERS = 5, 4


class RateLimits(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._refused: defaultdict[Host, set[str]] = defaultdict(set)  # since its last other answer

    def process_response(self, request: Check, response: Reply) -> Check | Reply:
        status = response.status
        if not status or response.result.fault is Fault.BOT_WALL or request.is_control:
            return response
        host = self.scan.network.hosts[request.origin.host]
        if status == 429 or (status == 503 and "Retry-After" in response.fields):
            request.retries_are_over = True
            if self._wait_for(host, request, response):
                request.refusals += 1
                return request
        elif status not in THROTTLING_STATUSES:
            host.pace.accept(response.sent_at)
            self._refused.pop(host, None)
        return response

    def _wait_for(self, host: Host, request: Check, reply: Reply) -> bool:
        """Whether to ask again."""
        self._refused[host].add(request.url)
        asked = retry_after(reply.header("Retry-After"), reply.header("Date"), datetime.now(UTC))
        if asked and asked > MAX_WAIT:
            host.close(asked)
            return False
        most = _PAUSES_FOR_OWN if self.scan.scope.is_own(request.url) else _PAUSES_FOR_OTHERS
        if host.pause(reply.sent_at, asked, most, news=not request.refusals):
            return request.refusals < most
        if len(self._refused[host]) >= RUN:  # one address may have a limit of its own
            host.close(asked or 0)
        return False
