"""Cuts off endless spaces: pages that keep leading to more of their kind, and bring nothing else.

There are two kinds. A calendar counts on in its addresses. A relative link that nests gives the same page
in ever deeper folders.
"""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from linkcheck.core import urls
from linkcheck.core.facts import TOOL_DEPTH, Address, Need
from linkcheck.extract.document import ANCHOR, Document
from linkcheck.patterns.known_text import WORD

# From the site's root to the first number that stands alone in a path, or else to the query.
_COUNTING = re.compile(r"[^?]*?/(?=(?:[a-z]{1,8}[-_=]?)?\d[\d_.:-]*(?:\.\w+)?(?:[/?]|$))|[^?]*\?(?=.*\d)")
_DATE = re.compile(
    r"(?<!\d)(?:1[89]|2[01])\d\d(?:[-/_]\d|[01]\d(?:[0-3]\d)?(?!\d))|(?:year|month|date)=", re.I
)
_NUMBER = re.compile(r"\d+")
_INTO_A_FOLDER = re.compile(r"(?:\./)?[^./:#?][^/:#?]*/")
_LEAD_IN = 5  # pages without a new link, after which their text is compared too
_LEAST_STEPS, _LEAST_STEPS_OF_DATES = 30, 4  # a tree of numbered pages has an end, and is never this deep
_ABSURD_DEPTH = 1000  # from here on, a link that differs only in a number is nothing new


@dataclass(slots=True)
class _Space:
    name: str
    first_depth: int
    last_news_depth: int
    idle_pages: int = 0
    is_exhausted: bool = False
    wording: set[int] = field(default_factory=set)  # hashes of its lines and links, without their numbers


