"""Finds the pages that held an earlier scan's link, and that no link of this scan has led to."""

from collections.abc import Iterator

from linkcheck.store.store import Store
from linkcheck.verdicts.table import Listing


def out_of_reach(store: Store) -> Iterator[str]:
    """Yields each such page once. Only links that seem to be removed count: a row needs no more evidence."""
    seen = set()
    for old in store.history.previous_rows():
        if old.list == Listing.EXTERNAL_REDIRECTS or (
            "#" not in old.url and store.addresses.result_of(old.url)
        ):
            continue
        for page in store.history.former_referrers(old.url):
            if page not in seen and not (
                store.addresses.result_of(page) or store.addresses.why_skipped(page)
            ):
                seen.add(page)
                yield page
