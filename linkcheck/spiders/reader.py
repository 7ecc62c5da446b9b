"""Reads an exchange's body: its links, and whether it is only an error page."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from linkcheck.core import content
from linkcheck.core.content import Format, Kind
from linkcheck.core.facts import SITEMAP_DEPTH, Address, Fault, Need
from linkcheck.extract.css import read_css
from linkcheck.extract.document import Document, Source, UnreadableError
from linkcheck.extract.elements import refresh_target
from linkcheck.extract.html import read_html
from linkcheck.extract.parser_pool import ParserPool
from linkcheck.extract.pdf import read_pdf
from linkcheck.extract.sitemap import NotASitemapError, read_sitemap
from linkcheck.scan import Scan
from linkcheck.scheduler.recorder import Checked
from linkcheck.signin.login_pages import is_sign_in
from linkcheck.soft404.error_page import Likeness
from linkcheck.soft404.prober import Soft404Prober
from linkcheck.subresources.policies import Policies, mark
from linkcheck.transport.exchange import Exchange

MAX_SITEMAP_LEVELS = 4
_FOUND_BY_A_SUBCLASS = Source("spider", "link", Kind.PAGE)


class Reader:
    def __init__(self, scan: Scan, parsers: ParserPool, prober: Soft404Prober) -> None:
        self._parsers = parsers
        self._scan = scan
        self._prober = prober
        self._start_pages_policies = Policies()

    async def read(self, address: Address, exchange: Exchange, more_links: Iterable[str] = ()) -> Checked:
        result = exchange.result
        if exchange.is_reused:
            return Checked(address, result, exchange.stored_document)
        result.nosniff |= exchange.header("X-Content-Type-Options").lower().startswith("nosniff")
        if exchange.body_format is None:
            result.has_no_length = exchange.header("Content-Length") == "0"
            return Checked(address, result)
        if exchange.body or not (exchange.truncated or exchange.stored_document):
            result.sniffed = content.sniff(exchange.body)
        if exchange.body_format is Format.START:
            return Checked(address, result)
        try:
            document = exchange.stored_document or await self._document(address, exchange)
        except UnreadableError as error:
            # /sitemap.xml is only a guess, and many sites answer it with some page.
            is_declared = address.needs & (Need.LINKED | Need.PAGE) == Need.LINKED
            if is_declared or not isinstance(error, NotASitemapError):
                result.fault, result.detail = Fault.UNDECODABLE, str(error)
            return Checked(address, result)

        is_page = exchange.body_format is Format.HTML and bool(result.read_for & Need.PAGE)
        if is_page and document.demands_sign_in and not is_sign_in(document.url):
            result.fault = Fault.SIGN_IN_REQUIRED
            return Checked(address, result)
        if is_page:
            self._scan.sessions.learn(document, exchange.header_values("Set-Cookie"))
        self._mark_subresources(document, exchange, is_page)
        for link in more_links:
            document.add(_FOUND_BY_A_SUBCLASS, link)
        likeness = Likeness.OTHER
        if is_page and document.text:
            likeness = await self._prober.likeness(document.url, document.text)
        if likeness not in (Likeness.OTHER, Likeness.UNSURE, Likeness.NEARLY_HOME_PAGE):
            document.links.clear()  # its relative links would lead to more of its kind, without end
            result.etag = ""
            self._scan.frontier.refund_page()
            return Checked(address, result, document)
        text = document.text
        lines = text.lines if text and text.whole and self._scan.survey.wants_text(address) else None
        is_evidence = result.read_for & Need.TEXT or document.says_not_found or (text and text.sign_in_form)
        if likeness is Likeness.OTHER and not is_evidence:
            document.text = None
        if not (exchange.stored_document or self._must_be_read_each_time(document)):
            result.etag = self._etag_to_store(exchange)
        return Checked(address, result, document, is_page, lines=lines)

    def _mark_subresources(self, document: Document, exchange: Exchange, is_page: bool) -> None:
        scope = self._scan.scope
        if is_page:
            security = exchange.header_values("Content-Security-Policy")
            policies = Policies.of_page(document, exchange.header("Referrer-Policy"), security)
            if document.url == scope.start_page:
                self._start_pages_policies = policies
                self._scan.store.scan.progress.upgrades_requests = policies.upgrades_requests
        else:  # a stylesheet serves many pages, which are taken to be like the first
            policies = self._start_pages_policies._replace(
                referrer=exchange.header("Referrer-Policy").lower()
            )
        if not exchange.stored_document:
            mark(document, policies, scope.staging)

    def _must_be_read_each_time(self, document: Document) -> bool:
        """Whether the store lacks something of it, or a new header could change its links."""
        rules_stylesheets = document.security_policy and document.url == self._scan.scope.start_page
        return bool(document.is_noindex or rules_stylesheets or any(each.mixed for each in document.links))

    async def lines_of(self, exchange: Exchange) -> list[str]:
        """The text of a page that has been read without it."""
        result = exchange.result
        with suppress(UnreadableError):
            read = partial(read_html, result.url, result.content_type, exchange.body, Need.TEXT)
            if text := (await self._parsers.parse(read)).text:
                return text.lines
        return []

    def _etag_to_store(self, exchange: Exchange) -> str:
        # A 304 would stand for a page that was never compared with the error page, or for an old Refresh.
        if self._prober.probe_failed or self._scan.needs_every_body or "Refresh" in exchange.headers:
            return ""
        etag = exchange.header("ETag")
        is_storable = etag.isascii() and etag.isprintable() and len(etag) <= 1000
        return etag if is_storable and self._scan.network.credentials.hide(etag) == etag else ""

    async def _document(self, address: Address, exchange: Exchange) -> Document:
        if exchange.body_format is Format.HTML:
            return await self._page(address, exchange)
        if exchange.body_format is Format.CSS:
            return await self._parsers.parse(
                partial(read_css, exchange.result.url, exchange.result.content_type, exchange.body)
            )
        if exchange.body_format is Format.PDF:
            exchange.result.content_type = content.PDF  # it may have come as a download of no type
            return await self._parsers.parse(partial(read_pdf, exchange.result.url, exchange.body))
        if address.depth >= SITEMAP_DEPTH + MAX_SITEMAP_LEVELS:
            raise UnreadableError(f"sitemaps are nested more than {MAX_SITEMAP_LEVELS} deep")
        document = await self._parsers.parse(partial(read_sitemap, exchange.result.url, exchange.body))
        if not self._scan.scope.is_own(exchange.result.url):
            # Such as the live site's sitemap, named by a copy of the site on this machine.
            scope, staging = self._scan.scope, self._scan.network.staging
            document.keep_pages(lambda url: scope.is_own(staging.on_copy(url) if staging else url))
        return document

    async def _page(self, address: Address, exchange: Exchange) -> Document:
        scan, needs = self._scan, exchange.result.read_for
        if needs & Need.PAGE and (scan.error_page or scan.survey.wants_text(address)):
            needs |= Need.TEXT
        credentials = scan.network.credentials
        read = partial(
            read_html, exchange.result.url, needs=needs, hide=credentials.hide if credentials else None
        )
        if scan.renderer and scan.scope.is_own(exchange.result.url):
            rendered = await scan.renderer.render(exchange)
            document = await self._parsers.parse(partial(read, "text/html; charset=utf-8", rendered.markup))
            rendered.complete(document, exchange.result)
        else:
            document = await self._parsers.parse(partial(read, exchange.result.content_type, exchange.body))
        document.is_noindex |= "noindex" in exchange.header("X-Robots-Tag").lower()
        if exchange.result.anonymous:
            document.anchors = None  # members may be shown another page
        if document.text:
            document.text.whole &= not exchange.truncated
        if needs & Need.PAGE and (target := refresh_target(exchange.header("Refresh"))):
            document.add(Source("header", "Refresh", Kind.PAGE), target)
        return document
