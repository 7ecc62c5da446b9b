"""What is new since the last scan, what persists, and what is resolved."""

from functools import lru_cache

from linkcheck.core import fragments
from linkcheck.core.verdicts import Listing
from linkcheck.items import Row
from linkcheck.report.anchors import Anchors
from linkcheck.report.judge import Judge
from linkcheck.store.history import OpenRow
from linkcheck.store.store import Store

_BROKEN = (Listing.BROKEN_LINKS, Listing.BROKEN_IMAGES)
_REDIRECTS = (Listing.INTERNAL_REDIRECTS, Listing.EXTERNAL_REDIRECTS)
_SHOW_MORE_LINKS = {"render", "header"}


class Changes:
    def __init__(self, store: Store, judge: Judge, anchors: Anchors) -> None:
        self._store = store
        self._history = store.history
        self._judge = judge
        self._anchors = anchors
        self._mode = frozenset(store.scan.mode)
        self._targets_of = lru_cache(maxsize=1024)(store.documents.targets_of)

    def date(self, row: Row, listing: Listing) -> None:
        """An address that moves to another list is new there."""
        earlier = [old for old in self._history.previous_rows(row.url) if _same_list(old.list, listing)]
        row.change = "persistent" if earlier else "new"
        row.first_seen = earlier[0].first_seen if earlier else self._store.scan.began
        self._history.keep_open(OpenRow(row.url, listing, row.reason or "", row.first_seen, self._mode))

    def resolve_or_remember(self) -> None:
        """For the earlier scans' rows, once this scan's are in the store."""
        for old in self._history.previous_rows():
            listed_now = self._store.findings.list_of(old.url)
            holders = [page for page in self._history.former_holders(old.url) if self._may_hold(page, old)]
            if listed_now and _same_list(old.list, listed_now):
                self._history.keep_holders(old.url, holders)
            elif self._works(old) or not (listed_now or holders or self._had_no_holder(old)):
                if old.list != Listing.EXTERNAL_REDIRECTS:
                    self._store.findings.add_resolved(old.url, old.list, old.reason, old.first_seen)
            elif not listed_now or old.list in _BROKEN:
                self._history.keep_open(old)
                self._history.keep_holders(old.url, holders)

    def _had_no_holder(self, old: OpenRow) -> bool:
        return not self._history.former_holders(old.url)

    def _works(self, old: OpenRow) -> bool:
        """Whether this scan looked as closely as the one that found the fault, and found none."""
        if old.reason in ("soft_404", "parked") and not old.mode - {"fragments"} <= self._mode:
            return False
        url, fragment = _split(old)
        address = self._store.addresses.find(url)
        if address is None:
            return False
        if fragment:
            return self._anchors.has(address.id, fragment) is True
        decision = self._judge.decide(address)
        if decision.verdict is None or decision.verdict.listing not in _REDIRECTS:
            return not (decision.verdict or decision.not_checked)
        return old.list not in _REDIRECTS

    def _may_hold(self, page: str, old: OpenRow) -> bool:
        """False only on evidence: the page was read and lacks the link, or it is a page no more."""
        if not old.mode & _SHOW_MORE_LINKS <= self._mode:
            return True
        targets = self._targets_of(page)
        if targets is None:
            return not self._is_gone(page)
        url, fragment = _split(old)
        address = self._store.addresses.find(url)
        if address is None or address.id not in targets:
            return False
        document = self._store.documents.of(page) if fragment else None
        return document is None or any(
            target == address.id and fragments.with_fragment(url, fragments.to_check(raw)) == old.url
            for (_, raw, _), target in zip(document, targets, strict=True)
        )

    def _is_gone(self, page: str) -> bool:
        answer = self._store.addresses.answer_of(page)
        return answer is not None and not answer.fault and answer.status in (301, 308, 404, 410)


def _same_list(one: str, other: str) -> bool:
    return one == other or (one in _BROKEN and other in _BROKEN)


def _split(old: OpenRow) -> tuple[str, str]:
    url, _, fragment = old.url.partition("#")
    return (url, fragment) if old.reason == "missing_fragment" else (old.url, "")