class Traps:
    def __init__(self, most_idle_pages: int, found: dict[str, list[str]]) -> None:
        """`found` is filled with each trap's name, and the expressions that would exclude it."""
        self._most = most_idle_pages
        self._found = found
        self._spaces: dict[str, _Space] = {}
        # By the hash of a page's links into folders: where they were first seen, and their nest.
        self._first_folders: dict[int, str] = {}
        self._nests: dict[int, _Space] = {}
        # The addresses that only idle pages have led to. A nested one has the folder where its nest begins.
        self.behind: dict[str, tuple[_Space, str]] = {}

    def wants_text(self, url: str) -> bool:
        if url in self.behind:
            return self.behind[url][0].idle_pages >= _LEAD_IN
        space = self._spaces.get(_beginning(url)) if self._spaces else None
        return bool(space and space.idle_pages >= _LEAD_IN)

    def note(self, address: Address, document: Document, lines: list[str] | None, new: list[Address]) -> None:
        """Takes in a page, and the addresses that it was the first to link to."""
        came_by = self.behind.pop(address.url, None)
        leads_on = any(each.needs & Need.PAGE for each in new)
        if leads_on and (nest := self._nest_of(document)):
            words = set(map(hash, WORD.findall(" ".join([document.title, *(lines or ())]))))
            nest.idle_pages = nest.idle_pages + 1 if words <= nest.wording else min(nest.idle_pages, _LEAD_IN)
            nest.wording |= words
            # Twins side by side have an end. Only one that another twin has led to nests.
            nest.is_exhausted = nest.idle_pages >= self._most and (came_by is not None or nest.is_exhausted)
            top = (came_by and came_by[1]) or urls.folder_of(urls.target_of(document.url))
            self.behind |= {each.url: (nest, top) for each in new}
        elif (leads_on or self._spaces) and (beginning := _beginning(document.url)):
            self._note_counting(beginning, address, document, lines, new)

    def cuts_off(self, address: Address) -> bool:
        space, top = self.behind[address.url]
        if not space.is_exhausted or address.needs & (Need.PAGE | Need.UNCAPPED) != Need.PAGE:
            return False
        expression = (
            _escaped(top) if top else _NUMBER.sub(r"\\d+", _escaped(urls.target_of(address.url))) + "$"
        )
        expressions = self._found.setdefault(space.name or f"{top}…", [])
        if expression not in expressions:
            expressions.append(expression)
        return True

    def is_nested(self, document: Document) -> bool:
        return self._nest_of(document) is not None

    def _nest_of(self, document: Document) -> _Space | None:
        """If the page has the same relative links into folders as a page in a folder above it."""
        anchors = document.links.get(ANCHOR)
        relative = tuple(filter(_INTO_A_FOLDER.match, anchors.raws)) if anchors else ()
        if not relative:
            return None
        key, folder = hash(relative), urls.folder_of(document.url)
        first = self._first_folders.setdefault(key, folder)
        is_nested = folder != first and folder.startswith(first)
        return self._nests.setdefault(key, _Space("", 0, 0)) if is_nested else None

    def _note_counting(
        self,
        beginning: str,
        address: Address,
        document: Document,
        lines: list[str] | None,
        new: list[Address],
    ) -> None:
        space, own_target = self._spaces.get(beginning), unquote(urls.target_of(document.url))
        is_dated = _DATE.search(own_target)
        inside = {each.url for each in new if _is_of_its_kind(each, beginning, bool(is_dated))}
        # Links to sign in or to share carry the page's own address.
        has_a_new_link = len(inside) < len(new) and any(
            each.url not in inside and own_target not in unquote(each.url.partition("?")[2]) for each in new
        )
        if has_a_new_link and _clicks(address) < _ABSURD_DEPTH:
            if space:
                self._start_afresh(space, address)
            return
        if not (space or inside):
            return
        if not space:
            name = f"{urls.target_of(beginning)}…"
            space = self._spaces[beginning] = _Space(name, _clicks(address), _clicks(address))
        if lines is not None and not space.wording.issuperset(
            wording := _wording(document, lines, beginning)
        ):
            space.wording |= wording
            self._start_afresh(space, address)
            return
        space.idle_pages += max(len(inside) // 2, 1) if is_dated else 1  # a month brings all its days
        if is_dated:
            is_deep = _clicks(address) - space.first_depth >= _LEAST_STEPS_OF_DATES
        else:
            is_deep = _clicks(address) - space.last_news_depth >= min(_LEAST_STEPS, self._most // 2)
        space.is_exhausted |= is_deep and space.idle_pages >= self._most
        self.behind |= dict.fromkeys(inside, (space, ""))

    def _start_afresh(self, space: _Space, address: Address) -> None:
        space.idle_pages = min(space.idle_pages, _LEAD_IN)
        space.last_news_depth, space.is_exhausted = _clicks(address), False


def _is_of_its_kind(linked: Address, beginning: str, is_dated: bool) -> bool:
    """A calendar's days and exports may lie elsewhere, and are known by their dates."""
    if not linked.needs & Need.PAGE or not linked.url.startswith(f"{urls.origin_of(beginning)}/"):
        return False
    return linked.url.startswith(beginning) or (is_dated and bool(_DATE.search(urls.target_of(linked.url))))


def _clicks(address: Address) -> int:
    return address.depth % TOOL_DEPTH


def _beginning(url: str) -> str:
    """The part of an address before its first number, or "" if it has none."""
    counting = _COUNTING.match(url, len(urls.origin_of(url)))
    return url[: counting.end()] if counting else ""


def _wording(document: Document, lines: list[str], beginning: str) -> set[int]:
    """What the page says and links to. A list of pages that are known already is still a list."""
    labels = [text for links in document.links.values() for text in links.texts]
    linked = {url for source in document.links for url in document.addresses(source) if url}
    own_numbers = set(_NUMBER.findall(urls.target_of(document.url)))
    elsewhere = {
        url
        for url in linked
        if not url.startswith(beginning) and own_numbers.isdisjoint(_NUMBER.findall(url))
    }
    without_numbers = {_NUMBER.sub("", text) for text in (*lines, *labels, *linked)}
    return set(map(hash, without_numbers | elsewhere))


def _escaped(text: str) -> str:
    return re.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", text)
