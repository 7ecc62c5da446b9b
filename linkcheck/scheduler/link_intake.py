"""Adds a document's links to the frontier, with what the document tells about each."""

from collections import defaultdict
from functools import lru_cache

from linkcheck.core import urls
from linkcheck.core.content import Kind
from linkcheck.core.facts import Need, Result
from linkcheck.core.scope import Scope
from linkcheck.core.staging import Staging
from linkcheck.extract.document import Document, Invalid, Links, Source
from linkcheck.scheduler.frontier import Frontier
from linkcheck.signin import tokens, trust
from linkcheck.signin.actions import names_an_action
from linkcheck.signin.tokens import Token
from linkcheck.verdicts import fragments

_MOST_KINDS_SEEN, _MOST_SEEN = 100, 50_000


class LinkIntake:
    def __init__(self, scope: Scope, frontier: Frontier, staging: Staging | None) -> None:
        self._scope = scope
        self._want = frontier.want
        self._staging = staging
        self._tokens_in = lru_cache(maxsize=32_768)(self._find_tokens)
        # By source and depth: the ids of the addresses that the frontier has been given so.
        self._seen: defaultdict[tuple[Source, int], dict[str | None, int]] = defaultdict(lambda: {None: 0})

    def add(self, document: Document, result: Result, depth: int) -> list[int]:
        """Returns the id of each link's address, or 0. The document loses its secrets and tokens."""
        if self._scope.credentials:
            document.censor(self._scope.credentials.hide)
        targets: list[int] = []
        for source, links in document.links.items():
            found = self._addresses(document, source)
            written = "".join(links.raws)
            if (
                self._scope.signed_in
                or source.is_button
                or "@" in written
                or (self._scope.fragments and "#" in written)
            ):
                ids = self._want_each(document, source, found, result, depth)
            else:
                ids = self._want_unseen(document, source, found, result, depth)
            targets += map(ids.__getitem__, found)
            if None in found:  # no row will show these, and a data: address can be megabytes long
                for index, url in enumerate(found):
                    if url is None:
                        links.raws[index], links.texts[index] = "data:", ""
        return targets

    def _want_unseen(
        self, document: Document, source: Source, found: list[str | None], result: Result, depth: int
    ) -> dict[str | None, int]:
        """Like `_want_each` for ordinary links, but skips those that earlier pages had too."""
        if len(self._seen) > _MOST_KINDS_SEEN or len(self._seen[source, depth]) > _MOST_SEEN:
            self._seen.clear()
        seen = self._seen[source, depth]
        unseen = [url for url in found if url and url not in seen]
        if any(isinstance(url, Invalid) or self._tokens_in(url, source.needs) for url in unseen):
            return self._want_each(document, source, found, result, depth)
        for url in unseen:
            seen[url] = self._want(url, source.needs, depth).id
        return seen

    def _want_each(
        self, document: Document, source: Source, found: list[str | None], result: Result, depth: int
    ) -> dict[str | None, int]:
        """Returns the id of each address. Tokens are hidden in `found` too."""
        links = document.links[source]
        needs = self._needs(source, links, found, result)
        # No browser loads a feed unasked, so a member's feed may carry a key, as a link may.
        is_like_a_link = self._scope.signed_in and source.kind is Kind.FILE and not source.listed
        judged_as = Need.LINKED | Need.PAGE if is_like_a_link else source.needs
        if acting := {url: each for url in needs if (each := self._tokens_in(url, judged_as))}:
            result.etag = ""  # the stored links lack their tokens, which the next scan may be told to use
            self._hide_tokens(acting, links, found, needs)
            if document.text:
                in_paths = [token for each in acting.values() for token in each if not token.name]
                document.text.link_paths = [tokens.hide(each, in_paths) for each in document.text.link_paths]
        if self._scope.fragments and source.needs & Need.PAGE:
            for raw, url in zip(links.raws, found, strict=True):
                if url and "#" in raw and fragments.to_check(raw):
                    needs[url] |= Need.ANCHORS
        if "@" in "".join(links.raws):
            for raw, url in zip(links.raws, found, strict=True):
                if url and urls.has_login(raw):
                    needs[url] |= Need.WITH_LOGIN
            for column in links:
                column[:] = [urls.hide_password(text) if "@" in text else text for text in column]
        return {None: 0} | {url: self._want(url, each, depth).id for url, each in needs.items()}

    def _hide_tokens(
        self, acting: dict[str, list[Token]], links: Links, found: list[str | None], needs: dict[str, int]
    ) -> None:
        for index, url in enumerate(found):
            if url in acting:
                for column in links:
                    column[index] = tokens.hide(column[index], acting[url])
                found[index] = tokens.hide(url, acting[url])
        for url, its_tokens in acting.items():
            usual = needs.pop(url)
            can_be_allowed = usual & Need.SAFE and all(token.name for token in its_tokens)
            needs[tokens.hide(url, its_tokens)] = usual & ~Need.SAFE | (Need.TOKEN if can_be_allowed else 0)

    def _addresses(self, document: Document, source: Source) -> list[str | None]:
        found, staging = document.addresses(source), self._staging
        return [url and staging.on_copy(url) for url in found] if staging else found

    def _find_tokens(self, url: str, needs: int) -> list[Token]:
        return [] if isinstance(url, Invalid) else self._scope.tokens_in(url, needs)

    def _needs(self, source: Source, links: Links, found: list[str | None], result: Result) -> dict[str, int]:
        needs = dict.fromkeys(filter(None, found), source.needs)
        if not (source.is_button or self._scope.signed_in):
            return needs
        own = [
            (url, text)
            for url, text in zip(found, links.texts, strict=True)
            if url and not isinstance(url, Invalid) and self._scope.is_own(url)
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
