"""Keys Scrapy's HTTP cache by how much of the body was read."""

from hashlib import sha1

from scrapy import Request
from scrapy.utils.request import RequestFingerprinter

from linkcheck.transport.request_state import state_of


class ReadingAwareFingerprinter(RequestFingerprinter):
    """A GET that only tests stops at the headers. Its empty body must not be taken for the page later."""

    def fingerprint(self, request: Request) -> bytes:
        state = state_of(request)
        if state is None or state.is_foreign:
            return super().fingerprint(request)
        return sha1(f"{request.method} {request.url} {state.reading} ".encode() + request.body).digest()
