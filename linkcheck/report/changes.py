"""What is new since the last scan, what persists, and what is resolved."""

from collections.abc import Set
from functools import lru_cache

from linkcheck.core import content
from linkcheck.core.chains import follow
from linkcheck.items import Row
from linkcheck.store.history import OpenRow
from linkcheck.store.store import Store
from linkcheck.verdicts import fragments
from linkcheck.verdicts.anchors import Anchors
from linkcheck.verdicts.decision import Decision
from linkcheck.verdicts.judge import Judge
from linkcheck.verdicts.table import BROKEN_LISTS, Listing

_REDIRECTS = (Listing.INTERNAL_REDIRECTS, Listing.EXTERNAL_REDIRECTS)
_SIGNED_IN = "header"
_SHOW_MORE_LINKS = {"render", _SIGNED_IN}
_FOUND_BY_PROBE = ("soft_404", "parked")


class Changes:
    def __init__(self, store: Store, judge: Judge, anchors: Anchors) -> None:
        self._store = store
        self._history = store.history
        self._judge = judge
        self._anchors = anchors
        self._mode = frozenset(store.scan.mode)
        self._targets_on = lru_cache(maxsize=1024)(self._find_targets)
        self._fragments_on = lru_cache(maxsize=64)(self._find_fragments)

    def date(self, row: Row, listing: Listing) -> None:
        """Sets the row's `change` and `first_seen`. An address that moves to another list is new there."""
        earlier = self._earlier(row, listing)
        row.change = "persistent" if earlier else "new"
        row.first_seen = earlier[0].first_seen if earlier else self._store.scan.began
        # What visitors have found broken stays theirs to find mended, though an editor sees it too.
        visitors_saw_it = any(_SIGNED_IN not in old.mode for old in earlier)
        mode = self._mode - {_SIGNED_IN} if visitors_saw_it else self._mode
        self._history.keep_open(
            OpenRow(row.url, listing, row.reason or "", row.certainty or "", row.first_seen, mode)
        )

    def is_news(self, row: Row, listing: Listing) -> bool:
        """Whether the row is new, or was another site's temporary fault and so could not fail a run."""
        if row.change == "new" or row.internal:
            return row.change == "new"
        return all(old.certainty == "temporary" for old in self._earlier(row, listing))

    def _earlier(self, row: Row, listing: Listing) -> list[OpenRow]:
        return [old for old in self._history.previous_rows(row.url) if _same_list(old.list, listing)]

    def resolve_or_remember(self) -> None:
        """Resolves or carries over each earlier row. Call it once this scan's rows are stored."""
        self._store.outages.keep(self._judge.outages.current)
        for old in self._history.previous_rows():
            listed_now = self._store.findings.list_of(old.url)
            persists = listed_now is not None and _same_list(old.list, listed_now)
            if not persists and self._works(old):
                self._resolve(old)
                continue
            former = self._history.former_referrers(old.url)
            holders = [page for page in former if self._may_hold(page, old)]
            if former and not holders and not listed_now:
                self._resolve(old)
                continue
            self._history.keep_holders(old.url, holders)
            if not persists:
                self._history.keep_open(old)

    def _resolve(self, old: OpenRow) -> None:
        if old.list != Listing.EXTERNAL_REDIRECTS:
            self._store.findings.add_resolved(old.url, old.list, old.reason, old.first_seen)

    def _works(self, old: OpenRow) -> bool:
        """Whether this scan looked as closely as the one that found the fault, and found none."""
        url, fragment = _split(old)
        address = self._store.addresses.find(url)
        if address is None:
            return False
        if fragment:
            return self._anchors.has(address.id, fragment) is True
        decision = self._judge.decide(address)
        if decision.not_checked or (decision.verdict and decision.verdict.listing not in _REDIRECTS):
            return False
        if self._only_members_saw(decision, old):
            return False
        if old.list in _REDIRECTS:
            return decision.verdict is None
        if old.reason in (*_FOUND_BY_PROBE, "unreadable") and self._store.addresses.why_skipped(
            decision.chain.final_url
        ):
            return False  # it was tested, but not read
        if old.reason in _FOUND_BY_PROBE:
            looked_as_closely = old.mode - {"fragments", "pdf"} <= self._mode
            return looked_as_closely and not self._judge.detector.probe_failure(url)
        if (
            old.reason == "unreadable"
            and "pdf" in old.mode - self._mode
            and (result := decision.chain.result)
        ):
            return content.is_html(result.content_type) or bool(self._store.documents.of(result.url))
        return True

    def _only_members_saw(self, decision: Decision, old: OpenRow) -> bool:
        """Whether a visitor found the fault, and this scan asked as a member, for whom a draft opens."""
        result = decision.chain.result
        was_signed_in = _SIGNED_IN in self._mode and decision.own and result and not result.anonymous
        return bool(was_signed_in) and _SIGNED_IN not in old.mode and old.list in BROKEN_LISTS

    def _may_hold(self, page: str, old: OpenRow) -> bool:
        """Whether the page may still hold the link. False only if it was read and lacks it, or is gone."""
        targets = self._targets_on(page)
        if targets is None or not old.mode & _SHOW_MORE_LINKS <= self._mode:
            return True
        url, fragment = _split(old)
        address = self._store.addresses.find(url)
        if address is None or address.id not in targets:
            return False
        return not fragment or (address.id, fragment) in self._fragments_on(page)

    def _find_targets(self, page: str) -> Set[int] | None:
        """The address ids that a page links to, or None if its links were not read."""
        chain = follow(page, self._store.addresses.result_of)
        if chain.result is None or (chain.moved and not chain.permanent):
            return None
        if chain.result.status in (404, 410) and not chain.result.fault:
            return frozenset()
        targets = self._store.documents.links_read_at(chain.final_url) if chain.result.works else None
        return None if targets is None else frozenset(targets)

    def _find_fragments(self, page: str) -> Set[tuple[int, str]]:
        url = follow(page, self._store.addresses.result_of).final_url
        document, targets = self._store.documents.of(url), self._store.documents.links_read_at(url)
        links = zip(document or (), targets or (), strict=True)
        return {
            (target, fragments.as_sent(fragments.to_check(raw)))
            for (_, raw, _), target in links
            if "#" in raw
        }


def _same_list(one: str, other: str) -> bool:
    return one == other or (one in BROKEN_LISTS and other in BROKEN_LISTS)


def _split(old: OpenRow) -> tuple[str, str]:
    url, _, fragment = old.url.partition("#")
    return (url, fragment) if old.reason == "missing_fragment" else (old.url, "")
