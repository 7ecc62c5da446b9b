"""Opens the start address, which decides what the site is."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from linkcheck.build_folder.files import BuildFolder, File, media_type_of
from linkcheck.core import content, urls
from linkcheck.core.advice import (
    Message,
    Use,
)
from linkcheck.core.chains import Chain, follow
from linkcheck.core.errors import StartError
from linkcheck.core.facts import SITEMAP_DEPTH, Fault, Need, Result, Skip
from linkcheck.core.scope import Scope
from linkcheck.scan import Scan
from linkcheck.scheduler.recorder import Checked
from linkcheck.scheduler.resume import require_rest_to_be_over, restore_frontier
from linkcheck.signin.login_pages import is_sign_in, leads_to_sign_in
from linkcheck.soft404.error_page import Likeness
from linkcheck.soft404.landings import is_home
from linkcheck.spiders.checker import Checker
from linkcheck.store import database
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.fetch import exchange_at_end
from linkcheck.transport.request_state import RequestState, SkippedError
from linkcheck.verdicts import table as verdicts

_NEEDS = Need.PAGE | Need.TEXT | Need.UNLINKED | Need.NAMED
_SIGN_IN = Message(
    "start at the site's exact origin, with a valid login or with a session cookie in ", Use("header")
)
_ADVICE_BY_FAULT = {
    Fault.OUR_NETWORK: "check this machine's network, and http_proxy and https_proxy",
    Fault.TLS_HANDSHAKE: "if the server has no https, begin the address with http://",
}
_ADVICE_BY_REASON: dict[str, str | Message] = {
    "dns": "check its spelling, and this machine's network",
    "tls": "check its certificate; SSL_CERT_FILE can name your own certificate authority",
    "timeout": Message("try again later, or raise ", Use("timeout")),
    "login": _SIGN_IN,
    "blocked": "sign in if the site is for members, or have it let the user agent linkcheck in",
    "rate_limited": Message("try again later, and lower ", Use("rate")),
    "private_address": Message("start from that address, or add its network to ", Use("allow_networks")),
}


class StartPage:
    """Follows the start's redirects, and opens the site where they end. Its methods raise ScanError."""

    def __init__(self, crawler: Crawler, checker: Checker) -> None:
        self._scan = scan = Scan.of(crawler)
        self._checker = checker
        self._url = _first_page(scan.network.folder) if scan.network.folder else scan.options.start.url
        self._exchanges: dict[str, Exchange] = {}
        self._asking = self._url

    def first_request(self) -> RequestState:
        if self._scan.store.resumed:
            require_rest_to_be_over(self._scan)
        return self._request_for(self._url)

    async def process(
        self,
        request: Request,
        state: RequestState,
        outcome: Response | BaseException,
        more_links: Iterable[str],
    ) -> RequestState | None:
        """Returns the next request to make, or None once the site is open."""
        try:
            self._exchanges[self._asking] = exchange_at_end(request, state, outcome, self._scan.network)
            chain = follow(
                self._url, lambda url: self._exchanges[url].result if url in self._exchanges else None
            )
            if chain.result is None:
                return self._request_for(chain.final_url)
            await self._read(chain, more_links)
        except SkippedError as skipped:
            raise _explain(self._url, skipped) from None
        self._exchanges.clear()
        await self._begin_the_crawl(chain.final_url)
        return None

    def _request_for(self, url: str) -> RequestState:
        _require_allowed(self._scan.scope, self._url, url)
        self._asking, reading = url, self._scan.scope.reading(self._url, _NEEDS)
        return RequestState(url, Need.UNLINKED | Need.NAMED | reading, reading)

    async def _read(self, chain: Chain, more_links: Iterable[str]) -> None:
        scan = self._scan
        _require_the_site(chain)
        scan.scope.start_page = chain.final_url
        scan.scope.trust.learn(scan.network.credentials.without_parameters(chain.final_url))
        scan.scope.root = (
            scan.options.start.url if scan.network.folder else f"{urls.origin_of(chain.final_url)}/"
        )
        hops = [
            await self._checker.reader.read(scan.frontier.reserve(url, _NEEDS, 0), exchange, more_links)
            for url, exchange in self._exchanges.items()
        ]
        _require_a_page(chain, hops[-1], scan.scope)
        scan.frontier.want(hops[-1].address.url, Need.LINKED, depth=0)  # so that it counts as checked
        for checked in hops:
            self._checker.record(checked)
        await self._checker.pass_text_on(hops[-1], next(reversed(self._exchanges.values())))

    async def _begin_the_crawl(self, start_page: str) -> None:
        scan = self._scan
        scan.started = True
        if scan.store.resumed:
            restore_frontier(scan)
        scan.store.scan.progress.root = scan.scope.root or ""
        await self._checker.prober.probe_the_root(start_page)
        _require_no_error_page(scan, start_page)
        if scan.network.folder:
            _want_all_pages(scan, scan.network.folder)
            self._record_rule_targets(scan.network.folder)
        scan.save()
        scan.is_crawling = True

    def _record_rule_targets(self, folder: BuildFolder) -> None:
        """Records each of the host's rules files as a document that links to its rules' targets."""
        with _reading(folder):
            documents = folder.rule_links.documents if folder.rule_links else {}
        for url, document in documents.items():
            address = self._scan.frontier.reserve(url, Need.UNLINKED, SITEMAP_DEPTH)
            self._checker.record(Checked(address, Result(url, 200, content_type="text/plain"), document))


