"""Scrapy's feed exports, with their failures made the scan's."""

from pathlib import Path
from typing import Any

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.feedexport import FeedExporter, FileFeedStorage

from linkcheck.core.errors import ScanError
from linkcheck.core.urls import hide_password
from linkcheck.formats.files import require_writable
from linkcheck.scan import Scan

_CANNOT_OPEN = "A feed could not be opened: correct its address or format."


class CheckedFeedExporter(FeedExporter):
    def __init__(self, crawler: Crawler) -> None:
        self._scan = Scan.of(crawler)
        try:
            super().__init__(crawler)
        except NotConfigured:
            if crawler.settings["FEEDS"]:
                self._scan.fail(ScanError(_CANNOT_OPEN))
            raise

    def open_spider(self, spider: Spider) -> None:
        super().open_spider(spider)
        try:
            if len(self.slots) < len(self.feeds):
                raise ScanError(_CANNOT_OPEN)
            for slot in self.slots:
                if isinstance(slot.storage, FileFeedStorage):
                    path = Path(slot.storage.path)
                    if slot.feed_options["mode"] == "create" and path.exists():
                        raise ScanError(
                            f"The feed {path} exists, and FEED_MODE is create: use -O to replace it."
                        )
                    require_writable(path, "the feed")
        except ScanError as error:
            self._scan.fail(error)

    async def item_scraped(self, item: Any, spider: Spider) -> None:
        try:
            await super().item_scraped(item, spider)
        except Exception as error:
            self._scan.fail(self._cannot_write() if isinstance(error, OSError) else error)

    async def close_spider(self, spider: Spider) -> None:
        for slot in self.slots:
            # An empty feed reads as "nothing is broken", so none is written unless there is a report.
            slot.store_empty &= self._scan.failure is None and self._scan.report is not None
        await super().close_spider(spider)
        failures = ("feedexport/failed_count", "feedexport/conflicts")
        if any(name.startswith(failures) for name in self.crawler.stats.get_stats()):
            self._scan.fail(self._cannot_write())

    def _cannot_write(self) -> ScanError:
        uris = ", ".join(hide_password(slot.uri) for slot in self.slots)
        return ScanError(f"Cannot write the feed {uris}: choose a place that is writable.")
