"""Tells the report which places are only copies of others, and which links the site's software has made."""

import re
from collections.abc import Iterable, Set
from functools import lru_cache

from linkcheck.core.facts import Address, Need
from linkcheck.extract.document import Document
from linkcheck.items import Occurrence
from linkcheck.patterns.marks import canonical_url
from linkcheck.store.store import Store

_INDEX_FILE = re.compile(r"(?<=/)(index|default)\.(html?|php|aspx?)$")


class Copies:
    def __init__(self, store: Store) -> None:
        self._documents = store.documents
        self.machinery = store.addresses.machinery()
        self._tool_patterns = store.addresses.tool_patterns()
        self._targets_at = lru_cache(maxsize=64)(
            lambda url: frozenset(store.documents.links_read_at(url) or ())
        )

    def links_of_original(self, document: Document) -> Set[int]:
        """If the page is another address of a page that was read too, what that one links to."""
        page = document.url.partition("?")[0]
        plain = _INDEX_FILE.sub("", page)
        if plain == document.url:
            return frozenset()
        original = canonical_url(document) or (plain if page == document.url else None)
        is_same_page = original and _INDEX_FILE.sub("", original.partition("?")[0]) == plain
        if not (original and is_same_page) or original == document.url:
            return frozenset()
        return (
            self._targets_at(original)
            if self._documents.title_of(original) == document.title
            else frozenset()
        )

    def is_generated(self, address: Address, places: Iterable[Occurrence]) -> bool:
        """Whether the link is one of the software's own, or is only on the software's own pages."""
        is_marked = address.needs & (Need.NOFOLLOW | Need.NAMES_ITS_PAGE)
        if address.pattern and (is_marked or address.pattern in self._tool_patterns):
            return True
        return bool(self.machinery) and all(place.page in self.machinery for place in places)
