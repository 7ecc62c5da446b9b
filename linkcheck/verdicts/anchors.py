"""Finds the links whose page works, but lacks the anchor that they name."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from linkcheck.core.content import Kind
from linkcheck.core.page_anchors import PageAnchors
from linkcheck.core.scope import Scope
from linkcheck.items import Occurrence
from linkcheck.report.places import Places
from linkcheck.store.store import Store
from linkcheck.suggestions.near_anchors import NearAnchors
from linkcheck.suggestions.suggestion import Suggestion
from linkcheck.verdicts import fragments
from linkcheck.verdicts.fragments import Presence
from linkcheck.verdicts.judge import Judge
from linkcheck.verdicts.table import MISSING_FRAGMENT, OPEN, Listing, Verdict, by_hand, probable

_STILL_OPENS = (Listing.INTERNAL_REDIRECTS, Listing.EXTERNAL_REDIRECTS)
MOST_REFRESHES = 3
_DROPPED = probable(
    "missing_fragment",
    "The page refreshes to {final_url}, and browsers drop the anchor on the way",
    "Link straight to the new page.",
)
_MAY_BE_SCRIPTED = by_hand("missing_fragment", "The page has no such anchor, unless a script makes it", OPEN)


class _Page(NamedTuple):
    url: str
    anchors: PageAnchors
    is_rendered: bool


class _Outcome(NamedTuple):
    presence: Presence
    page: _Page | None = None  # where the visitor ends up
    is_dropped: bool = False  # by a meta refresh on the way


class Anchors:
    def __init__(self, store: Store, scope: Scope, judge: Judge, places: Places) -> None:
        self._places = places
        self._is_own = scope.is_own
        self._store = store
        self._judge = judge
        self._anchors_at = lru_cache(maxsize=4096)(store.documents.anchors_at)
        self._page = lru_cache(maxsize=1024)(self._find_page)
        self._near = lru_cache(maxsize=64)(self._index)

    def has(self, address_id: int, fragment: str) -> bool | None:
        """Whether the link leads to this anchor, or None if the scan cannot tell."""
        presence, _, is_dropped = self._follow(address_id, fragment)
        return False if is_dropped else {Presence.THERE: True, Presence.MISSING: False}.get(presence)

    def missing(self) -> Iterator[tuple[str, int, Occurrence]]:
        """Yields each link to a missing anchor: its URL with the fragment, its address id and its place."""
        for document, targets in self._store.documents.all():
            for (source, raw, text), target in zip(document, targets, strict=True):
                if not (target and "#" in raw and source.kind in (Kind.PAGE, Kind.FRAME)):
                    continue
                fragment = fragments.to_check(raw)
                if not fragment or fragment in (self._anchors_at(target) or ()):
                    continue
                presence, _, is_dropped = self._follow(target, fragment)
                if is_dropped or presence in (Presence.MISSING, Presence.DOUBTFUL):
                    url = f"{self._store.addresses.get(target).url}#{fragments.as_sent(fragment)}"
                    yield url, target, self._places.of(document, source, raw, text)

    def explain(self, url: str, address_id: int) -> tuple[Verdict, Suggestion | None]:
        """The verdict on a URL that `missing` gave, and what it was meant as, if that is known."""
        address, _, fragment = url.partition("#")
        presence, page, is_dropped = self._follow(address_id, fragment)
        assert page
        if not is_dropped:
            if presence is Presence.DOUBTFUL:
                return _MAY_BE_SCRIPTED, None
            return MISSING_FRAGMENT, self._near(page.url).suggest(address, fragment)
        verdict = _DROPPED.about(final_url=page.url)
        if presence is Presence.THERE:
            evidence = "The page that it refreshes to has the anchor."
            return verdict, Suggestion("move", evidence, "redirect", f"{page.url}#{fragment}")
        return verdict, self._near(page.url).suggest(page.url, fragment)

    def _follow(self, address_id: int, fragment: str) -> _Outcome:
        """Looks for the anchor in the page, and then in those that it refreshes to."""
        page, is_dropped = self._page(address_id), False
        for _ in range(MOST_REFRESHES + 1):
            if page is None:
                break
            presence = fragments.presence(fragment, page.anchors, page.url, page.is_rendered)
            target, _, own_fragment = page.anchors.refresh.partition("#")
            if presence is Presence.THERE or target in ("", page.url):
                return _Outcome(presence, page, is_dropped)
            if own_fragment:  # which replaces the link's, as a redirect's does
                break
            is_dropped |= not page.anchors.keeping_fragment
            address = self._store.addresses.find(target)
            page = self._page(address.id) if address else None
        return _Outcome(Presence.UNKNOWN)

    def _find_page(self, address_id: int) -> _Page | None:
        decision = self._judge.decide(self._store.addresses.get(address_id))
        verdict, url = decision.verdict, decision.chain.final_url
        opens = verdict is None or verdict.listing in _STILL_OPENS or verdict.only_for
        if not opens or decision.not_checked or decision.chain.fragment:
            return None
        anchors = self._read(url)
        is_rendered = "render" in self._store.scan.mode and self._is_own(url)
        return _Page(url, anchors, is_rendered) if anchors else None

    def _read(self, url: str) -> PageAnchors | None:
        address = self._store.addresses.find(url)
        stored = self._anchors_at(address.id) if address else None
        return None if stored is None else PageAnchors.from_list(stored)

    def _index(self, url: str) -> NearAnchors:
        return NearAnchors(self._read(url) or PageAnchors())
