"""An exception in a user's part must not pass for a clean scan."""

import pytest

from tests.extending.project import add_parts, noted

PARTS = {
    "Downloader.process_request": """
        class Downloader:
            def process_request(self, request):
                if request.url.endswith("/a"):
                    1 / 0
        """,
    "Downloader.process_response": """
        class Downloader:
            def process_response(self, request, response):
                return 1 / 0 if request.url.endswith("/robots.txt") else response
        """,
    "Filter.process_spider_input": """
        class Filter:
            def process_spider_input(self, response):
                if response.url.endswith("/a"):
                    1 / 0
        """,
    "Filter.process_spider_output": """
        class Filter:
            async def process_spider_output(self, response, result):
                async for each in result:
                    yield each if isinstance(each, Request) else 1 / 0
        """,
    "Pipeline.open_spider": "class Pipeline:\n    def open_spider(self): 1 / 0",
    "Pipeline.process_item": "class Pipeline:\n    def process_item(self, item): 1 / 0",
    "Pipeline.close_spider": "class Pipeline:\n    def close_spider(self): 1 / 0",
    "Extension.__init__": "class Extension:\n    def __init__(self): 1 / 0",
    "Subclass.start": """
        class Subclass(SiteSpider):
            async def start(self):
                async for request in super().start():
                    yield request
                1 / 0
        """,
    "Subclass.find_more_links": "class Subclass(SiteSpider):\n    def find_more_links(self, response): 1 / 0",
    "Subclass.parse": "class Subclass(SiteSpider):\n    def parse(self, response): 1 / 0",
    "Downloader.for_an_own_request": """
        class Subclass(SiteSpider):
            async def parse(self, response):
                async for request in super().parse(response):
                    yield request
                yield response.follow("/own", lambda response: None)

        class Downloader:
            def process_request(self, request):
                if request.url.endswith("/own"):
                    self.for_an_own_request()

            def for_an_own_request(self):
                1 / 0
        """,
}


@pytest.mark.parametrize("place", PARTS)
def test_an_exception_ends_the_scan_and_names_its_place(web, scan, place):
    add_parts(scan, PARTS[place])
    web.page("/", "/a", "/gone")
    web.page("/a")
    process = scan.launch()
    try:
        _, stderr = process.communicate(timeout=60)  # Scrapy may log the traceback too
    finally:
        process.kill()
    assert process.returncode == 2
    assert f"The scan failed in parts.{place} (ZeroDivisionError" in stderr.splitlines()[-1]


def test_a_component_that_cannot_be_loaded_is_no_internal_error(web, scan):
    message = scan.refused("-s", 'ITEM_PIPELINES={"nowhere.Typo": 1}')
    assert "could not load the components" in message and "nowhere" in message


def test_a_feed_that_must_be_new_and_exists_is_refused_before_any_request(web, scan):
    scan.write({"rows.jsonl": "mine"})
    assert "use -O" in scan.refused("-s", "FEED_MODE=create", "-o", "rows.jsonl")
    assert not web.visits


def test_a_slow_pipeline_holds_up_neither_the_report_nor_other_rows_after_an_early_close(web, scan):
    add_parts(
        scan,
        """
        import asyncio, os

        class Pipeline:
            waiting = 0

            async def process_item(self, item):
                self.waiting += 1
                await asyncio.sleep(0.05)
                note("rows", [self.waiting, os.path.exists("out/report.json")])
                self.waiting -= 1
                return item
        """,
    )
    web.page("/", *(f"/gone{n}" for n in range(60)))
    scan("-s", "CLOSESPIDER_PAGECOUNT=20")
    assert max(waiting for waiting, _ in noted(scan, "rows")) > 5
    assert all(is_written for _, is_written in noted(scan, "rows"))
