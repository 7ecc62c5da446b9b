"""Runs a page's scripts in Chromium, and returns the markup that they leave."""

import asyncio
import html
from contextlib import suppress
from time import monotonic
from typing import Any

from playwright.async_api import Error as BrowserError
from playwright.async_api import Page, Route
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy_playwright.page import PageMethod

from linkcheck.core.extract.document import UnreadableError
from linkcheck.core.scope import Scope
from linkcheck.transport.browser import launch
from linkcheck.transport.browser.relay import Relay, Served
from linkcheck.transport.messages import Reply
from linkcheck.transport.network import Network

MAX_SECONDS = 30
_QUIET_SECONDS = 0.5  # with no request and no change, after which a page counts as finished
_MAX_RESTLESS_SECONDS = 5  # for pages that poll or animate, and so are never quiet
# Images, media, fonts and frames add no links to the page, and are tested like any other link.
_RELAYED_TYPES = ("script", "stylesheet", "xhr", "fetch")
_RELAYED_METHODS = ("GET", "HEAD", "POST")

_COUNT_ELEMENTS = "document.getElementsByTagName('*').length"
_SERIALISE = """() => {
    const shadowRoots = [];
    for (const roots = [document]; roots.length;) {
        for (const element of roots.pop().querySelectorAll('*')) {
            if (element.shadowRoot) { roots.push(element.shadowRoot); shadowRoots.push(element.shadowRoot); }
        }
    }
    return [document.baseURI, document.documentElement?.getHTML({shadowRoots}).toWellFormed() ?? ''];
}"""


class Renderer:
    def __init__(self, crawler: Crawler, scope: Scope, network: Network) -> None:
        """Must be made before the crawler's settings are frozen. Raises ScanError."""
        options = network.options
        launch.configure(crawler.settings, options.per_host)
        self._crawler = crawler
        self._credentials = network.credentials
        self._relay = Relay(crawler, scope)
        self._tabs = asyncio.Semaphore(options.per_host)
        self._context = {
            "user_agent": options.user_agent,
            "service_workers": "block",
            "accept_downloads": False,
        }
        self._has_started = False

    async def render(self, reply: Reply) -> bytes:
        """Raises UnreadableError, RefusedError, or ScanError if there is no browser."""
        async with self._tabs:
            tab = _Tab(reply, self._relay)
            request = Request(
                reply.url,
                meta={
                    "verbatim_url": True,
                    "download_handler": launch.HANDLER,
                    "playwright": True,
                    "playwright_context_kwargs": self._context,
                    "playwright_page_init_callback": tab.open,
                    "playwright_page_goto_kwargs": {"wait_until": "commit"},
                    "playwright_page_methods": [PageMethod(tab.read)],
                },
            )
            try:
                await tab.run(
                    asyncio.create_task(
                        self._crawler.engine.downloader.handlers.download_request_async(request)
                    )
                )
            except BrowserError as error:
                cause = error.message.partition("\n")[0][:200]
                if not (self._has_started or tab.page):
                    raise launch.cannot_start(cause) from None
                raise UnreadableError(f"Chromium failed on it: {cause}") from None
            self._has_started = True
            return self._credentials.hide_in(tab.markup.encode())

    def notes(self) -> list[str]:
        withheld = self._relay.withheld
        if not withheld:
            return []
        url, why = min(withheld.items())
        others = f" and {len(withheld) - 1:,} more" if len(withheld) > 1 else ""
        return [
            f"Pages were rendered without {self._credentials.hide_in(url.encode()).decode()} "
            f"({why.replace('_', ' ')}){others}, so links that those would add were not checked."
        ]


class _Tab:
    def __init__(self, reply: Reply, relay: Relay) -> None:
        self._first_answer: Served | None = Served.of(reply)
        self._relay = relay
        self._pending = 0
        self._busy_at = monotonic()
        self._sent_on_to: list[str] = []
        self._finished: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.page: Page | None = None
        self.markup = ""

    async def run(self, download: asyncio.Future[Any]) -> None:
        """Until the markup is read. The handler's own wait for the load event might never end."""
        try:
            await asyncio.wait(
                [download, self._finished], timeout=MAX_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
            if self._finished.done():
                self._finished.result()
            elif download.done():
                download.result()
            else:
                raise UnreadableError(f"it did not finish rendering within {MAX_SECONDS} seconds")
        finally:
            download.cancel()
            download.add_done_callback(lambda task: task.cancelled() or task.exception())
            self._finished.cancel()
            if self.page:
                with suppress(BrowserError):
                    await self.page.close()

    async def open(self, page: Page, request: Request) -> None:
        self.page = page
        page.on("popup", lambda popup: popup.close())
        await page.route("**", self._route)  # the last route that is added comes first

    async def read(self, page: Page) -> None:
        await page.wait_for_load_state("domcontentloaded")
        began, elements = monotonic(), 0
        while self._pending or monotonic() - self._busy_at < _QUIET_SECONDS:
            await asyncio.sleep(0.05)
            before, elements = elements, await page.evaluate(_COUNT_ELEMENTS)
            restless_for = monotonic() - began
            if elements != before:
                self._busy_at = monotonic()
            if restless_for > _MAX_RESTLESS_SECONDS * (3 if self._pending else 1):
                break
        base, markup = await page.evaluate(_SERIALISE)
        onward = "".join(
            f'<meta http-equiv="refresh" content="0;{html.escape(url)}">' for url in self._sent_on_to
        )
        self.markup = f'<!doctype html><base href="{html.escape(base)}">{markup}{onward}'
        if not self._finished.done():
            self._finished.set_result(None)

    async def _route(self, route: Route) -> None:
        self._pending += 1
        try:
            served = await self._serve(route)
            with suppress(BrowserError):  # the page has been closed meanwhile
                if served:
                    await route.fulfill(status=served.status, headers=served.headers, body=served.body)
                else:
                    await route.abort()
        except Exception as error:
            if not self._finished.done():
                self._finished.set_exception(error)
        finally:
            self._pending -= 1
            self._busy_at = monotonic()

    async def _serve(self, route: Route) -> Served | None:
        request = route.request
        if request.is_navigation_request():
            served, self._first_answer = self._first_answer, None
            if served is None and request.method == "GET" and request.frame.parent_frame is None:
                self._sent_on_to.append(request.url)
            return served or Served(204, {}, b"")  # with 204, the browser stays where it is
        if request.resource_type in _RELAYED_TYPES and request.method in _RELAYED_METHODS:
            return await self._relay.fetch(request)
        return None
