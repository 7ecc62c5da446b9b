"""The download handler for a build folder."""

from multidict import CIMultiDict, CIMultiDictProxy
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler

from linkcheck.build_folder import File, media_type_of
from linkcheck.core import content
from linkcheck.core.content import MAX_BODY_BYTES, MAX_BODY_MEGABYTES
from linkcheck.core.facts import Fault, Need, Result
from linkcheck.transport.messages import Check, Reply
from linkcheck.transport.network import Network


class FolderHandler(BaseDownloadHandler):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        folder = Network.of(crawler).folder
        assert folder
        self._folder = folder

    async def download_request(self, request: Request) -> Reply:
        assert isinstance(request, Check)
        result = Result(request.url, 404, read_for=request.reading)
        try:
            file = self._folder.find(request.url)
            return self._serve(file, result) if file else Reply(result, sent=False)
        except OSError as error:
            result.status, result.fault, result.detail = (
                None,
                Fault.UNDECODABLE,
                error.strerror or "I/O error",
            )
            return Reply(result, sent=False)

    def _serve(self, file: File, result: Result) -> Reply:
        if not self._folder.holds(file):
            result.fault = Fault.OUTSIDE_FOLDER
        elif file.lacks_slash:
            result.status, result.location = 301, file.url.removesuffix("index.htm")
        else:
            result.status, result.content_type = 200, media_type_of(file)
            if file.url == result.url or result.read_for & Need.BROWSER:
                return self._with_body(file, result)
            result.url, result.read_for = file.url, 0  # a file is read once, however many addresses it has
        return Reply(result, sent=False)

    def _with_body(self, file: File, result: Result) -> Reply:
        body_format = content.format_of(result.read_for, result.content_type) if result.read_for else None
        body = self._folder.read(file, MAX_BODY_BYTES + 1) if body_format else b""
        if len(body) > MAX_BODY_BYTES:
            result.fault, result.detail = Fault.TOO_LARGE, f"over {MAX_BODY_MEGABYTES} MB"
            return Reply(result, sent=False)
        fields = CIMultiDictProxy(CIMultiDict({"Content-Type": result.content_type}))
        return Reply(result, fields, body, body_format, sent=False)
