"""Caps the query strings tried for each of the site's pages, since calendars and filters have no end.

An address takes a place while it is in flight, and gives it back if it proves to be no variant: the site
names it as a page, or marks it as a copy or a tool view.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from linkcheck.core.facts import Role
from linkcheck.patterns.parameters import query_shape

_MOST_SHAPES = 20  # of one page, that get a try each even when its places are taken


@dataclass(slots=True)
class _Page:
    variants: set[str] = field(default_factory=set)
    in_flight: set[str] = field(default_factory=set)
    scores: dict[str, int] = field(default_factory=dict)  # by query shape: how many more were no variant
    title_words: set[str] = field(default_factory=set)
    breeding: set[str] = field(default_factory=set)  # the shapes whose canonical addresses prove nothing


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
        score = page.scores.get(query_shape(url))
        return len(page.scores) < _MOST_SHAPES if score is None else score > 0

    def may_get_room(self, url: str) -> bool:
        return bool(self._page_of(url).in_flight)

    def begin(self, url: str) -> None:
        page = self._page_of(url)
        page.scores.setdefault(query_shape(url), 0)
        page.in_flight.add(url)

    def end(self, url: str, role: Role | None, was_requested: bool = True) -> None:
        page = self._page_of(url)
        if url not in page.in_flight:
            return
        page.in_flight.remove(url)
        if was_requested:
            shape = query_shape(url)
            is_a_variant = role in (None, Role.COPY) or (role is Role.NAMED and shape in page.breeding)
            page.scores[shape] += -1 if is_a_variant else 1
            if is_a_variant:
                page.variants.add(url)

    def note_named(self, url: str, title: str, new_links: Iterable[str]) -> None:
        """Notices filters that call themselves canonical: their titles repeat, and their queries grow."""
        page, path = self._page_of(url), url[: url.find("?") + 1]
        words = set(re.findall(r"[^\W_]+", title))
        longer = [each for each in new_links if each.startswith(path) and len(each) > len(url)]
        if page.title_words >= words and (shape := query_shape(url)) in map(query_shape, longer[1:]):
            page.breeding.add(shape)
            page.scores[shape] = 0
        page.title_words |= words

    def forget_in_flight(self) -> None:
        for page in self._pages.values():
            page.in_flight.clear()

    def _page_of(self, url: str) -> _Page:
        return self._pages[url.partition("?")[0]]
