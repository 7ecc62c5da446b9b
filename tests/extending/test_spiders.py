import ssl

import pytest
import trustme

from tests.extending.project import add_parts, noted
from tests.support.web import Serve, moved

OWN_REQUESTS = """
class Subclass(SiteSpider):
    async def parse(self, response):
        async for request in super().parse(response):
            yield request
        if response.url == self.scan.scope.start_page:
            for request in self.own_requests(response):
                yield request

    def got(self, response):
        yield {"got": response.url, "status": response.status, "body": response.body.decode()}

    def failed(self, failure):
        yield {"failed": failure.request.url}

    def own_requests(self, response):
"""


def test_a_subclass_gets_the_answers_to_its_own_requests(web, scan):
    add_parts(
        scan,
        OWN_REQUESTS
        + """
        for path in ("/data", "/data", "/missing", "/moved", "/private", "file:///dev/null"):
            yield response.follow(path, self.got, errback=self.failed)
        yield response.follow("/form", self.got, method="POST", body="a=1")
        yield response.follow("/with-meta", self.got, meta=response.meta)
        """,
    )
    web.page("/", "/gone")
    web.serve("/robots.txt", body="User-agent: *\nDisallow: /private", type="text/plain")
    web.serve("/moved", moved("/target"))
    web.serve("/form", lambda visit: Serve(visit.method.encode() + b" " + visit.body))
    for path in ("/data", "/target", "/with-meta"):
        web.serve(path, body=path, type="application/octet-stream")

    result = scan("-O", "feed.jsonl")

    items = noted(scan, "feed")
    assert sorted((item["got"], item["status"], item["body"]) for item in items if "got" in item) == [
        (web.url("/data"), 200, "/data"),
        (web.url("/form"), 200, "POST a=1"),
        (web.url("/missing"), 404, "No such page"),
        (web.url("/target"), 200, "/target"),
        (web.url("/with-meta"), 200, "/with-meta"),
    ]
    assert {item["failed"] for item in items if "failed" in item} == {web.url("/private"), "file:///dev/null"}
    assert (list(result.rows), result.not_checked) == ([web.url("/gone")], {})


def test_an_own_request_needs_a_callback(web, scan):
    add_parts(scan, OWN_REQUESTS + "        yield response.follow('/own')")
    web.page("/")
    assert f"The request for {web.url('/own')} is not the scan's, and has no callback" in scan.refused()


def test_an_own_request_sends_its_cookies(web, scan):
    add_parts(
        scan, OWN_REQUESTS + "        yield response.follow('/own', self.got, cookies={'currency': 'EUR'})"
    )
    web.page("/")
    scan()
    assert [visit.headers.get("cookie") for visit in web.visits if visit.url == web.url("/own")] == [
        "currency=EUR"
    ]


def test_an_own_request_may_use_https(web, make_web, scan):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("secure.test").configure_cert(context)
    scan.write({"authority.pem": authority.cert_pem.bytes()})
    scan.env["SSL_CERT_FILE"] = str(scan.folder / "authority.pem")
    secure = make_web(tls=context).serve("secure/", body="Secure")
    add_parts(scan, OWN_REQUESTS + f"        yield Request({secure!r}, self.got, errback=self.failed)")
    web.page("/", secure)
    assert scan("-O", "feed.jsonl").rows == {}
    assert noted(scan, "feed") == [{"got": secure, "status": 200, "body": "Secure"}]


def test_a_subclass_may_close_the_spider(web, scan):
    add_parts(
        scan,
        """
        class Subclass(SiteSpider):
            custom_settings = {"USER_AGENT": "subclass"}

            async def parse(self, response):
                if response.url.endswith("/enough"):
                    raise CloseSpider("enough")
                async for request in super().parse(response):
                    yield request
        """,
    )
    web.page("/", "/gone", "/a")
    web.page("/a", "/enough")
    result = scan(per_host=1)
    assert (list(result.rows), result.ending) == ([web.url("/gone")], (False, "interrupted"))
    assert {visit.headers["user-agent"] for visit in web.visits} == {"subclass"}


def test_allowed_domains_is_obeyed_or_refused(web, scan):
    add_parts(scan, "class Subclass(SiteSpider):\n    allowed_domains = ['site.test']")
    web.page("/", web.url("other/"))
    result = scan.finish(scan.launch())
    assert "allowed_domains" in result.stderr or not web.visits_to("other")


