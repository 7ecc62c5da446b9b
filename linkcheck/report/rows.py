"""Builds a report row from a decision and the places where its address is linked."""

from collections.abc import Iterable

from linkcheck.core import content
from linkcheck.core.advice import (
    Message,
    Spelling,
)
from linkcheck.core.content import Kind
from linkcheck.items import Occurrence, Row
from linkcheck.verdicts.decision import Decision
from linkcheck.verdicts.table import Listing

PAGES_A_ROW = 5


def describe(url: str, decision: Decision, spelling: Spelling) -> Row:
    """Builds a row, without its places."""
    chain, verdict = decision.chain, decision.verdict
    assert chain.result
    row = Row(
        url=url,
        status=chain.result.status,
        internal=decision.own,
        final_url=chain.final_url,
        redirects=[hop._asdict() for hop in chain.hops],
        content_type=content.media_type(chain.result.content_type) or None,
        duration_ms=chain.result.duration_ms,
    )
    if verdict:
        row.reason, row.certainty = verdict.reason, verdict.certainty
        row.message, row.advice = verdict.message, Message(verdict.advice).spelled(spelling)
    return row


def add_places(row: Row, occurrences: Iterable[Occurrence]) -> None:
    """Fills in the row's pages, counts and kind. `occurrences` must be grouped by page."""
    last_page = None
    for occurrence in occurrences:
        row.occurrence_count += 1
        if occurrence.page != last_page:
            last_page = occurrence.page
            row.page_count += 1
            if row.page_count <= PAGES_A_ROW:
                row.pages.append(
                    {
                        name: value
                        for name, value in occurrence._asdict().items()
                        if name != "kind" and value is not None
                    }
                )
        if row.kind is None or occurrence.kind == Kind.IMAGE:
            row.kind = occurrence.kind
    if row.kind == Kind.PAGE and row.reason != "invalid_url" and content.names_a_file(row.url):
        row.kind = Kind.FILE.value
    if row.kind not in (None, Kind.PAGE, Kind.FRAME) and row.message.startswith("Page "):
        row.message = row.message.replace("Page", "Image" if row.kind == Kind.IMAGE else "File", 1)


def listing_of(row: Row, listing: Listing) -> Listing:
    return Listing.BROKEN_IMAGES if listing is Listing.BROKEN_LINKS and row.kind == Kind.IMAGE else listing
