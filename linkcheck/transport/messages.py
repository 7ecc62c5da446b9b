"""The requests and responses of a scan."""

from time import monotonic

from multidict import CIMultiDict, CIMultiDictProxy
from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from linkcheck.core import urls
from linkcheck.core.content import Format
from linkcheck.core.facts import Address, Fault, Result, Skip
from linkcheck.extract.document import Document

_NO_HEADERS: CIMultiDictProxy[str] = CIMultiDictProxy(CIMultiDict())


class Check(Request):
    """A request for one address. A middleware that wants it sent again changes it and returns it."""

    def __init__(
        self, url: str, needs: int, reading: int = 0, address: Address | None = None, body: bytes = b""
    ) -> None:
        # Scrapy would escape the address differently from a browser. Naming the handler saves it a parse.
        super().__init__(url, body=body, meta={"verbatim_url": True, "download_handler": "http"})
        self.origin = urls.parts_of(url)
        self.needs = needs
        self.reading = reading  # the needs for which the body is wanted; with none, headers are enough
        self.address = address  # the frontier's entry that this request serves, if any
        self.extra_headers: dict[str, str] = {}
        self.anonymous = False  # it must not get the user's credentials
        self.alone = False  # no other request to its host may be under way
        self.head_failed = False
        self.fresh_connection = False
        self.retries = 0
        self.rechecks = 0
        self.retries_are_over = False
        self.seconds_lost = 0.0
        self.refusals = 0  # by a rate limit
        self.outages = 0
        self.is_control = False  # asked while another request waits for the answer
        self.fixed_method = False  # a browser, or an API, has chosen it
        self.least_timeout = 0.0


class Reply(Response):
    """An answer or a failure. Failures are responses too, so that each policy sees both in one place."""

    def __init__(
        self,
        result: Result,
        fields: CIMultiDictProxy[str] = _NO_HEADERS,
        body: bytes = b"",
        body_format: Format | None = None,
        *,
        truncated: bool = False,
        sent: bool = True,
    ) -> None:
        super().__init__(result.url, result.status or 0, body=body)
        self.result = result
        self.fields = fields  # in place of `headers`, which takes quadratic time to fill
        self.body_format = body_format  # None if the body was not read
        self.unchanged: Document | None = None  # what an earlier scan read, in place of the body
        self.truncated = truncated
        self.was_crowded = False  # its host had other requests of the scan to work on
        self.sent = sent
        self.sent_at = monotonic()

    def header(self, name: str) -> str:
        return as_text(self.fields.get(name, ""))

    @classmethod
    def unsent(cls, request: Check, fault: Fault, detail: str = "") -> "Reply":
        return cls(Result(request.url, fault=fault, detail=detail, read_for=request.reading), sent=False)


class ExchangeError(Exception):
    def __init__(self, fault: Fault, detail: str = "") -> None:
        super().__init__(fault, detail)
        self.fault = fault
        self.detail = detail


class SkippedError(IgnoreRequest):
    """A policy keeps the request from being sent."""

    def __init__(self, why: Skip, explanation: str = "") -> None:
        super().__init__(explanation or why)
        self.why = why


def as_text(header_value: str) -> str:
    """aiohttp keeps bytes that are not UTF-8 as surrogates, which cannot be stored."""
    return header_value if header_value.isascii() else header_value.encode(errors="replace").decode()
