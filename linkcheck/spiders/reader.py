"""From a reply to the item that tells of it."""

from functools import partial

from linkcheck.core.content import Format, Kind
from linkcheck.core.facts import SITEMAP_DEPTH, Address, Fault, Need
from linkcheck.extract.css import read_css
from linkcheck.extract.document import Document, Source, UnreadableError
from linkcheck.extract.elements import refresh_target
from linkcheck.extract.html import read_html
from linkcheck.extract.parser_pool import ParserPool
from linkcheck.extract.sitemap import NotASitemapError, read_sitemap
from linkcheck.items import Checked
from linkcheck.scan import Scan
from linkcheck.signin.login_pages import is_sign_in
from linkcheck.soft404.error_page import Likeness
from linkcheck.soft404.prober import Soft404Prober
from linkcheck.transport.messages import Reply

MAX_SITEMAP_LEVELS = 4


class Reader:
    def __init__(self, scan: Scan, parsers: ParserPool, error_pages: Soft404Prober) -> None:
        self._parsers = parsers
        self._scan = scan
        self._error_pages = error_pages

    async def read(self, address: Address, reply: Reply) -> Checked:
        result = reply.result
        if reply.body_format is None:
            return Checked(address, result)
        try:
            document = reply.unchanged or await self._document(address, reply)
        except UnreadableError as error:
            # /sitemap.xml is only a guess, and many sites answer it with some page.
            is_declared = address.needs & (Need.LINKED | Need.PAGE) == Need.LINKED
            if is_declared or not isinstance(error, NotASitemapError):
                result.fault, result.detail = Fault.UNDECODABLE, str(error)
            return Checked(address, result)

        is_page = reply.body_format is Format.HTML and bool(result.read_for & Need.PAGE)
        if is_page and document.demands_sign_in and not is_sign_in(document.url):
            result.fault = Fault.SIGN_IN_REQUIRED
            return Checked(address, result)
        likeness = Likeness.OTHER
        if is_page and document.text:
            likeness = await self._error_pages.likeness(document.url, document.text)
        if likeness not in (Likeness.OTHER, Likeness.UNSURE, Likeness.NEARLY_HOME_PAGE):
            document.links.clear()  # its relative links would lead to more of its kind, without end
            result.etag = ""
            return Checked(address, result, document)
        if likeness is Likeness.OTHER and not (result.read_for & Need.TEXT or document.says_not_found):
            document.text = None
        # A 304 would stand for a page that was never held against the error page, or for an old Refresh.
        etag = "" if self._error_pages.probe_failed or "Refresh" in reply.fields else reply.header("ETag")
        is_storable = etag.isascii() and etag.isprintable() and len(etag) <= 1000
        if not reply.unchanged and is_storable and self._scan.network.credentials.hide(etag) == etag:
            result.etag = etag
        return Checked(address, result, document, is_page)

    async def _document(self, address: Address, reply: Reply) -> Document:
        if reply.body_format is Format.HTML:
            return await self._page(reply)
        if reply.body_format is Format.CSS:
            return await self._parsers.parse(
                partial(read_css, reply.url, reply.result.content_type, reply.body)
            )
        if address.depth >= SITEMAP_DEPTH + MAX_SITEMAP_LEVELS:
            raise UnreadableError(f"sitemaps are nested more than {MAX_SITEMAP_LEVELS} deep")
        document = await self._parsers.parse(partial(read_sitemap, reply.url, reply.body))
        if not self._scan.scope.is_own(reply.url):
            # Such as the live site's sitemap, named by a copy of the site on this machine.
            scope, staging = self._scan.scope, self._scan.network.staging
            document.keep_pages(lambda url: scope.is_own(staging.on_copy(url) if staging else url))
        return document

    async def _page(self, reply: Reply) -> Document:
        scan, needs = self._scan, reply.result.read_for
        if scan.error_page and needs & Need.PAGE:
            needs |= Need.TEXT
        credentials = scan.network.credentials
        read = partial(read_html, reply.url, needs=needs, hide=credentials.hide if credentials else None)
        if scan.renderer and scan.scope.is_own(reply.url):
            rendered = await scan.renderer.render(reply)
            document = await self._parsers.parse(partial(read, "text/html; charset=utf-8", rendered.markup))
            rendered.complete(document, reply.result)
        else:
            document = await self._parsers.parse(partial(read, reply.result.content_type, reply.body))
        if reply.result.anonymous:
            document.anchors = None  # members may be shown another page
        if document.text:
            document.text.whole &= not reply.truncated
        if needs & Need.PAGE and (target := refresh_target(reply.header("Refresh"))):
            document.add(Source("header", "Refresh", Kind.PAGE), target)
        return document
