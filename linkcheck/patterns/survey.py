"""Learns from each page that is read which of the site's addresses are content."""

from functools import partial
from typing import TYPE_CHECKING

from linkcheck.core.facts import Address, Role
from linkcheck.core.scope import Scope
from linkcheck.extract.document import ANCHOR, Document
from linkcheck.options import Options
from linkcheck.patterns.admission import Admission
from linkcheck.patterns.findings import SampleFindings
from linkcheck.patterns.known_text import KnownText
from linkcheck.patterns.marks import Canonical, canonical_of
from linkcheck.patterns.parameters import (
    only_name_a_page,
    parameters_of,
    query_shape,
)
from linkcheck.patterns.roles import Roles
from linkcheck.patterns.sampling import Finding, Patterns
from linkcheck.patterns.traps import Traps
from linkcheck.patterns.variants import Variants
from linkcheck.patterns.views import KnownContent, LinkingPage
from linkcheck.store.store import Store

if TYPE_CHECKING:
    from linkcheck.scheduler.frontier import Frontier
    from linkcheck.scheduler.link_intake import Found
    from linkcheck.scheduler.recorder import Checked

_MANY_VIEWS = 20
_MANY_UNWRITTEN = 20


class Survey:
    def __init__(self, store: Store, scope: Scope, options: Options, frontier: "Frontier") -> None:
        self._store = store
        self._scope = scope
        self._is_on = not options.start.folder  # whose files are all read, and have an end
        self._known = KnownContent(frontier.is_linked_page)
        self._text = KnownText()
        self._patterns = Patterns()
        self._roles = Roles(store.documents, self._text)
        self._findings = SampleFindings(scope, self._known, self._text)
        self._is_all_noindex = False
        self._variants = Variants(options.max_variants) if options.max_variants else None
        store.scan.progress.traps = {}
        most = options.max_trap_pages
        self._traps = Traps(most, store.scan.progress.traps) if most and self._is_on else None
        self.admission = Admission(
            store.addresses, scope, self._patterns, self._variants, self._traps, frontier.queue_again
        )
        if store.resumed:
            self._restore()

    def _restore(self) -> None:
        for name in self._store.addresses.closed_patterns():
            self._patterns.restore_closed(name)
        if self._variants:
            for url, role in self._store.addresses.variants_tried():
                self._variants.begin(url)
                self._variants.end(url, role)

    def wants_text(self, address: Address) -> bool:
        """Whether a page's text is of use. On a site with many views, every page's is."""
        return self._patterns.query_views >= _MANY_VIEWS or self.needs_text(address)

    def needs_text(self, address: Address) -> bool:
        """Whether the page cannot be judged without its text."""
        is_a_sample = address.pattern and not self._patterns[address.pattern].is_content
        if is_a_sample and ("?" in address.url or address.url in self._patterns.comparable):
            return True
        return bool(self._traps and self._traps.wants_text(address.url))

    def learn_text(self, document: Document, lines: list[str], is_content: bool = True) -> None:
        labels = [text for links in document.links.values() for text in links.texts]
        self._text.learn(lines, [document.title, *labels], is_content)

    def before_links(self, checked: "Checked") -> LinkingPage | None:
        """Sets the page's role. Returns the page, for finding the views among its links."""
        address, document = checked.address, checked.document
        if not (document and checked.is_page and self._is_on):
            return None
        if document.url == self._scope.start_page:
            self._is_all_noindex = document.is_noindex  # as a staging copy is
        is_noindex = document.is_noindex and not self._is_all_noindex
        if is_noindex and _is_a_report_of_unwritten_pages(document):
            document.links.clear()

        checked.role = self._role_of(checked, document, is_noindex)
        is_machinery = is_noindex or checked.role is not None
        if "?" in document.url and not checked.role:
            self._learn_shape(checked, document)
        page = LinkingPage(document.url, self._known, address.pattern, self._level_of(checked, is_machinery))
        page.is_machinery, page.signature = is_machinery, partial(_signature, document)
        if self._patterns.query_views and not page.level:
            self._known.page_names |= page.names
        return page

    def _role_of(self, checked: "Checked", document: Document, is_noindex: bool) -> Role | None:
        address = checked.address
        pattern = self._patterns[address.pattern] if address.pattern else None
        if pattern is None or pattern.is_content:
            return Role.TOOL if is_noindex and _has_options(document.url) else None
        if pattern.is_of_permalinks:
            return Role.MARKED_COPY if self._is_a_duplicate(checked, document) else None
        return self._roles.of(address, document, checked.lines, is_noindex, pattern)

    def _level_of(self, checked: "Checked", is_machinery: bool) -> int:
        """How many views the page is away from content."""
        url, pattern = checked.result.url, checked.address.pattern
        if pattern and checked.role not in (None, Role.NAMED):
            return self._patterns[pattern].level
        return int(is_machinery or (_has_options(url) and query_shape(url) not in self._known.query_shapes))

    def _is_a_duplicate(self, checked: "Checked", document: Document) -> bool:
        is_alike = self._patterns.originals.get(checked.address.url) == _signature(document)
        return is_alike and checked.lines is not None and self._text.has_all(checked.lines)

    def _learn_shape(self, checked: "Checked", document: Document) -> None:
        pattern = checked.address.pattern
        if canonical_of(document) is Canonical.ITSELF:
            checked.role = Role.NAMED
        if self._patterns[pattern].is_content if pattern else checked.role is Role.NAMED:
            self._known.query_shapes.add(query_shape(document.url))

    def after_links(self, checked: "Checked", found: "Found") -> None:
        """Takes in what a page has linked to."""
        address, document, lines = checked.address, checked.document, checked.lines
        assert document
        for url, view in found.new_views.items():
            self._patterns[view.pattern].pages.add(address.id)
            if view.duplicate_of:
                self._known.permalinks.add(view.pattern)
            checked.wants_text |= self._patterns.add(url, view, has_its_pages_text=lines is not None)
        if address.pattern and not (pattern := self._patterns[address.pattern]).is_content:
            finding = self._findings.of_page(
                checked, found, pattern, address.url in self._patterns.comparable
            )
            is_nested = finding is Finding.UNMARKED and self._traps and self._traps.is_nested(document)
            if not is_nested:  # which is to be named as a trap
                pattern.note(finding, address.url in self._patterns.spot_checks)
        if lines is not None:
            self.learn_text(document, lines, is_content=not address.pattern)
        if checked.wants_text or (found.new_views and lines is not None):
            checked.result.etag = ""  # the next scan needs its text too
        if self._variants and checked.role is Role.NAMED:
            self._variants.note_named(address.url, document.title, (each.url for each in found.new))
        if self._traps:
            self._traps.note(address, document, lines, found.new)

    def settle(self, address: Address, checked: "Checked | None") -> None:
        """Takes in the end of an address's request. `checked` is None if it was skipped."""
        pattern, role = self.admission.pattern_in_flight(address), checked.role if checked else None
        if checked and pattern and not checked.is_page:
            finding = self._findings.of_other(address, checked.result, self._patterns[pattern])
            self._patterns[pattern].note(finding)
            role = Role.TOOL if finding is Finding.MARKED else None
        if role:
            self._store.addresses.set_role(address, role)
        self.admission.end(address, pattern, role, was_requested=checked is not None)


def _has_options(url: str) -> bool:
    return "?" in url and not only_name_a_page(parameters_of(url))


def _is_a_report_of_unwritten_pages(document: Document) -> bool:
    """As a wiki's list of its system messages is. No author has written those links."""
    return any(
        source.is_unwritten and len(links.raws) >= _MANY_UNWRITTEN for source, links in document.links.items()
    )


def _signature(document: Document) -> int:
    """The same for two addresses of one page."""
    anchors = document.links.get(ANCHOR)
    return hash((document.title, *(anchors.texts if anchors else ())))
