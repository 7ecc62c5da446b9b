"""Learns from each page that is read which of the site's addresses are content."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from linkcheck.core.facts import Address, Need, Role
from linkcheck.core.scope import Scope
from linkcheck.extract.document import Document
from linkcheck.options import Options
from linkcheck.patterns.admission import Admission
from linkcheck.patterns.marks import Canonical, canonical_of
from linkcheck.patterns.parameters import only_name_a_page, parameters_of, query_shape
from linkcheck.patterns.samples import SampleJudge, finding_without_a_page
from linkcheck.patterns.sampling import Finding, Patterns
from linkcheck.patterns.traps import Traps
from linkcheck.patterns.variants import Variants
from linkcheck.patterns.views import LinkingPage, Shapes
from linkcheck.store.store import Store

if TYPE_CHECKING:
    from linkcheck.scheduler.frontier import Frontier
    from linkcheck.scheduler.link_intake import Found
    from linkcheck.scheduler.recorder import Checked


class Survey:
    def __init__(self, store: Store, scope: Scope, options: Options, frontier: "Frontier") -> None:
        self._store = store
        self._scope = scope
        self._is_linked: Callable[[str], bool] = frontier.is_linked_page
        self._is_on = not options.start.folder  # whose files are all read, and have an end
        self._shapes = Shapes()
        self._patterns = Patterns()
        self._judge = SampleJudge(store.documents)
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
        """Whether a page's text is needed to judge it."""
        is_a_sample = address.pattern and not self._patterns[address.pattern].is_content
        if is_a_sample and ("?" in address.url or address.url in self._patterns.comparable):
            return True
        return bool(self._traps and self._traps.wants_text(address.url))

    def learn_text(self, document: Document, lines: list[str]) -> None:
        """Takes the text of a page that its views are compared with."""
        labels = [text for links in document.links.values() for text in links.texts]
        self._judge.learn_text(lines, [document.title, *labels])

    def before_links(self, checked: "Checked") -> LinkingPage | None:
        """Sets the page's role. Returns the page, for finding the views among its links."""
        address, document = checked.address, checked.document
        if not (document and checked.is_page and self._is_on):
            return None
        if document.url == self._scope.start_page:
            self._is_all_noindex = document.is_noindex  # as a staging copy is
        is_noindex = document.is_noindex and not self._is_all_noindex
        page = LinkingPage(
            document.url, self._shapes, self._is_linked, address.pattern, is_noindex=is_noindex
        )
        if address.pattern and not self._patterns[address.pattern].is_content:
            level = self._patterns[address.pattern].level
            checked.role = self._judge.role_of(address, document, checked.lines, is_noindex, level)
            page.level = level if checked.role else 0
        if "?" in document.url:
            self._learn_shape(checked, document, page)
        return page

    def _learn_shape(self, checked: "Checked", document: Document, page: LinkingPage) -> None:
        shape, pattern = query_shape(document.url), checked.address.pattern
        self._judge.learn_query(document.url)
        if page.is_noindex and not only_name_a_page(parameters_of(document.url)):
            checked.role, page.level = Role.TOOL, page.level or 1
        if checked.role is Role.TOOL:
            self._shapes.of_tools.add(shape)
        elif not checked.role:
            canonical = canonical_of(document)
            if canonical is Canonical.ITSELF:
                checked.role = Role.NAMED
            is_proven = self._patterns[pattern].is_content if pattern else checked.role is Role.NAMED
            if is_proven:
                self._shapes.of_content.add(shape)

    def after_links(self, checked: "Checked", found: "Found") -> None:
        """Takes in what a page has linked to."""
        address, document = checked.address, checked.document
        assert document
        for url, view in found.new_views.items():
            checked.wants_text |= self._patterns.add(url, view) and checked.lines is None
        if address.pattern:
            finding = self._finding(checked, found)
            self._patterns[address.pattern].note(finding, address.url in self._patterns.spot_checks)
        if checked.lines is not None and (address.pattern or found.new_views):
            self.learn_text(document, checked.lines)
        if checked.wants_text or checked.lines is not None:
            checked.result.etag = ""  # the next scan needs the text too
        if self._variants and checked.role is Role.NAMED:
            self._variants.note_named(address.url, document.title, (each.url for each in found.new))
        if self._traps:
            self._traps.note(address, document, checked.lines, found.new)

    def _finding(self, checked: "Checked", found: "Found") -> Finding:
        address, role = checked.address, checked.role
        pattern = self._patterns[address.pattern]
        if pattern.is_content:
            return Finding.NOTHING
        is_a_step = any(view.pattern == address.pattern for view in found.new_views.values())
        targets = set(found.targets) - found.view_ids
        lists_more = self._judge.lists_more(address.url, pattern, targets, is_a_step, role is Role.TOOL)
        if role in (None, Role.NAMED) and address.url in self._patterns.comparable:
            return Finding.CONTENT
        if lists_more or any(not each.pattern and _is_news(each, checked) for each in found.new):
            return Finding.NEW_LINKS
        if role in (Role.TOOL, Role.MARKED_COPY):
            return Finding.MARKED_STEP if is_a_step and pattern.level == 1 else Finding.MARKED
        # A series that the site does not mark may be a calendar, whose end is for traps.py to find.
        is_a_bare_series = is_a_step and pattern.level == 1
        return Finding.UNMARKED if role is Role.COPY and not is_a_bare_series else Finding.NOTHING

    def settle(self, address: Address, checked: "Checked | None") -> None:
        """Takes in the end of an address's request. `checked` is None if it was skipped."""
        pattern, role = self.admission.pattern_in_flight(address), checked.role if checked else None
        if checked and pattern and not checked.is_page:
            location = checked.result.location
            finding = finding_without_a_page(
                address, checked.result, bool(location and self._scope.is_own(location))
            )
            self._patterns[pattern].note(finding)
            role = Role.TOOL if finding is Finding.MARKED else None
        if role:
            self._store.addresses.set_role(address, role)
        self.admission.end(address, pattern, role, was_requested=checked is not None)


def _is_news(linked: Address, checked: "Checked") -> bool:
    """Whether a new link counts. Software puts the page's query into its counters' and scripts' addresses."""
    is_made_for_the_page = not linked.needs & Need.PAGE and "?" in linked.url and checked.role is Role.TOOL
    return not is_made_for_the_page
