"""One page in the browser: answers its requests, waits until it is finished, and takes its markup."""

import asyncio
import html
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from playwright.async_api import Error as BrowserError
from playwright.async_api import Page, Request, Route

from linkcheck.core import urls
from linkcheck.core.content import Kind
from linkcheck.core.facts import Fault, Need, Result
from linkcheck.extract.document import Document, Source, UnreadableError
from linkcheck.rendering.relay import Relay, Served, Withheld
from linkcheck.signin.credentials import Credentials
from linkcheck.transport.exchange import Exchange

MAX_SECONDS = 30
_QUIET_SECONDS = 0.5  # with no request and no change, after which a page counts as finished
_MAX_RESTLESS_SECONDS = 5  # for pages that poll or animate, and so are never quiet
_MAX_WAITING_SECONDS = 15
# Images, media, fonts and frames add no links to the page, and are tested like any other link.
_RELAYED_TYPES = ("script", "stylesheet", "xhr", "fetch")
_RELAYED_METHODS = ("GET", "HEAD", "POST")
_LOADED_KINDS = frozenset({Kind.SCRIPT, Kind.STYLESHEET, Kind.IMAGE, Kind.FONT, Kind.MEDIA})

_STATE = "[document.readyState == 'loading', document.getElementsByTagName('*').length]"
_SERIALISE = """() => {
    const shadowRoots = [];
    for (const roots = [document]; roots.length;) {
        for (const element of roots.pop().querySelectorAll('*')) {
            if (element.shadowRoot) { roots.push(element.shadowRoot); shadowRoots.push(element.shadowRoot); }
        }
    }
    return [`${document.baseURI}`, `${document.documentElement?.getHTML({shadowRoots}) ?? ''}`];
}"""


@dataclass
class Rendered:
    markup: bytes = b""
    loaded: dict[str, Kind] = field(default_factory=dict)  # Kind.PAGE for a client-side redirect
    withheld: dict[str, Withheld] = field(default_factory=dict)
    partial: bool = False  # it lacks data, or a script of the site's own

    def complete(self, document: Document, result: Result) -> None:
        """Add what the markup does not show."""
        if result.read_for & Need.PAGE:
            written = {url for source in document.links for url in document.addresses(source)}
            written |= {
                url.replace("http:", "https:", 1) for url in written if url
            }  # as browsers upgrade them
            for url, kind in self.loaded.items():
                if url not in written:
                    document.add(Source("browser", "location" if kind is Kind.PAGE else "request", kind), url)
        if self.partial or Kind.PAGE in self.loaded.values():
            document.anchors = None
        if document.text:
            document.text.scripted, document.text.partial = False, self.partial
        for url, withheld in self.withheld.items():
            if withheld.blocked and urls.site_of(url) == urls.site_of(document.url):
                result.fault, result.detail = Fault.BOT_WALL, "it kept data or a script from the page"


class Tab:
    def __init__(self, exchange: Exchange, relay: Relay, credentials: Credentials, slack: float) -> None:
        """`slack` is the extra time to allow for the host's throttling."""
        self._site = urls.site_of(exchange.result.url)
        self._first_answer: Served | None = Served.of(exchange)
        self._anonymous = exchange.result.anonymous
        self._relay = relay
        self._credentials = credentials
        self._slack = slack
        self._pending: dict[Request, str] = {}
        self._busy_at = monotonic()
        self._is_leaving = False
        self._finished: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.page: Page | None = None
        self.rendered = Rendered()

    async def run(self, download: asyncio.Future[Any]) -> None:
        """Waits until the markup is read. The handler's own wait for the load event might never end."""
        seconds = MAX_SECONDS + self._slack
        try:
            await asyncio.wait(
                [download, self._finished], timeout=seconds, return_when=asyncio.FIRST_COMPLETED
            )
            if self._finished.done():
                self._finished.result()
            elif download.done():
                download.result()
            else:
                raise UnreadableError(f"it did not finish rendering within {seconds:.0f} seconds")
        finally:
            download.cancel()
            download.add_done_callback(lambda task: task.cancelled() or task.exception())
            self._finished.cancel()
            if self.page:
                with suppress(BrowserError):
                    await self.page.close()

    async def open(self, page: Page, request: object) -> None:
        self.page = page
        page.on("popup", lambda popup: popup.close())
        await page.route("**", self._route)  # the last route that is added comes first

    async def read(self, page: Page) -> None:
        await self._settle(page)
        for request, url in self._pending.items():
            self._withhold(url, request, Withheld("timeout"))
        base, markup = await page.evaluate(_SERIALISE)
        self.rendered.markup = f'<!doctype html><base href="{html.escape(base)}">{markup}'.encode(
            errors="replace"
        )
        if not self._finished.done():
            self._finished.set_result(None)

    async def _settle(self, page: Page) -> None:
        began, state = monotonic(), [True, 0]
        while True:
            await asyncio.sleep(0.05)
            before, state = state, await page.evaluate(_STATE)
            now = monotonic()
            if state != before:
                self._busy_at = now
            # A client-side redirect stops the parser permanently.
            if self._pending or (state[0] and not self._is_leaving):
                if now - began > _MAX_WAITING_SECONDS + self._slack:
                    return
            elif now - self._busy_at > _QUIET_SECONDS or now - began > _MAX_RESTLESS_SECONDS + self._slack:
                return

    async def _route(self, route: Route) -> None:
        try:
            served = await self._serve(route.request)
            with suppress(BrowserError):  # the page has been closed meanwhile
                if served:
                    await route.fulfill(status=served.status, headers=served.headers, body=served.body)
                else:
                    await route.abort()
        except Exception as error:
            if not self._finished.done():
                self._finished.set_exception(error)
        finally:
            self._pending.pop(route.request, None)
            self._busy_at = monotonic()

    async def _serve(self, request: Request) -> Served | None:
        if request.is_navigation_request():
            return self._navigate(request)
        try:
            url = urls.resolve(self._credentials.hide(request.url), request.url)
        except ValueError:  # Chromium accepts some invalid hosts
            return None
        if url and request.resource_type in _LOADED_KINDS and request.method == "GET":
            self.rendered.loaded[url] = Kind(request.resource_type)
        if not (url and request.resource_type in _RELAYED_TYPES and request.method in _RELAYED_METHODS):
            return None
        self._pending[request] = url
        served = await self._relay.fetch(url, request, self._anonymous)
        if isinstance(served, Served):
            return served
        self._withhold(url, request, served)
        return None

    def _navigate(self, request: Request) -> Served:
        served, self._first_answer = self._first_answer, None
        if served is None and request.frame.parent_frame is None:
            self._is_leaving = True
            if request.method == "GET":
                self.rendered.loaded[request.url.partition("#")[0]] = Kind.PAGE
        return served or Served(204, {}, b"")  # with 204, the browser stays where it is

    def _withhold(self, url: str, request: Request, withheld: Withheld) -> None:
        if not self._finished.done():
            self.rendered.withheld[url] = withheld
            self.rendered.partial |= (
                request.resource_type in ("xhr", "fetch") or urls.site_of(url) == self._site
            )
