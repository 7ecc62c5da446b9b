"""The download handler for a build folder."""

from multidict import CIMultiDict, CIMultiDictProxy
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler

from linkcheck.build_folder import File, media_type_of
from linkcheck.core import content
from linkcheck.core.content import MAX_BODY_BYTES, MAX_BODY_MEGABYTES
from linkcheck.core.facts import Answer, Fault, Need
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
        answer = Answer(request.url, 404, read_for=request.reading)
        try:
            file = self._folder.find(request.url)
            return self._serve(file, answer) if file else Reply(answer, sent=False)
        except OSError as error:
            answer.status, answer.fault, answer.detail = (
                None,
                Fault.UNDECODABLE,
                error.strerror or "I/O error",
            )
            return Reply(answer, sent=False)

    def _serve(self, file: File, answer: Answer) -> Reply:
        if not self._folder.holds(file):
            answer.fault = Fault.OUTSIDE_FOLDER
        elif file.lacks_slash:
            answer.status, answer.location = 301, file.url.removesuffix("index.htm")
        else:
            answer.status, answer.content_type = 200, media_type_of(file)
            if file.url == answer.url or answer.read_for & Need.BROWSER:
                return self._with_body(file, answer)
            answer.url, answer.read_for = file.url, 0  # a file is read once, however many addresses it has
        return Reply(answer, sent=False)

    def _with_body(self, file: File, answer: Answer) -> Reply:
        body_format = content.format_of(answer.read_for, answer.content_type) if answer.read_for else None
        body = self._folder.read(file, MAX_BODY_BYTES + 1) if body_format else b""
        if len(body) > MAX_BODY_BYTES:
            answer.fault, answer.detail = Fault.TOO_LARGE, f"over {MAX_BODY_MEGABYTES} MB"
            return Reply(answer, sent=False)
        fields = CIMultiDictProxy(CIMultiDict({"Content-Type": answer.content_type}))
        return Reply(answer, fields, body, body_format, sent=False)
