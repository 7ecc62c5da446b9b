"""Judges one sample of a pattern: whether it is content, a copy or a tool view.

Sites get each sign wrong, so none counts alone, and a new link outweighs them all.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from linkcheck.core import content, urls
from linkcheck.core.facts import Address, Need, Result, Role
from linkcheck.extract.document import Document
from linkcheck.patterns.marks import Canonical, canonical_of, canonical_url
from linkcheck.patterns.parameters import PAGING, are_numbers, parameters_of
from linkcheck.patterns.sampling import Finding, Pattern
from linkcheck.signin.actions import ACTION_PARAMETER
from linkcheck.signin.login_pages import is_sign_in
from linkcheck.store.documents import Documents

_WORD = re.compile(r"[^\W\d_]+")
_FEW_WORDS = 3  # such as "sorted by price"
_EXPORT = re.compile(r"(xml|json|text/plain|text/calendar)$")


class SampleJudge:
    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._lines: set[int] = set()  # hashes
        self._words: set[str] = set()
        self._queries_read: defaultdict[str, set[frozenset[str]]] = defaultdict(set)  # names, by path

    def learn_text(self, lines: list[str], labels: Iterable[str] = ()) -> None:
        self._lines.update(map(hash, lines))
        self._words |= _words_in([*lines, *labels])

    def learn_query(self, url: str) -> None:
        self._queries_read[urls.path_of(url)].add(frozenset(parameters_of(url)))

    def role_of(
        self, address: Address, document: Document, lines: list[str] | None, is_noindex: bool, level: int
    ) -> Role | None:
        """None if it may be content. `is_noindex` is false if the whole site is. `lines` is its text."""
        canonical, parameters = canonical_of(document), parameters_of(address.url)
        is_nofollow = bool(address.needs & Need.NOFOLLOW) and canonical is not Canonical.ITSELF
        has_no_new_words = lines is not None and not self._has_new_words(document.title, lines)
        if is_nofollow or is_noindex or (document.is_noindex and level > 1):
            signs = (
                is_nofollow,
                document.is_noindex,
                canonical is Canonical.ANOTHER,
                level > 1,
                bool(address.needs & Need.NAMES_ITS_PAGE),
                any(map(ACTION_PARAMETER.fullmatch, parameters)),
                has_no_new_words,
            )
            if sum(signs) > 1:
                return Role.TOOL
        if lines is None:
            is_a_twin = canonical is Canonical.ANOTHER and self._has_its_canonicals_title(document)
            return Role.MARKED_COPY if is_a_twin else None
        # Pages that only numbers choose may differ in a number alone.
        is_a_copy = self._lines.issuperset(map(hash, lines)) if are_numbers(parameters) else has_no_new_words
        if canonical is Canonical.ANOTHER and (is_a_copy or (has_no_new_words and not parameters)):
            return Role.MARKED_COPY
        return Role.COPY if is_a_copy else None

    def _has_its_canonicals_title(self, document: Document) -> bool:
        original = canonical_url(document) or ""
        # Sloppy sites give every page the home page's title and canonical address.
        return urls.target_of(original) != "/" and self._documents.title_of(original) == document.title != ""

    def _has_new_words(self, title: str, lines: list[str]) -> bool:
        return len(_words_in([title, *lines]) - self._words) > _FEW_WORDS

    def lists_more(
        self, url: str, pattern: Pattern, targets: set[int], is_a_step: bool, is_tool: bool
    ) -> bool:
        """Whether it is a page of a list, whose later pages may link to what nothing else does.

        `is_a_step` says that it leads on to another of its pattern. A sorted list only repeats the plain one.
        """
        is_different = bool(pattern.targets) and not targets <= pattern.targets
        pattern.targets |= targets
        parameters = parameters_of(url)
        if not is_different or "?" not in url:
            return False
        if are_numbers(parameters) and not is_tool:
            return True
        paging = {name for name in parameters if PAGING.fullmatch(name)}
        has_a_plainer_list = any(
            names & paging and names < parameters.keys() for names in self._queries_read[urls.path_of(url)]
        )
        return is_a_step and bool(paging or not is_tool) and not has_a_plainer_list


def finding_without_a_page(address: Address, result: Result, is_own_redirect: bool) -> Finding:
    """For a sample that was not read as a page."""
    is_marked = bool(address.needs & Need.NOFOLLOW)
    if result.location:
        is_turned_away = is_sign_in(result.location) or (is_marked and is_own_redirect)
        return Finding.MARKED if is_turned_away else Finding.NEW_LINKS
    if result.status in (401, 403):
        return Finding.MARKED if is_marked else Finding.UNMARKED
    if not result.works:
        return Finding.NEW_LINKS
    if content.is_html(result.content_type) or _EXPORT.search(content.media_type(result.content_type)):
        return Finding.MARKED if is_marked else Finding.NOTHING
    return Finding.CONTENT  # a download


def _words_in(lines: Iterable[str]) -> set[str]:
    return set(_WORD.findall(" ".join(lines).lower()))
