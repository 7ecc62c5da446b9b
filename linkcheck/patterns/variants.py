"""Caps the query strings tried for each of the site's pages, since calendars and filters have no end.

An address takes a place while it is in flight, and gives it back if it proves to be no variant: the site
names it as a page, or marks it as a copy or a tool view.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from linkcheck.core.facts import Role
from linkcheck.patterns.parameters import query_shape

_MOST_SHAPES = 20  # of one page, that get a try each even when its places are taken


@dataclass(slots=True)
class _Page:
    variants: set[str] = field(default_factory=set)
    in_flight: set[str] = field(default_factory=set)
    shapes: dict[str, bool] = field(default_factory=dict)  # whether the last of each was no variant


class Variants:
    def __init__(self, most: int) -> None:
        self._most = most
        self._pages: defaultdict[str, _Page] = defaultdict(_Page)

    def has_room(self, url: str) -> bool:
        page = self._page_of(url)
        if url in page.variants or url in page.in_flight:
            return True
        if len(page.variants) + len(page.in_flight) < self._most:
            return True
        return page.shapes.get(query_shape(url), len(page.shapes) < _MOST_SHAPES)

    def may_get_room(self, url: str) -> bool:
        return bool(self._page_of(url).in_flight)

    def begin(self, url: str) -> None:
        page = self._page_of(url)
        page.shapes.setdefault(query_shape(url), False)
        page.in_flight.add(url)

    def end(self, url: str, role: Role | None, was_requested: bool = True) -> None:
        page = self._page_of(url)
        if url not in page.in_flight:
            return
        page.in_flight.remove(url)
        if was_requested:
            is_no_variant = role not in (None, Role.COPY)
            page.shapes[query_shape(url)] = is_no_variant
            if not is_no_variant:
                page.variants.add(url)

    def forget_in_flight(self) -> None:
        for page in self._pages.values():
            page.in_flight.clear()

    def _page_of(self, url: str) -> _Page:
        return self._pages[url.partition("?")[0]]
