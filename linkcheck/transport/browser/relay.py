"""Fetches what a page asks for through the scan's own downloader, so that every policy applies to it."""

import asyncio
from collections import OrderedDict
from typing import NamedTuple

from playwright.async_api import Request
from scrapy.crawler import Crawler

from linkcheck.core import urls
from linkcheck.core.chains import MAX_HOPS
from linkcheck.core.facts import Fault, Need, Skip
from linkcheck.core.scope import Scope
from linkcheck.transport.fetch import send
from linkcheck.transport.messages import Check, RefusedError, Reply, as_text

_KEPT_BYTES = 64 * 2**20
_SHARED_TYPES = ("script", "stylesheet")
_NOT_FORWARDED = frozenset({"host", "connection", "content-length", "accept-encoding", "user-agent"})
_FOR_ONE_ORIGIN = ("Authorization", "Cookie")
_ABOUT_THE_TRANSFER = frozenset({"content-encoding", "content-length", "transfer-encoding", "connection"})


class Served(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes

    @classmethod
    def of(cls, reply: Reply) -> "Served":
        names = {name.lower() for name in reply.fields} - _ABOUT_THE_TRANSFER - {"location", "link"}
        joined = {
            name: ("\n" if name == "set-cookie" else ", ").join(reply.fields.getall(name)) for name in names
        }
        return cls(reply.status, {name: as_text(value) for name, value in joined.items()}, reply.body)


class Relay:
    def __init__(self, crawler: Crawler, scope: Scope) -> None:
        self._crawler = crawler
        self._scope = scope
        # Playwright turns the browser's cache off, and every page would fetch the same scripts again.
        self._shared: OrderedDict[str, asyncio.Task[Served | None]] = OrderedDict()
        self._shared_bytes = 0
        self.withheld: dict[str, str] = {}  # addresses that pages did not get, and why

    async def fetch(self, request: Request) -> Served | None:
        """None if it fails, or must not be sent. Raises RefusedError if the scan itself must stop."""
        url = urls.resolve(request.url, request.url)
        if url is None:
            return None
        if request.method != "GET" or request.resource_type not in _SHARED_TYPES:
            return await self._follow(url, request)
        if url not in self._shared:
            self._shared[url] = asyncio.create_task(self._follow(url, request))
            self._shared[url].add_done_callback(self._make_room)
        self._shared.move_to_end(url)
        return await asyncio.shield(self._shared[url])

    def _make_room(self, fetched: asyncio.Task[Served | None]) -> None:
        self._shared_bytes += _size(fetched)
        while self._shared_bytes > _KEPT_BYTES and self._shared:
            self._shared_bytes -= _size(self._shared.popitem(last=False)[1])

    async def _follow(self, url: str, request: Request) -> Served | None:
        """The browser gets only the last answer: it would follow a redirect past the relay."""
        method, body = request.method, request.post_data_buffer or b""
        headers = {
            name.title(): value
            for name, value in request.headers.items()
            if name not in _NOT_FORWARDED and not name.startswith(":")
        }
        for _ in range(MAX_HOPS + 1):
            reply = await self._send(url, method, headers, body)
            if reply is None or not reply.answer.location:
                return Served.of(reply) if reply else None
            if reply.status not in (307, 308):
                method, body = "GET", b""
            if urls.origin_of(reply.answer.location) != urls.origin_of(url):
                headers = {name: value for name, value in headers.items() if name not in _FOR_ONE_ORIGIN}
            url = reply.answer.location
        return None

    async def _send(self, url: str, method: str, headers: dict[str, str], body: bytes) -> Reply | None:
        check = Check(url, Need.UNLINKED | Need.BROWSER, Need.BROWSER, body=body)
        check.method, check.fixed_method, check.extra_headers = method, True, headers
        check.retries_are_over = method != "GET"
        try:
            if why := self._scope.refusal(url, Need.UNLINKED | Need.PAGE):
                raise RefusedError(why)
            reply = await send(self._crawler, check)
        except RefusedError as refusal:
            if refusal.why in (Skip.MAX_REQUESTS, Skip.OFFLINE):
                raise
            self._withhold(url, refusal.why)
            return None
        fault = reply.answer.fault
        if fault in (Fault.PRIVATE_ADDRESS, Fault.BOT_WALL, Fault.HOST_CLOSED):
            self._withhold(url, fault)
        return None if fault else reply

    def _withhold(self, url: str, why: str) -> None:
        if len(self.withheld) < 1000:
            self.withheld[url.partition("?")[0]] = why


def _size(fetched: asyncio.Task[Served | None]) -> int:
    served = fetched.done() and not fetched.cancelled() and not fetched.exception() and fetched.result()
    return len(served.body) if served else 0
