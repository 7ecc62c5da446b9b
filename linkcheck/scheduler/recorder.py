"""Records each result in the store, and adds the addresses that it names to the frontier."""

from dataclasses import dataclass

from scrapy.statscollectors import StatsCollector

from linkcheck.core import content
from linkcheck.core.facts import Address, Need, Result, Role, Skip
from linkcheck.extract.document import Document
from linkcheck.patterns import order
from linkcheck.scan import Scan
from linkcheck.scheduler.link_intake import Found, LinkIntake
from linkcheck.verdicts import table as verdicts


@dataclass(slots=True)
class Checked:
    """What checking one address has found."""

    address: Address
    result: Result
    document: Document | None = None  # if its body was read
    is_page: bool = False  # stylesheets and sitemaps are read too, but do not count as pages
    depth: int | None = None  # from which its links count, if not the address's own
    lines: list[str] | None = None  # its text, if the survey has asked for that
    # The survey sets these.
    role: Role | None = None
    wants_text: bool = False  # to compare its views with


class Recorder:
    """Nothing here awaits, so a result and its links are saved together or not at all."""

    def __init__(self, scan: Scan, stats: StatsCollector) -> None:
        self._scan = scan
        self._stats = stats
        self._frontier = scan.frontier
        self._store = scan.store
        self._links = LinkIntake(scan.scope, scan.frontier, scan.sessions)
        self._survey = scan.survey
        if scan.store.resumed:
            stats.set_value("linkcheck/pages", max(scan.store.documents.page_count() - 1, 0))
            stats.set_value("linkcheck/checked", scan.store.addresses.result_count())

    def record(self, checked: Checked) -> None:
        self._store_result(checked)
        self._count(checked)
        self._want_text_of_doubtful_file(checked.address, checked.result)
        self._want_row_for_unreadable_sitemap(checked.address, checked.result)
        self._frontier.settle(checked.address, checked.result)
        self._survey.settle(checked.address, checked)

    def skip(self, address: Address, why: Skip) -> None:
        self._store.addresses.skip(address, why)
        self._frontier.settle(address, None)
        self._survey.settle(address, None)

    def _count(self, checked: Checked) -> None:
        stats, result = self._stats, checked.result
        stats.inc_value("linkcheck/checked")
        if checked.is_page:
            stats.inc_value("linkcheck/pages")
        if not (result.works or result.location) and (
            checked.address.needs & Need.LINKED or checked.address.hops
        ):
            verdict = verdicts.of_result(result)
            stats.inc_value("linkcheck/broken", bool(verdict and verdict.broken))

    def _store_result(self, checked: Checked) -> None:
        address, result = checked.address, checked.result
        targets = self._add_links(checked, checked.document) if checked.document else []
        self._store.addresses.record(address, result)
        if checked.document:
            if result.via and result.url != address.url:
                address = self._frontier.end_of_chain(result.url, address.depth)
            self._store.documents.record(address, checked.document, targets, checked.is_page)

    def _add_links(self, checked: Checked, document: Document) -> list[int]:
        address = checked.address
        page = self._survey.before_links(checked)
        depth = checked.depth or address.depth
        if page and self._scan.options.max_depth is None:
            depth = order.depth_to_count_from(depth, page.is_machinery)
        found = Found(page, depth + 1)
        if address.needs & Need.FORMER_REFERRER:
            found.page, found.is_followed = None, False
        self._links.add(document, checked.result, found)
        if found.page:
            self._survey.after_links(checked, found)
        return found.targets

    def _want_text_of_doubtful_file(self, address: Address, result: Result) -> None:
        """Has an image or a script read if it comes as HTML, since it may be the error page."""
        doubtful = self._scan.error_page and not address.needs & Need.MARKUP and result.works
        if doubtful and content.is_html(result.content_type) and self._scan.scope.is_own(address.url):
            self._frontier.want(address.url, Need.TEXT, address.depth, address.hops)

    def _want_row_for_unreadable_sitemap(self, address: Address, result: Result) -> None:
        """Gives an unreadable /sitemap.xml a row, even with no link to it."""
        if address.needs & Need.SITEMAP and result.status == 200 and result.fault:
            self._frontier.want(address.url, Need.LINKED, address.depth, address.hops)
