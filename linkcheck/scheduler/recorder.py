"""Puts each fact into the store, and the addresses that it names into the frontier."""

from typing import Any, Self

from scrapy.crawler import Crawler

from linkcheck.core import content
from linkcheck.core.facts import Address, Need, Result
from linkcheck.items import Checked, Skipped
from linkcheck.scan import Scan
from linkcheck.scheduler.link_intake import LinkIntake
from linkcheck.verdicts import table as verdicts


class Occurrences:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._frontier = scan.frontier
        self._store = scan.store
        self._links = LinkIntake(scan.scope, scan.frontier, scan.network.staging)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Scan.of(crawler))

    def process_item(self, item: Any) -> Any:
        # Nothing here awaits, so an answer and the links in it are saved together or not at all.
        try:
            self._store_fact(item)
        except Exception as error:
            self._scan.fail(error)
            raise
        return item

    def _store_fact(self, item: object) -> None:
        if isinstance(item, Checked):
            self._record(item)
            self._count(item)
            self._want_text_of_doubtful_file(item.address, item.result)
            self._want_row_for_unreadable_sitemap(item.address, item.result)
            self._frontier.settle(item.address, item.result)
        elif isinstance(item, Skipped):
            self._store.addresses.skip(item.address, item.why)
            self._frontier.settle(item.address, None)

    def _count(self, item: Checked) -> None:
        progress, result = self._scan.progress, item.result
        progress.checked += 1
        progress.pages += item.is_page
        progress.queued = progress.left = self._store.queue.length
        if most := self._scan.options.max_requests:
            progress.left = min(progress.left, most - self._scan.network.requests_sent % most)
        if not (result.works or result.location) and (item.address.needs & Need.LINKED or item.address.hops):
            verdict = verdicts.of_result(result)
            progress.broken += bool(verdict and verdict.broken)

    def _record(self, item: Checked) -> None:
        address, result = item.address, item.result
        depth = (item.depth or address.depth) + 1
        targets = self._links.add(item.document, result, depth) if item.document else []
        self._store.addresses.record(address, result)
        if item.document:
            if result.via and result.url != address.url:
                address = self._frontier.end_of_chain(result.url, address.depth)
            self._store.documents.record(address, item.document, targets, item.is_page)

    def _want_text_of_doubtful_file(self, address: Address, result: Result) -> None:
        """An image or a script that comes as HTML may be the error page."""
        doubtful = self._scan.error_page and not address.needs & Need.MARKUP and result.works
        if doubtful and content.is_html(result.content_type) and self._scan.scope.is_own(address.url):
            self._frontier.want(address.url, Need.TEXT, address.depth, address.hops)

    def _want_row_for_unreadable_sitemap(self, address: Address, result: Result) -> None:
        """/sitemap.xml deserves one even with no link to it."""
        if address.needs & Need.SITEMAP and result.status == 200 and result.fault:
            self._frontier.want(address.url, Need.LINKED, address.depth, address.hops)
