"""Learns from each page that is read which of the site's addresses are content."""

from functools import partial
from typing import TYPE_CHECKING

from linkcheck.core.facts import Address, Need, Role
from linkcheck.core.scope import Scope
from linkcheck.extract.document import ANCHOR, Document
from linkcheck.options import Options
from linkcheck.patterns.admission import Admission
from linkcheck.patterns.known_text import KnownText
from linkcheck.patterns.marks import Canonical, canonical_of
from linkcheck.patterns.parameters import (
    are_numbers,
    is_a_position,
    only_name_a_page,
    parameters_of,
    query_shape,
)
from linkcheck.patterns.samples import SampleJudge, finding_without_a_page
from linkcheck.patterns.sampling import Finding, Pattern, Patterns
from linkcheck.patterns.traps import Traps
from linkcheck.patterns.variants import Variants
from linkcheck.patterns.views import KnownContent, LinkingPage
from linkcheck.store.store import Store

if TYPE_CHECKING:
    from linkcheck.scheduler.frontier import Frontier
    from linkcheck.scheduler.link_intake import Found
    from linkcheck.scheduler.recorder import Checked

_MANY_VIEWS = 20
_MANY_LINKS = 3


class Survey:
    def __init__(self, store: Store, scope: Scope, options: Options, frontier: "Frontier") -> None:
        self._store = store
        self._scope = scope
        self._is_on = not options.start.folder  # whose files are all read, and have an end
        self._known = KnownContent(frontier.is_linked_page)
        self._text = KnownText()
        self._patterns = Patterns()
        self._judge = SampleJudge(store.documents, self._text)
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

        level, has_options = 0, "?" in document.url and not only_name_a_page(parameters_of(document.url))
        if address.pattern and not self._patterns[address.pattern].is_content:
            pattern = self._patterns[address.pattern]
            level = pattern.level
            if not pattern.is_of_permalinks:
                checked.role = self._judge.role_of(address, document, checked.lines, is_noindex, pattern)
            elif self._is_a_duplicate(checked, document):
                checked.role = Role.MARKED_COPY
        elif is_noindex and has_options:
            checked.role = Role.TOOL
        is_machinery = is_noindex or checked.role is not None
        if "?" in document.url and not checked.role:
            self._learn_shape(checked, document)
        if not checked.role:
            level = int(
                is_noindex or (has_options and query_shape(document.url) not in self._known.query_shapes)
            )
        page = LinkingPage(document.url, self._known, address.pattern, max(level, is_machinery), is_machinery)
        page.signature = partial(_signature, document)
        if self._patterns.query_views and not page.level:
            self._known.page_names |= page.names
        return page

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
            checked.wants_text |= self._patterns.add(url, view, has_its_pages_text=lines is not None)
        if address.pattern:
            finding = self._finding(checked, found)
            self._patterns[address.pattern].note(finding, address.url in self._patterns.spot_checks)
        if lines is not None:
            self.learn_text(document, lines, is_content=not address.pattern)
        if checked.wants_text or (found.new_views and lines is not None):
            checked.result.etag = ""  # the next scan needs its text too
        if self._variants and checked.role is Role.NAMED:
            self._variants.note_named(address.url, document.title, (each.url for each in found.new))
        if self._traps:
            self._traps.note(address, document, lines, found.new)

    def _finding(self, checked: "Checked", found: "Found") -> Finding:
        address, role = checked.address, checked.role
        pattern = self._patterns[address.pattern]
        if pattern.is_content:
            return Finding.NOTHING
        pattern.has_tools |= role is Role.TOOL
        if role in (None, Role.NAMED) and address.url in self._patterns.comparable:
            return Finding.CONTENT
        if any(self._is_news(each, role, pattern) for each in found.new):
            return Finding.NEW_LINKS
        if pattern.is_of_permalinks:
            return Finding.MARKED if role is Role.MARKED_COPY else Finding.NOTHING
        return self._finding_without_news(checked, found, pattern)

    def _finding_without_news(self, checked: "Checked", found: "Found", pattern: Pattern) -> Finding:
        url, role = checked.address.url, checked.role
        leads_on = any(view.is_a_step for view in found.new_views.values())
        is_in_a_series = leads_on and pattern.level == 1 and not self._repeats_a_list(url, pattern)
        parameters = parameters_of(url)
        is_numbered = bool(parameters) and are_numbers(parameters) and role is not Role.TOOL
        other_links = pattern.count_other_links(set(found.targets) - found.view_ids)
        # A list's later pages may link to what nothing else does, though these list only known pages.
        if other_links and (is_in_a_series or is_numbered):
            return Finding.NEW_LINKS
        if role in (Role.TOOL, Role.MARKED_COPY):
            return Finding.MARKED_STEP if is_in_a_series else Finding.MARKED
        # The end of a calendar or a nest that the site does not mark is for traps.py to find.
        if (
            role is not Role.COPY
            or is_in_a_series
            or (self._traps and self._traps.is_nested(checked.document))
        ):
            return Finding.NOTHING
        # "No reviews yet" is no copy, and says nothing about the next page's reviews.
        is_a_list = other_links >= _MANY_LINKS or pattern.addresses > _MANY_LINKS * len(pattern.pages)
        is_a_placeholder = pattern.level == 1 and not (
            is_a_list or self._text.is_all_from_content(checked.lines or [])
        )
        return Finding.NOTHING if is_a_placeholder else Finding.UNMARKED

    def _repeats_a_list(self, url: str, pattern: Pattern) -> bool:
        """Whether it only sorts a list that has pages of its own."""
        path, positions = url.partition("?")[0], filter(is_a_position, parameters_of(url))
        plain_pages = (f"{path}?{name}={number}" for name in positions for number in (1, 2))
        return pattern.only_sorts and any(map(self._known.is_linked, plain_pages))

    def _is_news(self, linked: Address, role: Role | None, pattern: Pattern) -> bool:
        """Whether a sample's new link counts. A tool's own scripts, counters and help links do not."""
        if linked.pattern:
            return False
        if role is not Role.TOOL:
            return True
        if not linked.needs & Need.PAGE:
            return "?" not in linked.url
        return pattern.level == 1 or (self._scope.is_own(linked.url) and "?" not in linked.url)

    def settle(self, address: Address, checked: "Checked | None") -> None:
        """Takes in the end of an address's request. `checked` is None if it was skipped."""
        pattern, role = self.admission.pattern_in_flight(address), checked.role if checked else None
        if checked and pattern and not checked.is_page:
            location = checked.result.location
            finding = finding_without_a_page(
                address, checked.result, bool(location and self._known.is_linked(location))
            )
            if finding is Finding.NEW_LINKS and self._patterns[pattern].has_tools and not location:
                finding = Finding.NOTHING  # some tools answer 404 when they have nothing to list
            elif finding is Finding.NEW_LINKS and address.is_behind_tools:
                finding = Finding.MARKED
            self._patterns[pattern].note(finding)
            role = Role.TOOL if finding is Finding.MARKED else None
        if role:
            self._store.addresses.set_role(address, role)
        self.admission.end(address, pattern, role, was_requested=checked is not None)


def _is_a_report_of_unwritten_pages(document: Document) -> bool:
    """As a wiki's list of its system messages is. No author has written those links."""
    return any(source.is_unwritten and len(links.raws) >= 20 for source, links in document.links.items())


def _signature(document: Document) -> int:
    """The same for two addresses of one page."""
    anchors = document.links.get(ANCHOR)
    return hash((document.title, *(anchors.texts if anchors else ())))
