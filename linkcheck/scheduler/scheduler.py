"""The Scrapy scheduler: hands out the frontier's addresses host by host, so that none waits for another."""

from collections import Counter, deque
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.utils.misc import build_from_crawler, load_object

from linkcheck.core.facts import Address, Need, Skip
from linkcheck.patterns.admission import Admitted
from linkcheck.scan import Scan
from linkcheck.store.queue import Lane, Waiting
from linkcheck.subresources.referer import referer_for
from linkcheck.throttle.hosts import Host
from linkcheck.transport.request_state import RequestState, state_of

_MOST_KEPT = 5000
_VISITS_PER_CONNECTION = 16  # most visits only wait for their host
_OUT_OF_TURN = 0.15  # of `max_pages`, so that a chain of pages does not leave the other connections idle


class Rank(NamedTuple):
    lane: int
    depth: int


@dataclass(slots=True, eq=False)
class Visit:
    """An address that is being checked, from its first request to the end of its callback."""

    address: Address
    host: Host
    rank: Rank | None  # of a page that is read under a limit
    only_tests: bool = False


class FrontierScheduler(BaseScheduler):
    """The queue is in the store, and holds addresses, so that its length costs no memory.

    A few thousand requests are kept, as are retries and those that a user's component has made or changed.
    The others are made anew when their turn comes.
    """

    supports_skip_dupefilter_once = True

    def __init__(self, crawler: Crawler) -> None:
        self._scan = scan = Scan.of(crawler)
        self._frontier = scan.frontier
        self._hosts = scan.network.hosts
        self._stats = crawler.stats
        self._dupefilter = build_from_crawler(load_object(crawler.settings["DUPEFILTER_CLASS"]), crawler)
        self._ready: deque[Request] = deque()
        self._kept: dict[str, Request] = {}
        self._visits: set[Visit] = set()
        self._most_visits = _VISITS_PER_CONNECTION * scan.options.concurrency
        self._is_limited = scan.options.max_pages is not None or scan.options.max_depth is not None
        self._ranks: Counter[Rank] = Counter()  # of the visits
        self._out_of_turn_left = int(_OUT_OF_TURN * (scan.options.max_pages or 0))
        self._admission = scan.survey.admission
        self._held_back: set[str] = set()  # hosts

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> Any:
        self._spider: Any = spider
        return self._dupefilter.open()

    def close(self, reason: str) -> Any:
        return self._dupefilter.close(reason)

    def __len__(self) -> int:
        return len(self._ready) + self._scan.store.queue.length

    def has_pending_requests(self) -> bool:
        """Scrapy asks when nothing is under way. If a visit is still open then, idling ends it."""
        has_queue = self._may_begin_visits and self._scan.store.queue.length > 0
        return bool(self._ready) or (has_queue and not self._visits)

    @property
    def _may_begin_visits(self) -> bool:
        return not (self._frontier.is_halted or self._scan.failure)

    def enqueue_request(self, request: Request) -> bool:
        try:
            return self._enqueue(request)
        except Exception as error:  # such as a full disk, which Scrapy would only log
            self._scan.fail(error)
            return False

    def _enqueue(self, request: Request) -> bool:
        state = state_of(request)
        if state and state.is_new:
            if not self._frontier.enqueue(state.url):
                return False
            if len(self._kept) < _MOST_KEPT or not self._spider.is_standard_request(request):
                self._kept[state.url] = request
        elif state is None and self._is_duplicate(request):
            self._dupefilter.log(request, self._spider)
            return False
        else:
            self._ready.append(request)
        self._stats.inc_value("scheduler/enqueued")
        return True

    def _is_duplicate(self, request: Request) -> bool:
        is_exempt = request.meta.pop("skip_dupefilter_once", False) or request.dont_filter
        return not is_exempt and bool(self._dupefilter.request_seen(request))

    def next_request(self) -> Request | None:
        try:
            request = self._ready.popleft() if self._ready else self._next_from_frontier()
        except Exception as error:
            self._scan.fail(error)
            return None
        if request:
            self._stats.inc_value("scheduler/dequeued")
        return request

    def _next_from_frontier(self) -> Request | None:
        if not self._may_begin_visits or len(self._visits) >= self._most_visits:
            return None
        while host := self._hosts.next_due():
            if host.has_room and (visit := self._begin_visit(host)):
                self._hosts.mark_due(host.name)
                return self._request_for(visit)
        return None

    def _begin_visit(self, host: Host) -> Visit | None:
        while waiting := self._next_waiting(host):
            address = self._frontier.take(host.name, waiting)
            admitted = self._admission.decide(address)
            if admitted is Admitted.YES or admitted is Admitted.TO_TEST:
                rank = (
                    Rank(waiting.lane, waiting.depth)
                    if self._is_limited and waiting.lane < Lane.TEST
                    else None
                )
                return self._open_visit(Visit(address, host, rank, admitted is Admitted.TO_TEST))
            if isinstance(admitted, Skip):
                self._kept.pop(address.url, None)
                self._scan.store.addresses.skip(
                    address, Skip.UNTRIED if self._frontier.is_final else admitted
                )
            self._frontier.settle(address, None)
        return None

    def _next_waiting(self, host: Host) -> Waiting | None:
        queue = self._scan.store.queue
        waiting = queue.first(host.name)
        if waiting and self._ranks and waiting.lane < Lane.TEST and self._is_too_early_for(waiting):
            self._held_back.add(host.name)
            return queue.first(host.name, Lane.TEST)
        return waiting

    def _is_too_early_for(self, waiting: Waiting) -> bool:
        """Under a limit, a page waits for those being read that may yet link to ones that come before it."""
        first = min(self._ranks)
        if waiting.lane > first.lane and (self._out_of_turn_left <= 0 or waiting.lane == Lane.VIEW):
            return True
        return any(each.lane == waiting.lane and waiting.depth > each.depth + 1 for each in self._ranks)

    def _open_visit(self, visit: Visit) -> Visit:
        if visit.rank:
            self._out_of_turn_left -= bool(self._ranks) and visit.rank.lane > min(self._ranks).lane
            self._ranks[visit.rank] += 1
        visit.host.visits += 1
        self._visits.add(visit)
        return visit

    def _request_for(self, visit: Visit) -> Request:
        address = visit.address
        request = self._kept.pop(address.url, None) or self._spider.request_for(RequestState(address.url))
        state = state_of(request)
        assert state
        state.is_new, state.visit, state.address, state.needs = False, visit, address, address.needs
        if not visit.only_tests:
            state.reading = self._frontier.reading(address.url, address.needs, address.depth)
        if address.needs & Need.ANY_REFERER:
            state.referer = referer_for(address.url, address.needs, self._scan.scope)
        if (jar := self._scan.sessions.jar) and self._scan.scope.is_own(address.url):
            state.cookies = jar.header_for(address.url)
        return request

    def end_visit(self, visit: Visit) -> None:
        """Gives its place to the next address."""
        if visit not in self._visits:
            return
        self._visits.remove(visit)
        visit.host.visits -= 1
        self._hosts.mark_due(visit.host.name)
        if visit.rank:
            self._ranks -= Counter([visit.rank])
            while self._held_back:
                self._hosts.mark_due(self._held_back.pop())

    def give_up_on_lost_requests(self) -> None:
        """For when the spider is idle: a user's component has dropped whatever is still out."""
        for visit in list(self._visits):
            self.end_visit(visit)
        try:
            self._frontier.exclude_outstanding()
            self._admission.release_all()
        except Exception as error:
            self._scan.fail(error)
