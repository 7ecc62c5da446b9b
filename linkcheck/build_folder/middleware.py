"""Answers the requests for a build folder's addresses from its files."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from linkcheck.build_folder.files import File, media_type_of
from linkcheck.core import content, urls
from linkcheck.core.content import MAX_BODY_BYTES, MAX_BODY_MEGABYTES
from linkcheck.core.facts import Fault, Need, Result
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import state_of
from linkcheck.transport.responses import response_for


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
            if file := self._folder.find(state.url):
                self._serve(file, exchange)
        except OSError as error:
            raise state.fail_unsent(Fault.UNDECODABLE, error.strerror or "I/O error") from None
        exchange.status = exchange.result.status or 0
        return response_for(request, exchange, self.network)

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
