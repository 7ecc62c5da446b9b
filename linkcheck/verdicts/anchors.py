"""Finds the links whose page works, but lacks the anchor that they name."""

from collections.abc import Iterator, Set
from functools import lru_cache

from linkcheck.core.chains import Chain
from linkcheck.core.content import Kind
from linkcheck.items import Occurrence
from linkcheck.report.places import Places
from linkcheck.store.store import Store
from linkcheck.verdicts import fragments
from linkcheck.verdicts.judge import Judge
from linkcheck.verdicts.table import Listing

_STILL_OPENS = (Listing.INTERNAL_REDIRECTS, Listing.EXTERNAL_REDIRECTS)


class Anchors:
    def __init__(self, store: Store, judge: Judge, places: Places) -> None:
        self._places = places
        self._store = store
        self._judge = judge
        self._anchors_at = lru_cache(maxsize=4096)(store.documents.anchors_at)
        self._page = lru_cache(maxsize=1024)(self._find_page)

    def has(self, address_id: int, fragment: str) -> bool | None:
        """Whether the page has this anchor, or None if the scan cannot tell."""
        page = self._page(address_id)
        return fragments.exists(fragment, page[1], page[0].final_url) if page else None

    def missing(self) -> Iterator[tuple[str, int, Occurrence]]:
        """Yields each link to a missing anchor: its URL with the fragment, its address id and its place."""
        for document, targets in self._store.documents.all():
            for (source, raw, text), target in zip(document, targets, strict=True):
                if not (target and "#" in raw and source.kind in (Kind.PAGE, Kind.FRAME)):
                    continue
                fragment = fragments.to_check(raw)
                is_plainly_there = not fragment or fragment in (self._anchors_at(target) or ())
                if not is_plainly_there and self.has(target, fragment) is False:
                    url = f"{self._store.addresses.get(target).url}#{fragments.as_sent(fragment)}"
                    yield url, target, self._places.of(document, source, raw, text)

    def _find_page(self, address_id: int) -> tuple[Chain, Set[str]] | None:
        decision = self._judge.decide(self._store.addresses.get(address_id))
        verdict = decision.verdict
        opens = verdict is None or verdict.listing in _STILL_OPENS or verdict.only_for
        if not opens or decision.not_checked or decision.chain.fragment:
            return None
        page = self._store.addresses.find(decision.chain.final_url)
        anchors = self._anchors_at(page.id) if page else None
        return None if anchors is None else (decision.chain, anchors)
