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
from linkcheck.patterns.parameters import PAGING, is_one_number, parameters_of
from linkcheck.patterns.sampling import Finding, Pattern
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
        self, address: Address, document: Document, lines: list[str] | None, is_noindex: bool
    ) -> Role | None:
        """COPY or TOOL if the site marks it so, and its title or its link agrees. `lines` is its text."""
        canonical = canonical_of(document)
        if is_noindex or (address.needs & Need.NOFOLLOW and canonical is not Canonical.ITSELF):
            return Role.TOOL
        if canonical is Canonical.ANOTHER and self._repeats_its_canonical(document, lines):
            return Role.MARKED_COPY
        return Role.COPY if lines is not None and not self._has_new_text(address.url, lines) else None

    def _repeats_its_canonical(self, document: Document, lines: list[str] | None) -> bool:
        original = canonical_url(document) or ""
        if lines is not None and not self._has_new_text(document.url, lines):
            return True
        # Sloppy sites give every page the home page's title and canonical address.
        title = self._documents.title_of(original) if urls.target_of(original) != "/" else None
        return bool(title and title in document.title and not is_one_number(parameters_of(document.url)))

    def _has_new_text(self, url: str, lines: list[str]) -> bool:
        if "?" not in url or is_one_number(parameters_of(url)):  # such pages may differ in a number alone
            return not self._lines.issuperset(map(hash, lines))
        return len(_words_in(lines) - self._words) > _FEW_WORDS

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
        if is_one_number(parameters) and not is_tool:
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
