"""Hands the report's rows to Scrapy's feed exports, and makes their failures the scan's."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedSlot, FileFeedStorage

from linkcheck.core.errors import ScanError
from linkcheck.core.urls import hide_password
from linkcheck.formats.files import require_writable
from linkcheck.formats.view import Report
from linkcheck.items import Row
from linkcheck.scan import Scan
from linkcheck.verdicts.table import FOUR_LISTS


class Feeds:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._scan = Scan.of(crawler)
        self._slots: list[FeedSlot] = []
        self._stores_empty: list[FeedSlot] = []
        crawler.signals.connect(self._opened, signals.feed_slots_initialized)
        crawler.signals.connect(self._closed, signals.feed_exporter_closed)

    def _opened(self, slots: list[FeedSlot]) -> None:
        self._slots = slots
        for slot in slots:
            # An empty feed reads as "nothing is broken", so none is written unless there is a report.
            if slot.store_empty:
                slot.store_empty = False
                self._stores_empty.append(slot)
            if isinstance(slot.storage, FileFeedStorage):
                try:
                    require_writable(Path(slot.storage.path), "the feed")
                except ScanError as error:
                    self._scan.fail(error)

    async def export(self, report: Report, faultless: Iterator[Row]) -> None:
        if len(self._slots) < len(self._crawler.settings.getdict("FEEDS")):
            raise ScanError("A feed could not be opened: correct its address or format.")
        for slot in self._stores_empty:
            slot.store_empty = True
        if not self._slots:
            return
        # Scrapy takes no more items from a spider that was told to stop, but the feeds are still open.
        for name, row in self._rows(report, faultless):
            item = {"list": name, **ItemAdapter(row)}
            results = await self._crawler.signals.send_catch_log_async(
                signals.item_scraped, item=item, response=None, spider=self._crawler.spider, dont_log=OSError
            )
            for _, result in results:
                if isinstance(result, Exception):
                    raise _cannot_write(self._slots[0].uri) if isinstance(result, OSError) else result

    def _rows(self, report: Report, faultless: Iterator[Row]) -> Iterator[tuple[str | None, Row]]:
        for listing in FOUR_LISTS:
            for row in report.rows(listing):
                yield listing.value, row
        if self._scan.options.feed == "all":
            for row in faultless:
                yield None, row
        if not report.summary.complete:
            yield None, Row(url=report.summary.start, reason="incomplete", message=report.summary.notes[0])

    def _closed(self) -> None:
        stats: dict[str, Any] = self._crawler.stats.get_stats()
        if any(name.startswith(("feedexport/failed_count", "feedexport/conflicts")) for name in stats):
            self._scan.fail(_cannot_write(", ".join(slot.uri for slot in self._slots)))


def _cannot_write(uri: str) -> ScanError:
    return ScanError(f"Cannot write the feed {hide_password(uri)}: choose a place that is writable.")
