"""Answers the requests for a build folder's addresses from its files."""

from html import escape
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from linkcheck.build_folder.files import File, media_type_of
from linkcheck.core import content, urls
from linkcheck.core.content import MAX_BODY_BYTES, MAX_BODY_MEGABYTES
from linkcheck.core.facts import Fault, Need, Result, Skip
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import SkippedError, state_of
from linkcheck.transport.responses import read_head, response_for

if TYPE_CHECKING:
    from linkcheck.build_folder.router import Router


class ServeBuildFolder(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if self.network.folder is None:
            raise NotConfigured
        self._folder = self.network.folder

    async def process_request(self, request: Request) -> Response | None:
        state = state_of(request)
        if not (state and urls.is_within(state.url, self.options.start.url)):
            return None
        exchange = state.exchange = Exchange(Result(state.url, 404, read_for=state.reading))
        try:
            if self._folder.router:
                self._route(self._folder.router, exchange)
            elif file := self._folder.find(state.url):
                self._serve(file, exchange)
        except OSError as error:
            raise state.fail_unsent(Fault.UNDECODABLE, error.strerror or "I/O error") from None
        exchange.status = exchange.result.status or 0
        return response_for(request, exchange, self.network)

    def _route(self, router: "Router", exchange: Exchange) -> None:
        url = exchange.result.url
        route = router.route(url)
        if route.status is None:
            assert route.rule
            router.note_unchecked(route.rule)
            raise SkippedError(Skip.EXCLUDED)
        if route.file is None:
            exchange.status = route.status
            if route.location:
                exchange.headers["Location"] = route.location.encode(errors="replace")
            read_head(exchange, self.network)
            return
        own_url = router.url_of(route.file)
        # A fallback is read at each address, so that soft 404 detection can compare it with the probe.
        self._serve(route.file._replace(url=url if route.is_fallback else own_url or url), exchange)
        is_elsewhere = route.is_fallback and url != own_url and not exchange.result.read_for & Need.BROWSER
        if is_elsewhere and exchange.body_format is content.Format.HTML:
            # Its relative links would otherwise lead to ever deeper copies of it.
            exchange.body += f'<base href="{escape(own_url or route.file.url)}">'.encode()

    def _serve(self, file: File, exchange: Exchange) -> None:
        result = exchange.result
        if not self._folder.holds(file):
            result.fault = Fault.OUTSIDE_FOLDER
        elif file.lacks_slash:
            result.status, result.location = 301, file.url.removesuffix("index.htm")
            exchange.headers["Location"] = result.location
        else:
            result.status, result.content_type = 200, media_type_of(file)
            exchange.headers["Content-Type"] = result.content_type
            if file.url == result.url or result.read_for & Need.BROWSER:
                self._read(file, exchange)
            else:  # a file is read once, however many addresses it has
                result.url, result.read_for = file.url, 0

    def _read(self, file: File, exchange: Exchange) -> None:
        result = exchange.result
        body_format = content.format_of(result.read_for, result.content_type) if result.read_for else None
        body = self._folder.read(file, MAX_BODY_BYTES + 1) if body_format else b""
        if result.content_type.startswith("image/"):
            exchange.headers["Content-Length"] = (self._folder.path / file.name).stat().st_size
        if len(body) > MAX_BODY_BYTES:
            result.fault, result.detail = Fault.TOO_LARGE, f"over {MAX_BODY_MEGABYTES} MB"
        else:
            exchange.body, exchange.body_format = body, body_format
