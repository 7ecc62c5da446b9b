"""Judges one sample of a pattern: whether it is content, a copy or a tool view.

Sites get each sign wrong, so none counts alone.
"""

from linkcheck.core import urls
from linkcheck.core.facts import Address, Need, Role
from linkcheck.extract.document import Document
from linkcheck.patterns.known_text import KnownText
from linkcheck.patterns.marks import Canonical, canonical_of, canonical_url
from linkcheck.patterns.parameters import are_numbers, parameters_of
from linkcheck.patterns.sampling import Pattern
from linkcheck.signin.actions import ACTION_PARAMETER
from linkcheck.store.documents import Documents


class Roles:
    def __init__(self, documents: Documents, text: KnownText) -> None:
        self._documents = documents
        self._text = text

    def of(
        self,
        address: Address,
        document: Document,
        lines: list[str] | None,
        is_noindex: bool,
        pattern: Pattern,
    ) -> Role | None:
        """None if it may be content. `is_noindex` is false if the whole site is. `lines` is its text."""
        canonical, parameters = canonical_of(document), parameters_of(address.url)
        is_nofollow = bool(address.needs & Need.NOFOLLOW) and canonical is not Canonical.ITSELF
        is_known = lines is not None and self._text.has_all_but_trifles(document.title, lines)
        if is_nofollow or is_noindex or (document.is_noindex and pattern.level > 1):
            signs = (
                is_nofollow,
                document.is_noindex,
                canonical is Canonical.ANOTHER,
                bool(address.needs & Need.NAMES_A_PAGE),
                any(map(ACTION_PARAMETER.fullmatch, parameters)),
                is_known,
                pattern.has_tools and pattern.level > 1,
            )
            if sum(signs) > 1:
                return Role.TOOL
        if lines is None:
            is_a_twin = canonical is Canonical.ANOTHER and self._has_its_canonicals_title(document)
            return Role.MARKED_COPY if is_a_twin else None
        # Pages that only numbers choose may differ in a number alone.
        is_a_copy = self._text.has_all(lines) if are_numbers(parameters) else is_known
        if canonical is Canonical.ANOTHER and (is_a_copy or (is_known and not parameters)):
            return Role.MARKED_COPY
        return Role.COPY if is_a_copy else None

    def _has_its_canonicals_title(self, document: Document) -> bool:
        original = canonical_url(document) or ""
        # Sloppy sites give every page the home page's title and canonical address.
        return urls.target_of(original) != "/" and self._documents.title_of(original) == document.title != ""
