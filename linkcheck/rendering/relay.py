"""Fetches what a page asks for through the scan's own downloader, so that every policy applies to it."""

import asyncio
import json
import re
from collections import OrderedDict
from typing import NamedTuple

from playwright.async_api import Request
from scrapy import Request as ScrapyRequest
from scrapy.crawler import Crawler

from linkcheck.core import urls
from linkcheck.core.chains import MAX_HOPS
from linkcheck.core.facts import Need, Skip
from linkcheck.core.scope import Scope
from linkcheck.signin.credentials import Credentials
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.fetch import send
from linkcheck.transport.network import Network
from linkcheck.transport.request_state import RequestState, SkippedError
from linkcheck.verdicts import table as verdicts

_KEPT_BYTES = 64 * 2**20
_SHARED_TYPES = ("script", "stylesheet")
_NOT_FORWARDED = frozenset({"host", "connection", "content-length", "accept-encoding", "user-agent"})
_FOR_ONE_ORIGIN = ("Authorization", "Cookie")
_NOT_SERVED = frozenset(
    {"content-encoding", "content-length", "transfer-encoding", "connection", "location", "link"}
)
_RELATIVE_IMPORT = re.compile(rb"""\b(?:from|import)\s*["']\.{0,2}/""")


class Served(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes

    @classmethod
    def of(cls, exchange: Exchange) -> "Served":
        headers = {
            name: (b"\n" if name == "set-cookie" else b", ").join(values).decode(errors="replace")
            for spelt, values in exchange.headers.items()
            if (name := spelt.decode(errors="replace").lower()) not in _NOT_SERVED
        }
        return cls(exchange.status, headers, exchange.body)


class Withheld(NamedTuple):
    """A request that gets no response from the relay, though a visitor's browser might have got one."""

    why: str
    blocked: bool = False  # by a bot wall or a rate limit


class Relay:
    def __init__(self, crawler: Crawler, scope: Scope, credentials: Credentials) -> None:
        self._crawler = crawler
        self._scope = scope
        self._credentials = credentials
        # Playwright turns the browser's cache off, and every page would fetch the same scripts again.
        self._shared: OrderedDict[str, asyncio.Task[Served | Withheld]] = OrderedDict()
        self._shared_bytes = 0

    async def fetch(self, url: str, request: Request, anonymous: bool) -> Served | Withheld:
        """Fetches one of a page's requests. Raises SkippedError if the scan itself must stop.

        `anonymous` says that the page was requested without the credentials.
        """
        if request.method != "GET" or request.resource_type not in _SHARED_TYPES:
            return await self._follow(url, request, anonymous)
        if url not in self._shared:
            self._shared[url] = asyncio.create_task(self._follow(url, request, anonymous=False))
            self._shared[url].add_done_callback(self._make_room)
        self._shared.move_to_end(url)
        return await asyncio.shield(self._shared[url])

    def _make_room(self, fetched: asyncio.Task[Served | Withheld]) -> None:
        self._shared_bytes += _size(fetched)
        while self._shared_bytes > _KEPT_BYTES and self._shared:
            self._shared_bytes -= _size(self._shared.popitem(last=False)[1])

    async def _follow(self, url: str, request: Request, anonymous: bool) -> Served | Withheld:
        """Follows redirects and returns the last response: the browser would follow them past the relay."""
        method, body = request.method, request.post_data_buffer or b""
        headers = {
            name.title(): value for name, value in request.headers.items() if name not in _NOT_FORWARDED
        }
        # A script called toggle.js does nothing on the server, but a call for data may.
        needs = Need.UNLINKED | Need.LOADED | (0 if request.resource_type in _SHARED_TYPES else Need.PAGE)
        if staging := Network.of(self._crawler).staging:
            url = staging.on_copy(url)
        for hops in range(MAX_HOPS + 1):
            state = RequestState(url, Need.UNLINKED | Need.BROWSER, Need.BROWSER)
            state.fixed_method, state.anonymous, state.retries_are_over = True, anonymous, method != "GET"
            exchange = await self._send(state.to_request(method=method, headers=headers, body=body), needs)
            if isinstance(exchange, Withheld):
                return exchange
            if not exchange.result.location:
                is_moved_module = hops and request.resource_type == "script" and "Origin" in headers
                return (
                    _forwarding(exchange)
                    if is_moved_module and _RELATIVE_IMPORT.search(exchange.body)
                    else Served.of(exchange)
                )
            if exchange.status not in (307, 308):
                method, body = "GET", b""
            if urls.origin_of(exchange.result.location) != urls.origin_of(url):
                headers = {name: value for name, value in headers.items() if name not in _FOR_ONE_ORIGIN}
            url = exchange.result.location
        return Withheld("too many redirects")

    async def _send(self, relayed: ScrapyRequest, needs: int) -> Exchange | Withheld:
        if (
            why := self._scope.skip_reason(relayed.url, needs)
            or self._would_leak(relayed)
            or self._would_act(relayed, needs)
        ):
            return Withheld(why)
        try:
            exchange = await send(self._crawler, relayed)
        except SkippedError as skipped:
            if skipped.why in (Skip.MAX_REQUESTS, Skip.OFFLINE):
                raise
            return Withheld(skipped.why)
        result = exchange.result
        if (result.is_blocked or result.fault or exchange.status >= 500) and (
            verdict := verdicts.of_result(result)
        ):
            return Withheld(verdict.reason, result.is_blocked)
        return exchange

    def _would_act(self, relayed: ScrapyRequest, needs: int) -> Skip | None:
        if not (needs & Need.PAGE and self._scope.signed_in and self._scope.is_own(relayed.url)):
            return None
        acts = self._scope.withholds_credentials(relayed.url, needs) or self._scope.tokens_in(
            relayed.url, needs
        )
        return Skip.UNSAFE if acts else None

    def _would_leak(self, relayed: ScrapyRequest) -> Skip | None:
        sent = f"{relayed.headers}{relayed.body!r}"
        is_elsewhere = not self._credentials.headers_for(urls.origin_of(relayed.url))
        return Skip.UNSAFE if is_elsewhere and self._credentials.hide(sent) != sent else None


def _forwarding(module: Exchange) -> Served:
    """A stub that imports a redirected module from its final URL, to which its imports are relative."""
    url = json.dumps(module.result.url)
    script = f"import * as all from {url}; export * from {url}; export default all.default;"
    return Served.of(module)._replace(body=script.encode())


def _size(fetched: asyncio.Task[Served | Withheld]) -> int:
    served = fetched.done() and not fetched.cancelled() and not fetched.exception() and fetched.result()
    return len(served.body) if isinstance(served, Served) else 0
