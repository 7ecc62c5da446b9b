"""One try of a request: the result that is stored, and what else the middlewares need to know of it."""

from dataclasses import dataclass, field
from time import monotonic

from scrapy.http import Headers

from linkcheck.core.content import Format
from linkcheck.core.facts import Result
from linkcheck.extract.document import Document


@dataclass(slots=True)
class Exchange:
    result: Result
    status: int = 0  # of the response; the result's may differ, as after a 304
    headers: Headers = field(default_factory=Headers)
    body: bytes = b""
    deciding_parts: tuple[object, ...] = ()  # of the response, to notice when a middleware changes them
    body_format: Format | None = None  # None if the body was not read
    truncated: bool = False
    stored_document: Document | None = None  # what an earlier scan read, in place of the body
    is_reused: bool = False  # the result itself is an earlier scan's
    sent: bool = False
    sent_at: float = field(default_factory=monotonic)
    was_crowded: bool = False  # its host had other requests of the scan to work on

    def header(self, name: str) -> str:
        values = self.header_values(name)
        return values[0] if values else ""

    def header_values(self, name: str) -> list[str]:
        values = dict.get(self.headers, name.title().encode())  # its own look-up is slow to miss
        return [value.decode(errors="replace") for value in values] if values else []
