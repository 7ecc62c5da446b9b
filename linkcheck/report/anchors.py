"""Finds the links whose page works, but lacks the anchor that they name."""

from collections.abc import Iterator, Set
from functools import lru_cache

from linkcheck.core import fragments, verdicts
from linkcheck.core.content import Kind
from linkcheck.core.extract.document import tidy
from linkcheck.core.verdicts import Listing
from linkcheck.items import Occurrence
from linkcheck.report.judge import Decision, Judge
from linkcheck.store.store import Store

_STILL_OPENS = (Listing.INTERNAL_REDIRECTS, Listing.EXTERNAL_REDIRECTS)


def missing_anchors(store: Store, judge: Judge) -> Iterator[tuple[str, Decision, Occurrence]]:
    """Each such link: its address with the fragment, the decision on that, and where it is written."""

    @lru_cache(maxsize=2048)
    def page_of(target: int) -> tuple[Decision, Set[str]] | None:
        decision = judge.decide(store.addresses.get(target))
        opens = decision.verdict is None or decision.verdict.listing in _STILL_OPENS
        if not opens or decision.not_checked or decision.chain.fragment:
            return None
        anchors = store.documents.anchors_of(decision.chain.final_url)
        return None if anchors is None else (decision, anchors)

    for document, targets in store.documents.all():
        for (source, raw, text), target in zip(document, targets, strict=True):
            fragment = (
                target and "#" in raw and source.kind in (Kind.PAGE, Kind.FRAME) and fragments.to_check(raw)
            )
            if fragment and (page := page_of(target)):
                decision, anchors = page
                if not fragments.exists(fragment, anchors, decision.chain.final_url):
                    yield (
                        fragments.with_fragment(decision.chain.url, fragment),
                        Decision(decision.chain, decision.own, verdicts.MISSING_FRAGMENT),
                        Occurrence(
                            document.url, raw, source.element, source.attribute, source.kind, tidy(text)
                        ),
                    )
