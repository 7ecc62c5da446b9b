"""Adds a document's links to the frontier, with what the document tells about each."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import filterfalse
from typing import cast

from linkcheck.core import urls
from linkcheck.core.content import Kind
from linkcheck.core.facts import Address, Need, Result
from linkcheck.core.scope import Scope
from linkcheck.extract.document import Document, Invalid, Links, Mail, Source
from linkcheck.patterns.sessions import Sessions
from linkcheck.patterns.views import LinkingPage, View
from linkcheck.scheduler.frontier import Frontier
from linkcheck.signin import tokens, trust
from linkcheck.signin.actions import names_an_action
from linkcheck.signin.tokens import Token
from linkcheck.subresources import mixed_content
from linkcheck.verdicts import fragments

_MOST_KINDS_SEEN, _MOST_SEEN = 100, 50_000


@dataclass(slots=True)
class Found:
    """What one document links to."""

    page: LinkingPage | None
    depth: int
    is_followed: bool = True
    targets: list[int] = field(default_factory=list)  # the id of each link's address, or 0
    new: list[Address] = field(default_factory=list)  # those that no earlier document had
    new_views: dict[str, View] = field(default_factory=dict)
    view_ids: set[int] = field(default_factory=set)


class LinkIntake:
    def __init__(self, scope: Scope, frontier: Frontier, sessions: Sessions) -> None:
        self._scope = scope
        self._frontier = frontier
        self._sessions = sessions
        self._tokens_in = lru_cache(maxsize=32_768)(self._find_tokens)
        self._addresses_by_pattern: Counter[str] = Counter()
        # By source and depth: the ids of the addresses that the frontier has been given so.
        self._seen: defaultdict[tuple[Source, int], dict[str | None, int]] = defaultdict(lambda: {None: 0})

    def add(self, document: Document, result: Result, found: Found) -> None:
        """Fills in `found`. The document loses its secrets and tokens."""
        if self._scope.credentials:
            document.censor(self._scope.credentials.hide)
        for source, links in document.links.items():
            written = "".join(links.raws)
            linked = self._addresses(document, source)
            if self._sessions.are_in(written + document.base):
                linked = list(map(self._without_session, linked))
                links.raws[:] = map(self._sessions.without_id, links.raws)
                result.etag = ""  # the next scan must see the cookie that goes with them
            if source.is_unwritten:
                result.etag = ""  # the page need not change when the missing one is written
            if (
                self._scope.signed_in
                or source.is_button
                or not found.is_followed
                or "@" in written
                or (self._scope.fragments and "#" in written)
            ):
                ids = self._want_each(document, source, linked, result, found)
            else:
                ids = self._want_unseen(document, source, linked, result, found)
            found.targets += map(ids.__getitem__, linked)
            if None in linked:  # no row will show these, and a data: address can be megabytes long
                for index, url in enumerate(linked):
                    if url is None:
                        links.raws[index], links.texts[index] = "data:", ""

    def _without_session(self, url: str | None) -> str | None:
        return self._sessions.without_id(url) if url and self._is_own(url) else url

    def _is_own(self, url: str) -> bool:
        return not isinstance(url, Invalid) and self._scope.is_own(url)

    def _want_unseen(
        self, document: Document, source: Source, linked: list[str | None], result: Result, found: Found
    ) -> Mapping[str | None, int]:
        """Like `_want_each` for ordinary links, but skips those that earlier pages had too."""
        if len(self._seen) > _MOST_KINDS_SEEN or len(self._seen[source, found.depth]) > _MOST_SEEN:
            self._seen.clear()
        seen = self._seen[source, found.depth]
        unseen = cast(list[str], list(filterfalse(seen.__contains__, linked)))  # it has None
        if not unseen:
            return seen
        needs = source.needs
        if any(isinstance(url, Invalid) or self._tokens_in(url, needs) for url in unseen):
            return self._want_each(document, source, linked, result, found)
        views: dict[str | None, int] = {}  # another page's link to the same address may be an ordinary one
        for url in dict.fromkeys(unseen):
            address = self._want(url, source, needs, found)
            (views if address is None or address.pattern else seen)[url] = address.id if address else 0
        return views | {url: seen[url] for url in linked if url not in views} if views else seen

    def _want(self, url: str, source: Source, needs: int, found: Found) -> Address | None:
        """None for a link that is not to be checked."""
        if isinstance(url, Mail):  # it counts as linked only once its domain proves not to exist
            return self._frontier.want(url, 0, found.depth)
        view = self._view_at(url, source, found.page) if found.page else None
        if source.is_unwritten and not self._is_own(url):
            needs = needs & ~Need.UNWRITTEN | Need.SAFE
        elif source.is_unwritten and found.page and found.page.is_machinery:
            return None  # as in an old revision
        if view and (source.is_button or source.kind is Kind.FILE):
            needs |= Need.NOFOLLOW
        if view and view.names_a_page:
            needs |= Need.NAMES_A_PAGE
        if view and self._addresses_by_pattern[view.pattern] >= 2:
            needs |= Need.RECURRING
        last_id, pattern = self._frontier.last_id, view.pattern if view else ""
        if (
            not view
            and found.page
            and (found.page.is_machinery or source.is_button)
            and not source.is_canonical
        ):
            pattern = self._frontier.pattern_of(url)  # a tool's link makes no address an ordinary one
        address = self._frontier.want(url, needs if found.is_followed else 0, found.depth, pattern=pattern)
        if source.mixed and found.is_followed and not self._scope.excludes(url):
            secure = mixed_content.https_form(url, self._scope.staging)
            self._frontier.want(secure, mixed_content.needs_of_https_form(needs), found.depth)
        if address.id > last_id > 0:
            found.new.append(address)
            if view:
                found.new_views[url] = view
                self._addresses_by_pattern[view.pattern] += 1
        if address.pattern:
            found.view_ids.add(address.id)
        return address

    def _view_at(self, url: str, source: Source, page: LinkingPage) -> View | None:
        if url == page.url:  # such as a link to one of its anchors, or its canonical address
            return View(page.pattern, page.level) if page.pattern else None
        is_feed = source.kind is Kind.FILE and source.element == "link"
        may_be_one = (source.kind is Kind.PAGE or is_feed) and not (
            source.is_canonical or source.is_unwritten
        )
        return page.view_at(url, source.is_button or is_feed) if may_be_one and self._is_own(url) else None

    def _want_each(
        self, document: Document, source: Source, linked: list[str | None], result: Result, found: Found
    ) -> Mapping[str | None, int]:
        """Returns the id of each address. Tokens are hidden in `linked` too."""
        links = document.links[source]
        needs = self._needs(source, links, linked, result)
        # No browser loads a feed unasked, so a member's feed may carry a key, as a link may.
        is_like_a_link = self._scope.signed_in and source.kind is Kind.FILE and not source.listed
        judged_as = Need.LINKED | Need.PAGE if is_like_a_link else source.needs
        if acting := {url: each for url in needs if (each := self._tokens_in(url, judged_as))}:
            result.etag = ""  # the stored links lack their tokens, which the next scan may be told to use
            self._hide_tokens(acting, links, linked, needs)
            if document.text:
                in_paths = [token for each in acting.values() for token in each if not token.name]
                document.text.link_paths = [tokens.hide(each, in_paths) for each in document.text.link_paths]
        if self._scope.fragments and source.needs & Need.PAGE:
            for raw, url in zip(links.raws, linked, strict=True):
                if url and "#" in raw and fragments.to_check(raw):
                    needs[url] |= Need.ANCHORS
        if "@" in "".join(links.raws):
            for raw, url in zip(links.raws, linked, strict=True):
                if url and urls.has_login(raw):
                    needs[url] |= Need.WITH_LOGIN
            for column in links:
                column[:] = [urls.hide_password(text) if "@" in text else text for text in column]
        wanted = {url: self._want(url, source, each, found) for url, each in needs.items()}
        return {None: 0} | {url: address.id if address else 0 for url, address in wanted.items()}

    def _hide_tokens(
        self, acting: dict[str, list[Token]], links: Links, linked: list[str | None], needs: dict[str, int]
    ) -> None:
        for index, url in enumerate(linked):
            if url in acting:
                for column in links:
                    column[index] = tokens.hide(column[index], acting[url])
                linked[index] = tokens.hide(url, acting[url])
        for url, its_tokens in acting.items():
            usual = needs.pop(url)
            can_be_allowed = usual & Need.SAFE and all(token.name for token in its_tokens)
            needs[tokens.hide(url, its_tokens)] = usual & ~Need.SAFE | (Need.TOKEN if can_be_allowed else 0)

    def _addresses(self, document: Document, source: Source) -> list[str | None]:
        linked, staging = document.addresses(source), self._scope.staging
        return [url and staging.on_copy(url) for url in linked] if staging and not source.mixed else linked

    def _find_tokens(self, url: str, needs: int) -> list[Token]:
        return [] if isinstance(url, Invalid) else self._scope.tokens_in(url, needs)

    def _needs(
        self, source: Source, links: Links, linked: list[str | None], result: Result
    ) -> dict[str, int]:
        needs = dict.fromkeys(filter(None, linked), source.needs)
        if not (source.is_button or self._scope.signed_in):
            return needs
        own = [
            (url, text) for url, text in zip(linked, links.texts, strict=True) if url and self._is_own(url)
        ]
        for url, _ in own if source.is_button else ():
            if names_an_action(url):
                needs[url] &= ~Need.SAFE
        if self._scope.signed_in:
            for (url, _), evidence in zip(own, self._evidence(source, own, result), strict=True):
                needs[url] |= evidence
        return needs

    def _evidence(self, source: Source, own: list[tuple[str, str]], result: Result) -> list[int]:
        """The needs that speak for or against sending credentials to each of these addresses."""
        if source.is_button or source.acts:
            return [Need.BUTTON] * len(own)
        if source.element in ("a", "area"):
            return trust.needs_by_label(own)
        if source.kind not in (Kind.PAGE, Kind.FRAME):
            return [Need.LOADED] * len(own)
        # Many sites give any address as its own canonical one, so that counts only on a trusted page.
        if source.listed or (source.is_canonical and not result.anonymous):
            for url, _ in own:
                self._scope.trust.learn(url)
            return [Need.NAMED] * len(own)
        return [0] * len(own)
