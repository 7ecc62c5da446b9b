"""Finds the pages that held an earlier scan's link, and that this scan has not read."""

from collections.abc import Iterator

from linkcheck.core.facts import Skip
from linkcheck.store.store import Store
from linkcheck.verdicts.table import Listing


def unread_referrers(store: Store, skipped_as: Skip | None) -> Iterator[str]:
    """Yields each such page once. With `skipped_as` None, those are the ones that no link has led to.

    Only links that seem to be removed count: a row needs no more evidence.
    """
    addresses, seen = store.addresses, set()
    for old in store.history.previous_rows():
        is_still_linked = "#" not in old.url and addresses.result_of(old.url)
        if old.list == Listing.EXTERNAL_REDIRECTS or is_still_linked:
            continue
        for page in store.history.former_referrers(old.url):
            if (
                page not in seen
                and not addresses.result_of(page)
                and addresses.why_skipped(page) is skipped_as
            ):
                seen.add(page)
                yield page