def test_a_subclass_may_have_a_closed_method_as_any_spider(web, scan):
    add_parts(scan, "class Subclass(SiteSpider):\n    def closed(self, reason): note('closed', reason)")
    web.page("/")
    scan()
    assert noted(scan, "closed") == ["finished"]
    assert not (scan.out / "store.sqlite-wal").exists()


@pytest.mark.parametrize("process", ["CrawlerProcess", "AsyncCrawlerProcess"])
def test_a_plain_script_needs_no_project(web, scan, process):
    script = f"""
from scrapy.crawler import {process}
from linkcheck.spiders.site import SiteSpider

process = {process}({{"FEEDS": {{"feed.jsonl": {{"format": "jsonlines"}}}}, "LOG_LEVEL": "INFO"}})
process.crawl(SiteSpider, start={web.home!r}, out="out", max_pages=10, fragments=True)
process.start()
"""
    scan.write({"script.py": script})
    del scan.env["SCRAPY_SETTINGS_MODULE"]
    web.page("/", "/gone")

    result = scan.run("script")

    assert (result.status, list(result.rows)) == (0, [web.url("/gone")])
    assert [row["url"] for row in noted(scan, "feed")] == [web.url("/gone")]
    assert "Spider closed (finished)" in result.stderr
    assert "listening" not in result.stderr.lower()


def test_fetch_shell_and_other_spiders_get_stock_scrapy(web, scan):
    """Its redirect middleware shows that: a scan would hand on the 301, and its guard would refuse loopback."""
    old = f"http://127.0.0.1:{web.port}/old"
    web.serve(old, moved("/new"))
    web.serve(f"http://127.0.0.1:{web.port}/new", body="<h1>New</h1>")
    add_parts(
        scan,
        """
        class Other(Spider):
            name = "other"

            async def start(self):
                yield Request(self.url)

            def parse(self, response):
                print(response.text)
        """,
        "SPIDER_MODULES = ['linkcheck.spiders', 'parts']",
    )
    commands = [("fetch", old), ("shell", old, "-c", "response.text"), ("crawl", "other", "-a", f"url={old}")]
    for process in [scan.start("scrapy", *words) for words in commands]:
        result = scan.finish(process)
        assert (result.status, result.stdout.strip(), result.stderr) == (0, "<h1>New</h1>", "")


def test_an_own_request_made_with_a_responses_meta_starts_afresh(web, scan):
    add_parts(
        scan,
        """
        class Subclass(SiteSpider):
            async def parse(self, response):
                async for request in super().parse(response):
                    yield request
                if response.url.endswith("/"):
                    yield response.follow("/a", self.mine)

            def mine(self, response):
                yield from response.follow_all(css="a", callback=self.mine, meta=response.meta)
        """,
    )
    web.serve("/robots.txt", body="User-agent: *\nDisallow: /private", type="text/plain")
    web.page("/")
    web.page("/a", web.page("/b", "/a"), "/private")
    scan(deadline=5)
    assert [web.methods(path) for path in ("/a", "/b", "/private")] == [["GET"], ["GET"], []]


def test_a_middleware_may_await_a_request_of_its_own(web, scan):
    add_parts(
        scan,
        f"""
        class Downloader:
            async def process_request(self, request):
                if request.url.startswith("http") and "token" not in request.url:
                    await Request({web.serve("/token")!r}, meta={{"dont_obey_robotstxt": True}})
        """,
    )
    web.page("/", *(web.page(f"/{n}") for n in range(20)))
    assert scan(max_requests=20).ending == (False, "max_requests")


def test_an_own_requests_proxy_holds_through_a_redirect(web, make_web, scan):
    proxy = make_web()
    proxy.serve(web.url("other/a"), moved("/b", 302))
    meta = {"proxy": f"http://127.0.0.1:{proxy.port}"}
    add_parts(scan, OWN_REQUESTS + f"        yield Request({web.url('other/a')!r}, self.got, meta={meta})")
    web.page("/")
    scan()
    assert (proxy.methods(web.url("other/b")), web.visits_to("other")) == (["GET"], [])


def test_a_session_that_a_redirect_renews_does_not_follow_a_rewritten_address(web, scan):
    add_parts(
        scan,
        """
        class Downloader:
            def process_request(self, request):
                if "site.test" in request.url and "/docs/" in request.url:
                    return request.replace(url=request.url.replace("site.test", "other.test"))
        """,
    )
    web.page("/", web.serve("/a", moved("/docs/b", 302, Set_Cookie="id=2; Path=/")))
    scan(header="Cookie: id=1")
    assert {visit.headers.get("cookie") for visit in web.visits_to("other")} == {None}