def _explain(start: str, skipped: SkippedError) -> StartError:
    if skipped.why is Skip.ROBOTS:
        return StartError(start, str(skipped), Message("for a site of your own, use ", Use("robots", False)))
    if skipped.why is Skip.EXCLUDED:
        return StartError(start, str(skipped), "let it through")
    return StartError(start, f"{skipped.why} is too low to read it", Message("raise ", Use(skipped.why)))


def _require_a_page(chain: Chain, last: Checked, scope: Scope) -> None:
    start = chain.url
    _require_working(start, last.result)
    if not last.is_page:
        kind = content.media_type(last.result.content_type) or "a file"
        raise StartError(start, f"it is not a web page but {kind}", "start from an HTML page")
    text = last.document and last.document.text
    was_sent_there = chain.moved and not is_home(chain.final_url)
    if text and text.sign_in_form and (was_sent_there or scope.signed_in) and not is_sign_in(start):
        raise StartError(start, "it shows a sign-in form", _SIGN_IN)


def _want_all_pages(scan: Scan, folder: BuildFolder) -> None:
    """Adds the folder's pages, to be read after all that links reach. Raises ScanError."""
    for page in _pages(folder):
        scan.frontier.want(page.url, Need.LINKED | Need.PAGE | Need.UNLINKED, SITEMAP_DEPTH + 1)
    with _reading(folder):
        for file in folder.files() if scan.options.pdf else ():
            if media_type_of(file) == content.PDF and (url := folder.url_of(file)):
                scan.frontier.want(url, Need.LINKED | Need.PDF | Need.UNLINKED, SITEMAP_DEPTH + 1)


def _first_page(folder: BuildFolder) -> str:
    pages = [page for page in _pages(folder) if folder.holds(page)]
    if not pages and any(folder.url_of(page) is None for page in folder.pages()):
        if folder.served_at(folder.url):
            return folder.url
        raise StartError(str(folder.path), "its redirect rules leave no page to be served", "check them")
    if not pages:
        raise StartError(
            str(folder.path), "it holds no HTML file", "name the folder that the site is built into"
        )
    return min((page.url for page in pages), key=len)


def _pages(folder: BuildFolder) -> list[File]:
    """The pages that the host serves, each with the URL under which it does."""
    with _reading(folder):
        pages = (page for page in folder.pages() if not _is_a_report(folder.path / page.name))
        return [page._replace(url=url) for page in pages if (url := folder.url_of(page))]


@contextmanager
def _reading(folder: BuildFolder) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StartError(
            str(folder.path), f"{error.filename} cannot be read ({error.strerror})", "check it"
        ) from None


def _is_a_report(path: Path) -> bool:
    """Whether it is an earlier scan's report, which links to every dead address that it found."""
    return path.name == "report.html" and path.with_name(database.FILE_NAME).exists()


def _require_no_error_page(scan: Scan, start_page: str) -> None:
    error_page, text = scan.error_page, scan.store.documents.text_of(start_page)
    if (
        error_page
        and text
        and not error_page.is_like_home
        and error_page.likeness(start_page, text) is Likeness.ERROR_PAGE
    ):
        raise StartError(
            start_page, "it shows the same page as a nonexistent URL does", "check it in a browser"
        )


def _require_allowed(scope: Scope, start: str, url: str) -> None:
    if scope.excludes(url):
        matched = "it" if url == start else f"{url}, where it leads"
        raise StartError(start, f"the option exclude matches {matched}", "narrow that pattern")


def _require_the_site(chain: Chain) -> None:
    assert chain.result
    if leads_to_sign_in(chain):
        raise StartError(
            chain.url, f"it leads to a sign-in page on {urls.origin_of(chain.final_url)}", _SIGN_IN
        )
    _require_working(chain.url, chain.result)


def _require_working(start: str, result: Result) -> None:
    verdict = verdicts.of_result(result)
    if verdict:
        cause = verdict.message[0].lower() + verdict.message[1:]
        if result.url != start:
            cause += f" at {result.url}"
        advice = result.fault and _ADVICE_BY_FAULT.get(result.fault)
        raise StartError(
            start, cause, advice or _ADVICE_BY_REASON.get(verdict.reason, "check it in a browser")
        )
