"""What holds whatever parts a user adds."""

import sys

import pytest

from tests.extending.project import add_parts, noted
from tests.support.web import Serve, anchors

SECRET = "s3cret-0123456789abcdef"


def test_no_part_gets_a_request_past_the_guard(web, make_web, scan):
    """Only the start's own site is allowed, so the other server on loopback is a private one."""
    private = make_web()
    by_number, by_name = f"http://127.0.0.1:{private.port}/", private.url("private/")
    add_parts(
        scan,
        f"""
        class Downloader:
            def process_request(self, request):
                if request.url.endswith("/by-number"):
                    return request.replace(url="{by_number}")
                if request.url.endswith("/by-name"):
                    return request.replace(url="{by_name}")
                if request.url.endswith("/by-proxy"):
                    return request.replace(url="{by_name}", meta=request.meta | {{"proxy": "{by_number}"}})

        class Subclass(SiteSpider):
            async def start(self):
                async for request in super().start():
                    yield request
                yield Request("{by_number}own", print, errback=self.failed)

            def failed(self, failure):
                note("faults", failure.value.fault)
        """,
    )
    links = [web.url(path) for path in ("/by-number", "/by-name", "/by-proxy")]
    web.page("/", *links)

    result = scan(allow_networks=None)

    assert private.visits == []
    assert result.reasons | result.not_checked == dict.fromkeys(links, "private_address")
    assert noted(scan, "faults") == ["private_address"]


def test_credentials_go_only_with_the_scans_own_unchanged_requests(web, scan):
    add_parts(
        scan,
        f"""
        class Downloader:
            def process_request(self, request):
                if request.url.endswith("/to-other"):
                    return request.replace(url="{web.url("other/rewritten")}")
                if request.url.endswith("/to-own"):
                    return request.replace(url="{web.url("/rewritten")}")

        class Last:
            def process_response(self, request, response):
                note("seen", repr([request.url, request.headers, request.meta, response.url]))
                return response

        class Subclass(SiteSpider):
            async def parse(self, response):
                async for request in super().parse(response):
                    yield request
                if response.url.endswith("/page"):
                    yield response.follow("/own", self.ignore)
                    yield response.follow("/own-with-meta", self.ignore, meta=response.meta)

            def ignore(self, response):
                pass
        """,
    )
    web.page("/", "/page", "/to-other", "/to-own")
    web.page("/page")

    scan(header=f"Authorization: Bearer {SECRET}")

    signed_in = {visit.url for visit in web.visits if SECRET in str(visit.headers)}
    others = {web.url(each) for each in ("other/rewritten", "/rewritten", "/own", "/own-with-meta")}
    assert {web.home, web.url("/page")} <= signed_in
    assert others <= {visit.url for visit in web.visits} - signed_in
    assert len(noted(scan, "seen")) >= len(web.visits)
    assert SECRET not in str(noted(scan, "seen"))


JAR = """
class Downloader:
    cookie = None

    def process_request(self, request):
        if self.cookie and "//site.test" in request.url:
            request.headers["Cookie"] = self.cookie

    def process_response(self, request, response):
        self.cookie = response.headers.get("Set-Cookie") or self.cookie
        return response
"""


def test_a_cookie_jar_does_not_sign_in_where_the_scan_would_not(web, scan):
    add_parts(scan, JAR)
    renewed = f"session=renewed-{SECRET}"
    web.serve("/", Serve(anchors("/page", "/admin/users"), headers={"Set-Cookie": renewed}))

    scan(header=f"Cookie: session={SECRET}")

    cookies = {visit.url: visit.headers.get("cookie") for visit in web.visits}
    assert cookies[web.url("/page")] == f"session={SECRET}; {renewed}"
    assert cookies[web.url("/admin/users")] is None


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_scan_listens_on_no_port(web, scan):
    add_parts(
        scan,
        """
        import os
        import socket

        def listening():
            for name in os.listdir("/proc/self/fd"):
                if Path("/proc/self/fd", name).is_socket():
                    with socket.socket(fileno=os.dup(int(name))) as each:
                        if each.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN):
                            yield name

        class Pipeline:
            def process_item(self, item):
                note("listening", len(list(listening())))
                with socket.create_server(("127.0.0.1", 0)):  # to show that one would be found
                    note("listening", len(list(listening())))
                return item
        """,
        "del TELNETCONSOLE_ENABLED, REMOTE_CONTROL_ENABLED",
    )
    web.page("/", "/gone")
    scan()
    assert noted(scan, "listening") == [0, 1]


def test_a_scan_without_a_reactor_is_guarded_or_refused(web, make_web, scan):
    """Scrapy then puts in download handlers of its own. No name is used, as they would ask the real DNS."""
    private = make_web()
    start = web.page(f"http://127.0.0.1:{web.port}/", f"http://127.0.0.1:{private.port}/")
    result = scan.finish(scan.launch("-s", "TWISTED_REACTOR_ENABLED=False", start=start, allow_networks=None))
    assert private.visits == []
    assert web.visits or "The setting TWISTED_REACTOR_ENABLED cannot be used" in result.stderr
