"""From a reply to the item that tells of it."""

import asyncio
from functools import partial

from linkcheck.core.content import Format, Kind
from linkcheck.core.extract.css import read_css
from linkcheck.core.extract.document import Document, Source, UnreadableError
from linkcheck.core.extract.elements import refresh_target
from linkcheck.core.extract.html import read_html
from linkcheck.core.extract.sitemap import NotASitemapError, read_sitemap
from linkcheck.core.facts import SITEMAP_DEPTH, Address, Fault, Need
from linkcheck.core.soft404 import Likeness
from linkcheck.items import Checked
from linkcheck.scan import Scan
from linkcheck.transport.messages import Reply
from linkcheck.transport.threads import in_thread

MAX_PARSE_SECONDS = 15
MAX_SITEMAP_LEVELS = 4
_LARGE = 64 * 1024


class Reader:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan

    async def read(self, address: Address, reply: Reply) -> Checked:
        answer = reply.answer
        if reply.body_format is None:
            return Checked(address, answer)
        try:
            document = reply.unchanged or await self._document(address, reply)
        except UnreadableError as error:
            # /sitemap.xml is only a guess, and many sites answer it with some page.
            if address.needs & Need.LINKED or not isinstance(error, NotASitemapError):
                answer.fault, answer.detail = Fault.UNDECODABLE, str(error)
            return Checked(address, answer)
        is_page = reply.body_format is Format.HTML and bool(answer.read_for & Need.PAGE)
        if is_page and self._is_like_the_error_page(document):
            # Its relative links would lead to more of its kind, without end.
            document.links.clear()
            answer.etag = ""
            return Checked(address, answer, document)
        if not answer.read_for & Need.TEXT:
            document.text = None
        if not reply.unchanged and (etag := reply.header("ETag")).isascii() and etag.isprintable():
            answer.etag = etag[:1000]
        return Checked(address, answer, document, is_page)

    async def _document(self, address: Address, reply: Reply) -> Document:
        url, answer, body = reply.url, reply.answer, reply.body
        if reply.body_format is Format.SITEMAP:
            if address.depth >= SITEMAP_DEPTH + MAX_SITEMAP_LEVELS:
                raise UnreadableError(f"sitemaps are nested more than {MAX_SITEMAP_LEVELS} deep")
            return await _patiently(partial(read_sitemap, url, body))
        if reply.body_format is Format.CSS:
            return await _patiently(partial(read_css, url, answer.content_type, body))

        needs, content_type = answer.read_for, answer.content_type
        if self._scan.error_page and needs & Need.PAGE:
            needs |= Need.TEXT
        renderer = self._scan.scope.is_own(url) and self._scan.renderer
        if renderer:
            body, content_type = await renderer.render(reply), "text/html; charset=utf-8"
        work = partial(read_html, url, content_type, body, needs, self._scan.scope.signed_in)
        document = work() if len(body) < _LARGE else await _patiently(work)
        if document.text:
            document.text.whole &= not reply.truncated
            document.text.scripted &= not renderer  # what the scripts do is known now
        if needs & Need.PAGE and (target := refresh_target(reply.header("Refresh"))):
            document.add(Source("header", "Refresh", Kind.PAGE), target)
        return document

    def _is_like_the_error_page(self, document: Document) -> bool:
        error_page = self._scan.error_page
        return bool(
            error_page
            and document.text
            and error_page.likeness(document.url, document.text) is not Likeness.OTHER
        )


async def _patiently(work: partial[Document]) -> Document:
    """Other answers flow meanwhile, and so do not seem to time out."""
    try:
        return await asyncio.wait_for(in_thread(work), MAX_PARSE_SECONDS)
    except TimeoutError:
        raise UnreadableError(f"parsing took over {MAX_PARSE_SECONDS} seconds") from None
