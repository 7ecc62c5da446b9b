"""Slows a host that answers 429, or 403 several times in a row, and asks it again."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from time import monotonic

from scrapy.crawler import Crawler

from linkcheck.core.facts import Fault, Need
from linkcheck.core.pace import MAX_WAIT, Pace, retry_after
from linkcheck.middlewares.base import Policy
from linkcheck.transport.fetch import send
from linkcheck.transport.hosts import Host
from linkcheck.transport.messages import Check, RefusedError, Reply

# Pauses double from a second. The site itself is worth a longer wait than a link to another.
_PAUSES_FOR_OWN, _PAUSES_FOR_OTHERS, _PAUSES_FOR_403 = 5, 4, 3
_RUN = 3


@dataclass
class _Standing:
    pace: Pace
    refused: set[str] = field(default_factory=set)  # addresses, since the last that was not
    last_run_at: float = 0.0  # of 403s
    ask_start_at: int = _RUN  # the length of a run of 403s at which to ask for the start page
    start_refused: bool = False


class Throttle(Policy):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._standings: dict[str, _Standing] = {}

    async def process_response(self, request: Check, response: Reply) -> Check | Reply:
        answer = response.answer
        if not answer.status or answer.fault is Fault.BOT_WALL or request.is_side_question:
            return response
        host = self.scan.network.hosts[request.origin.host]
        if host.name not in self._standings:
            self._standings[host.name] = _Standing(Pace(response.sent_at, host.limited_interval))
        standing = self._standings[host.name]

        if answer.status == 429 or (answer.status == 503 and "Retry-After" in response.fields):
            again = self._rate_limited(request, response, host, standing)
        elif answer.status == 403:
            again = request.method == "GET" and await self._forbidden(request, response, host, standing)
        else:
            standing.pace.accept(response.sent_at)
            host.limited_interval = standing.pace.interval
            if standing.refused:
                standing.refused, standing.ask_start_at, standing.start_refused = set(), _RUN, False
            return response
        request.refusals += again
        return request if again else response

    def _rate_limited(self, request: Check, reply: Reply, host: Host, standing: _Standing) -> bool:
        """Whether to ask again."""
        request.retries_are_over = True
        standing.refused.add(request.url)
        asked = retry_after(
            reply.fields.get("Retry-After", ""), reply.fields.get("Date", ""), datetime.now(UTC)
        )
        if asked and asked > MAX_WAIT:
            host.close(asked)
            return False
        most = _PAUSES_FOR_OWN if self.scan.scope.is_own(request.url) else _PAUSES_FOR_OTHERS
        if _pause(request, reply, host, standing.pace, asked, most):
            return request.refusals < most
        if len(standing.refused) >= _RUN:  # one address may have a limit of its own
            host.close(asked or 0)
        return False

    async def _forbidden(self, request: Check, reply: Reply, host: Host, standing: _Standing) -> bool:
        """Whether to ask again. A firewall that counts requests often answers 403 where it means 429."""
        standing.refused.add(request.url)
        if len(standing.refused) < _RUN:
            if request.refusals or request.needs & Need.RAW:
                return False
            await host.rest(1)  # this may be the first of a run
            return standing.last_run_at > reply.sent_at
        standing.last_run_at = monotonic()

        own = self.scan.scope.is_own(request.url)
        if own and not await self._start_is_refused(standing):
            return not request.refusals  # a part of the site that is closed to visitors, or a limit just over
        if request.refusals < _PAUSES_FOR_403 + 1 and _pause(
            request, reply, host, standing.pace, None, _PAUSES_FOR_403
        ):
            return True
        standing.pace.interval = host.limited_interval = 0.0  # speed was not the cause
        if own:
            reply.answer.fault, reply.answer.detail = Fault.BOT_WALL, "403, even for the start page"
        return False

    async def _start_is_refused(self, standing: _Standing) -> bool:
        if len(standing.refused) >= standing.ask_start_at and (start := self.scan.scope.start_page):
            standing.ask_start_at *= 2
            request = Check(start, Need.UNLINKED | Need.GET)
            request.is_side_question = True
            try:
                standing.start_refused = (await send(self.crawler, request)).status in (403, 429)
            except RefusedError:
                return False
        return standing.start_refused


def _pause(request: Check, reply: Reply, host: Host, pace: Pace, asked: float | None, most: int) -> bool:
    if not pace.refuse(reply.sent_at, monotonic(), asked, most, news=not request.refusals):
        return False
    host.slow_down(pace.since, pace.interval)
    return True
