import signal
import threading

import pytest

from tests.extending.project import add_parts, as_words, noted
from tests.support.web import moved, wait_until

PIPELINE = """
class Pipeline:
    def process_item(self, item):
        note("seen", item)
        if item["url"].endswith("/dropped"):
            raise DropItem("unwanted", log_level="DEBUG")
        item["message"] = "changed"
        item["pages"].clear()
        return item

    def close_spider(self):
        note("files", sorted(path.name for path in Path("out").glob("report.*")))
"""
FILES = [["report.csv", "report.html", "report.json"]]


def test_a_pipeline_gets_the_rows_and_changes_only_the_feed(web, scan):
    add_parts(scan, PIPELINE)
    web.page("/", "/gone", "/dropped", "/old")
    web.serve("/old", moved("/"))

    result = scan("-O", "feed.jsonl")

    assert set(result.rows) == {web.url("/gone"), web.url("/dropped"), web.url("/old")}
    assert {item["url"]: item for item in noted(scan, "seen")} == result.rows
    assert {row["url"]: row["message"] for row in noted(scan, "feed")} == {
        web.url("/gone"): "changed",
        web.url("/old"): "changed",
    }
    assert noted(scan, "files") == FILES


@pytest.mark.parametrize(
    "settings",
    [{}, {"CLOSESPIDER_TIMEOUT": 2}, {"CLOSESPIDER_PAGECOUNT": 12}],
    ids=lambda each: "".join(each) or "Ctrl-C",
)
def test_the_rows_reach_pipelines_and_feeds_after_an_early_end(web, scan, settings):
    add_parts(scan, PIPELINE)
    test_is_over = threading.Event()
    web.page("/", "/gone", "/dropped", "/0")
    for n in range(12):
        web.page(f"/{n}", f"/{n + 1}")
    web.serve("/12", wait=test_is_over.wait)

    process = scan.launch("-O", "feed.jsonl", *as_words(**settings), per_host=1, timeout=60)
    try:
        if not settings:
            wait_until(lambda: web.methods("/12"))
            process.send_signal(signal.SIGINT)
        result = scan.finish(process)
    finally:
        test_is_over.set()

    assert (result.status, result.ending) == (0, (False, "interrupted"))
    assert set(result.rows) == {web.url("/gone"), web.url("/dropped")}
    assert {item["url"] for item in noted(scan, "seen")} == {*result.rows, web.home}
    assert [row["reason"] for row in noted(scan, "feed")] == ["not_found", "incomplete"]
    assert noted(scan, "files") == FILES


def test_an_extension_gets_signals_and_stats(web, scan):
    add_parts(
        scan,
        """
        from collections import Counter

        class Extension:
            def __init__(self, crawler):
                self.stats, self.counts = crawler.stats, Counter()
                for name in ("request_scheduled", "request_reached_downloader", "response_received", "item_scraped"):
                    crawler.signals.connect(self.counter(name), getattr(signals, name), weak=False)
                crawler.signals.connect(self.closed, signals.spider_closed)

            @classmethod
            def from_crawler(cls, crawler):
                return cls(crawler)

            def counter(self, name):
                return lambda: self.counts.update([name])

            def closed(self, reason):
                stats = {name: value for name, value in self.stats.get_stats().items() if isinstance(value, int)}
                note("end", [reason, self.counts, stats])
        """,
    )
    web.page("/", "/a", "/gone")
    web.page("/a")

    scan()

    [(reason, counts, stats)] = noted(scan, "end")
    assert reason == "finished"
    assert counts["item_scraped"] == stats["item_scraped_count"] == 1
    assert counts["request_scheduled"] == stats["scheduler/enqueued"] == stats["scheduler/dequeued"] >= 3
    assert counts["request_reached_downloader"] >= counts["response_received"] >= 3
    assert stats["downloader/request_count"] == stats["downloader/response_count"] == len(web.visits)
    assert [stats[f"linkcheck/{name}"] for name in ("pages", "broken")] == [2, 1]
    assert stats["linkcheck/checked"] >= 3
