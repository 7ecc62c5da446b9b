"""Runs a page's scripts in Chromium, through scrapy-playwright."""

import asyncio
import re

from playwright.async_api import Error as BrowserError
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod

from linkcheck.core import urls
from linkcheck.core.scope import Scope
from linkcheck.extract.document import UnreadableError
from linkcheck.rendering import launch
from linkcheck.rendering.relay import Relay
from linkcheck.rendering.tab import Rendered, Tab
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.network import Network

_REQUESTS_A_PAGE = 10  # a guess, for the extra time that a page needs on a throttled host
_MAX_NOTED = 1000
_HASH_ROUTE = re.compile(rb'href="/?#!?/[^"]')


class Renderer:
    def __init__(self, crawler: Crawler, scope: Scope, network: Network) -> None:
        """Must be created before the engine starts, which also starts the browser's driver."""
        options = network.options
        # It is no download handler of the crawl: it gets a page that has been downloaded already.
        self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        self._network = network
        self._relay = Relay(crawler, scope, network.credentials)
        self._tabs = asyncio.Semaphore(options.per_host)
        self._context = {
            "user_agent": options.user_agent,
            "service_workers": "block",
            "accept_downloads": False,
        }
        self._has_started = False
        self._withheld: dict[str, str] = {}
        self._saw_hash_routes = False

    async def render(self, exchange: Exchange) -> Rendered:
        """Renders a downloaded page. Raises UnreadableError, SkippedError, or ScanError without a browser."""
        async with self._tabs:
            interval = self._network.hosts[urls.parts_of(exchange.result.url).host].interval
            tab = Tab(exchange, self._relay, self._network.credentials, _REQUESTS_A_PAGE * interval)
            try:
                await tab.run(
                    asyncio.create_task(
                        self._handler.download_request(self._request(exchange.result.url, tab))
                    )
                )
            except BrowserError as error:
                cause = self._network.credentials.hide(error.message.partition("\n")[0])[:200]
                if not (self._has_started or tab.page):
                    raise launch.cannot_start(cause) from None
                raise UnreadableError(f"Chromium failed on it: {cause}") from None
        self._has_started = True
        self._saw_hash_routes |= bool(_HASH_ROUTE.search(tab.rendered.markup))
        if len(self._withheld) < _MAX_NOTED:
            self._withheld |= {url.partition("?")[0]: each.why for url, each in tab.rendered.withheld.items()}
        return tab.rendered

    def _request(self, url: str, tab: Tab) -> Request:
        meta = {
            "verbatim_url": True,
            "playwright": True,
            "playwright_context_kwargs": self._context,
            "playwright_page_init_callback": tab.open,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "playwright_page_methods": [PageMethod(tab.read)],
        }
        return Request(url, meta=meta)

    async def close(self) -> None:
        await self._handler.close()

    def notes(self) -> list[str]:
        notes = []
        if self._withheld:
            url, why = min(self._withheld.items())
            others = f" and {len(self._withheld) - 1:,} more" if len(self._withheld) > 1 else ""
            notes.append(
                f"Pages were rendered without {url} ({why.replace('_', ' ')}){others}, "
                "so links and anchors that those would add were not checked."
            )
        if self._saw_hash_routes:
            notes.append(
                "Routes after # (such as #/guide) were not opened, so the links there were not checked."
            )
        return notes
