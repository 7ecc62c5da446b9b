"""Detects soft 404s, by comparing a page with a probe: a request for an address that cannot exist."""

from functools import cached_property, lru_cache
from typing import NamedTuple

from linkcheck.core import urls
from linkcheck.core.chains import Chain, follow
from linkcheck.core.facts import FORBIDDEN, TRANSIENT, Need
from linkcheck.core.scope import Scope
from linkcheck.extract.text import PageText, says_not_found
from linkcheck.soft404 import landings
from linkcheck.soft404.error_page import ErrorPage, Likeness
from linkcheck.soft404.landings import Landing
from linkcheck.store.store import Store
from linkcheck.verdicts import table as verdicts
from linkcheck.verdicts.table import Verdict

_VERDICTS = {
    Likeness.ERROR_PAGE: verdicts.SAME_TEXT_AS_PROBE,
    Likeness.APP_SHELL: verdicts.APP_SHELL,
    Likeness.SIGN_IN: verdicts.SIGN_IN,
    Likeness.UNSURE: verdicts.HALF_RENDERED,
}


class NeededRequest(NamedTuple):
    """A request that must be made before a verdict can be reached."""

    url: str
    needs: int


class Soft404Detector:
    """Works only from the store. If a probe is not stored yet, a method returns it as `NeededRequest`."""

    def __init__(self, store: Store, scope: Scope) -> None:
        self._store = store
        self._scope = scope
        self._cached_error_page = lru_cache(maxsize=64)(self._error_page)

    def soft_404(self, chain: Chain, is_page: bool) -> Verdict | NeededRequest | None:
        verdict = self._by_landing(chain) if chain.moved else None
        return verdict or self._by_text(chain, is_page)

    def likeness(self, url: str, text: PageText) -> Likeness | NeededRequest:
        """Compares a page with the site's error page and, if it says "not found", with its section's."""
        folders = [] if landings.is_home(url) else [self.root(url)]
        section, slash, rest = urls.path_of(url).removeprefix(urls.path_of(self.root(url))).partition("/")
        if rest and self._scope.is_own(url) and says_not_found(f"{text.title} {text.heading}"):
            # No deeper, or a probe beside /questions/123/any-title would make every such page a soft 404.
            folders.append(self.root(url) + section + slash)
        for folder in folders:
            error_page = self.error_page(folder)
            if isinstance(error_page, NeededRequest):
                return error_page
            if error_page and (likeness := error_page.likeness(url, text)) is not Likeness.OTHER:
                return likeness
        return Likeness.OTHER

    def error_page(self, folder: str) -> ErrorPage | NeededRequest | None:
        """The folder's soft error page. None if a probe gets a real error, or a redirect to the home page."""
        found = self._cached_error_page(folder)
        if isinstance(found, NeededRequest):
            self.forget_error_pages()
        return found

    def forget_error_pages(self) -> None:
        self._cached_error_page.cache_clear()

    def redirects_like_folder_probe(self, chain: Chain) -> bool | NeededRequest:
        """Whether the chain redirects to the same place as a probe in its own folder.

        Too strict for a link, which may be /questions/123/old-title, but right for a guessed URL.
        """
        asked = landings.suspect_hop(chain)
        probe = self._probe(urls.folder_of(asked.rstrip("/"))) if asked else None
        if isinstance(probe, NeededRequest):
            return probe
        return bool(asked and probe and Landing.of(probe.url, probe) == Landing.of(asked, chain))

    def probe_failure(self, url: str) -> str | None:
        """Why the host's probe proved nothing, if it was sent and failed transiently."""
        result = follow(self.root(url) + self._store.scan.probe_name, self._store.addresses.result_of).result
        is_transient = result and (result.is_blocked or result.status == 503 or result.fault in TRANSIENT)
        verdict = verdicts.of_result(result) if result and is_transient else None
        return verdict.message if verdict else None

    def root(self, url: str) -> str:
        """The folder to probe for this URL. One probe serves all origins of the site."""
        return (self._scope.is_own(url) and self._scope.root) or f"{urls.origin_of(url)}/"

    def _by_landing(self, chain: Chain) -> Verdict | NeededRequest | None:
        if landings.is_named(chain, self._scope.rules.soft_404s):
            return verdicts.LANDS_AS_NAMED.about(final_url=chain.final_url)
        if landings.is_domain_market(chain.final_url) and not landings.is_domain_market(chain.url):
            probe = self._probe(self.root(chain.url))
            if isinstance(probe, NeededRequest):
                return probe
            if probe and landings.is_domain_market(probe.final_url):
                return verdicts.PARKED
        asked = landings.suspect_hop(chain)
        if asked is None:
            return None
        landing = Landing.of(asked, chain)
        folders = [self.root(asked)]
        if landing.is_home_of(asked):
            folders.append(urls.folder_of(asked.rstrip("/")))
        for folder in folders:
            probe = self._probe(folder)
            if isinstance(probe, NeededRequest):
                return probe
            if probe and Landing.of(probe.url, probe) == landing:
                return self._of_shared_landing(chain, probe)
        return verdicts.LANDS_AT_HOME if landing.is_home_of(asked) and not self._scope.is_own(asked) else None

    def _of_shared_landing(self, chain: Chain, probe: Chain) -> Verdict | NeededRequest:
        """The verdict for a link that lands where the probe does. A sign-in form may hide a real page."""
        text = None if landings.is_home(probe.final_url) else self.text(probe.url)
        if isinstance(text, NeededRequest):
            return text
        if text and text.sign_in_form:
            return verdicts.SIGN_IN
        return verdicts.REDIRECTS_LIKE_PROBE.about(final_url=chain.final_url)

    def _by_text(self, chain: Chain, is_page: bool) -> Verdict | NeededRequest | None:
        url = chain.final_url
        text = self._store.documents.text_of(url)
        own = self._scope.is_own(url)
        if text is None or not (own or self._scope.inspect) or url == self._scope.start_page:
            return None
        if text.for_sale and not own:
            probe_text = self.text(self.root(url) + self._store.scan.probe_name)
            if isinstance(probe_text, NeededRequest):
                return probe_text
            if probe_text and probe_text.for_sale:
                return verdicts.PARKED
        likeness = self.likeness(url, text)
        if isinstance(likeness, NeededRequest):
            return likeness
        if likeness in (Likeness.HOME_PAGE, Likeness.NEARLY_HOME_PAGE):
            if own and self._pages_have_their_own_titles:
                return verdicts.SHOWS_HOME_PAGE
            likeness = Likeness.APP_SHELL if likeness is Likeness.HOME_PAGE else Likeness.OTHER
        if likeness is Likeness.APP_SHELL and not is_page:
            return verdicts.SAME_TEXT_AS_PROBE  # no script can turn a page into an image
        return None if likeness is Likeness.APP_SHELL and not own else _VERDICTS.get(likeness)

    @cached_property
    def _pages_have_their_own_titles(self) -> bool:
        """Whether titles differ between pages. Only then is the home page's title on another page a sign."""
        return self._store.documents.title_count() > 1

    def _error_page(self, folder: str) -> ErrorPage | NeededRequest | None:
        probe = self._probe(folder, Need.TEXT)
        if not isinstance(probe, Chain):
            return probe
        text = None if landings.is_home(probe.final_url) else self.text(probe.url)
        if not isinstance(text, PageText):
            return text
        home = self.text(self.root(folder))
        if isinstance(home, NeededRequest):
            return home
        return ErrorPage(self._store.scan.probe_name, probe.final_url, text, home)

    def _probe(self, folder: str, reading: int = 0) -> Chain | NeededRequest | None:
        return self._working(folder + self._store.scan.probe_name, Need.GET | reading)

    def text(self, url: str) -> PageText | NeededRequest | None:
        chain = self._working(url, Need.TEXT)
        return self._store.documents.text_of(chain.final_url) if isinstance(chain, Chain) else chain

    def _working(self, url: str, needs: int) -> Chain | NeededRequest | None:
        """The URL's redirect chain if it ends in success. None if it fails, or must not be requested."""
        addresses = self._store.addresses
        address = addresses.find(url)
        chain = follow(url, addresses.result_of)
        if chain.result is None and addresses.why_skipped(chain.final_url) in FORBIDDEN:
            return None
        if chain.result is None or address is None or needs & Need.BODY & ~address.needs:
            return NeededRequest(url, needs)
        return chain if chain.result.works else None
