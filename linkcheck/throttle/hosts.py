"""Each host's queue: how many connections it gets, and at what pace."""

import asyncio
from collections import OrderedDict
from time import monotonic, time

from linkcheck.throttle.concurrency import Concurrency
from linkcheck.throttle.pace import MAX_WAIT, Pace

_MAX_SET_ASIDE = 64


class Host:
    def __init__(self, name: str, hosts: "Hosts") -> None:
        self.name = name
        self._hosts = hosts
        self.concurrency = Concurrency(hosts.per_host)
        self._least_interval = hosts.least_interval  # seconds between requests, from `rate` and Crawl-delay
        self.pace = Pace(monotonic())  # as its rate limit demands
        self.not_before = 0.0
        self.closed = False
        self.visits = 0
        self._set_aside = 0

    @property
    def has_room(self) -> bool:
        # With a second request queued behind each connection, none idles while a response is processed.
        # A very fast host needs more, as its responses then spend longer in the scan than on the network.
        per_connection = 8 if self.concurrency.is_fast and not self.interval else 2
        return self.visits - min(self._set_aside, _MAX_SET_ASIDE) < per_connection * self.concurrency.limit

    def keep_apart(self, seconds: float) -> None:
        if seconds > self._least_interval:
            self._least_interval = seconds
            self.not_before = max(self.not_before, monotonic() + seconds)

    @property
    def interval(self) -> float:
        return max(self.pace.interval, self._least_interval)

    def pause(self, sent_at: float, asked: float | None, most_pauses: int, news: bool) -> bool:
        """Pauses after the host has throttled a request. False if pauses have not helped."""
        goes_on = self.pace.back_off(sent_at, monotonic(), asked, most_pauses, news)
        self.wait_until(self.pace.since)
        return goes_on

    def wait_until(self, not_before: float) -> None:
        self.not_before = max(self.not_before, not_before)
        self._hosts.limiting.add(self)

    def close(self, seconds: float) -> None:
        """Sends the host no more requests, as it wants a longer pause than a scan waits."""
        self.closed = True
        self.wait_until(monotonic() + seconds)

    @property
    def seconds_to_wait(self) -> float:
        return max(self.not_before - monotonic(), 0) if self.not_before and not self.closed else 0

    def note_request(self) -> None:
        if interval := self.interval:
            self.not_before = monotonic() + interval

    def set_aside(self, seconds: float) -> None:
        """Lets another address take the place of one that pauses."""
        self._set_aside += 1
        self._hosts.mark_due(self.name)
        asyncio.get_running_loop().call_later(seconds, self._take_back)

    def _take_back(self) -> None:
        self._set_aside -= 1


class Hosts(dict[str, Host]):
    """All hosts by name, and those that the scheduler should look at, for new work or new room."""

    def __init__(self, per_host: int, rate: float | None) -> None:
        super().__init__()
        self.per_host = per_host
        self.least_interval = 1 / rate if rate else 0.0
        self.limiting: set[Host] = set()
        self._due: OrderedDict[str, None] = OrderedDict()

    def __missing__(self, name: str) -> Host:
        host = self[name] = Host(name, self)
        return host

    def back_off(self) -> dict[str, tuple[float, float]]:
        """For the hosts that limit the rate: when each may be asked (Unix time), and at what interval."""
        offset = time() - monotonic()
        return {host.name: (host.not_before + offset, host.pace.interval) for host in self.limiting}

    def restore(self, back_off: dict[str, tuple[float, float]]) -> None:
        for name, (until, interval) in back_off.items():
            wait = until - time()
            self[name].wait_until(monotonic() + wait)
            self[name].pace.interval = interval
            self[name].closed = wait > MAX_WAIT

    def mark_due(self, name: str) -> None:
        self._due[name] = None

    def next_due(self) -> Host | None:
        return self[self._due.popitem(last=False)[0]] if self._due else None
