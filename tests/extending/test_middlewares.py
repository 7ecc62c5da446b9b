import pytest

from tests.extending.project import add_parts, noted
from tests.support.web import Serve, moved


def test_a_middleware_works_with_ordinary_requests_and_responses(web, scan):
    add_parts(
        scan,
        """
        class Downloader:
            def process_request(self, request):
                note("requests", request.url)
                if "mine" not in request.meta:
                    return request.replace(meta=request.meta | {"mine": 1}, headers={"X-Mine": "1"})

            def process_response(self, request, response):
                text = response.text if isinstance(response, HtmlResponse) else None
                served_by = response.headers.get("X-Served-By", b"").decode()
                note("responses", [response.url, [response.status, served_by, text]])
                return response
        """,
    )
    other = web.serve("other/", body="<h1>Not read</h1>")
    home = f'<a href="/gone">a</a> <a href="/flaky">b</a> <a href="{other}">c</a>'
    web.serve("/", body=home, headers={"X-Served-By": "one"})
    web.serve("/flaky", lambda _: Serve("Back", 200 if len(web.methods("/flaky")) > 1 else 500))

    result = scan()

    assert result.reasons == {web.url("/gone"): "not_found"}
    assert {visit.headers.get("x-mine") for visit in web.visits} == {"1"}
    responses = noted(scan, "responses")
    assert dict(responses)[web.home] == [200, "one", home]
    assert dict(responses)[other] == [200, "", ""]
    assert [seen for url, seen in responses if url == web.url("/flaky")] == [[200, "", "Back"]]
    assert "data:," in noted(scan, "requests")


def test_responses_that_a_middleware_makes_or_replaces_are_judged(web, scan):
    add_parts(
        scan,
        """
        class Downloader:
            def process_request(self, request):
                if request.url.endswith("/made"):
                    body = '<html><a href="/from-made">a</a></html>'
                    return HtmlResponse(request.url, body=body, headers={"Content-Type": "text/html"}, encoding="utf-8")
                if request.url.endswith("/made-gone"):
                    return Response(request.url, status=410)
                if request.url.endswith("/made-move"):
                    return Response(request.url, status=301, headers={"Location": "/edited"})

            def process_response(self, request, response):
                if request.url.endswith("/pardoned"):
                    return response.replace(status=200)
                if request.url.endswith("/condemned"):
                    return response.replace(status=404)
                if request.url.endswith("/edited"):
                    return response.replace(body=response.body.replace(b"/before", b"/after"))
                if request.url.endswith("/unwanted"):
                    raise IgnoreRequest
                return response

            def process_exception(self, request, exception):
                if "unregistered" in request.url:
                    return Response(request.url)
        """,
    )
    links = ("/made", "/made-gone", "/made-move", "/pardoned", "/condemned", "/edited", "/unwanted")
    web.page("/", *links, web.url("unregistered/"))
    web.page("/condemned", "/from-condemned")
    web.page("/edited", "/before")

    result = scan()

    assert {url: row["status"] for url, row in result.rows.items() if row["list"] == "broken_links"} == {
        web.url("/from-made"): 404,
        web.url("/made-gone"): 410,
        web.url("/condemned"): 404,
        web.url("/after"): 404,
    }
    assert result.rows[web.url("/made-move")]["final_url"] == web.url("/edited")
    assert len(result.rows) == 5
    assert result.not_checked == {web.url("/unwanted"): "excluded"}
    assert web.methods("/made") == web.methods("/made-gone") == []


def test_an_html_response_needs_no_content_type(web, scan):
    add_parts(
        scan,
        """
        class Downloader:
            def process_request(self, request):
                if request.url.endswith("/made"):
                    return HtmlResponse(request.url, body='<main><a href="/café">a</a></main>', encoding="utf-8")
        """,
    )
    web.page("/", "/made")
    assert set(scan().rows) == {web.url("/caf%C3%A9")}


def test_a_header_that_is_changed_in_place_counts(web, scan):
    add_parts(
        scan,
        """
        class Downloader:
            def process_response(self, request, response):
                if "Location" in response.headers:
                    response.headers["Location"] = "/right"
                return response
        """,
    )
    web.page("/", "/old")
    web.serve("/old", moved("/wrong"))
    web.page("/right")
    assert scan().rows[web.url("/old")]["final_url"] == web.url("/right")


def test_a_dropped_request_is_listed_as_excluded_wherever_it_is_dropped(web, scan):
    add_parts(
        scan,
        """
        class Filter:
            async def process_spider_output(self, response, result):
                async for each in result:
                    if not isinstance(each, Request):
                        note("items", each["url"])
                        yield each
                    elif "/by-filter" not in each.url:
                        yield each.replace(headers={"X-Filter": "passed"})

        class Extension:
            @classmethod
            def from_crawler(cls, crawler):
                crawler.signals.connect(cls.scheduled, signals.request_scheduled)
                return cls()

            @staticmethod
            def scheduled(request):
                if "/by-signal" in request.url:
                    raise IgnoreRequest

        class Downloader:
            def process_request(self, request):
                if "/by-downloader" in request.url:
                    raise IgnoreRequest
        """,
    )
    dropped = [web.url(f"/by-{part}/{n}") for part in ("filter", "signal", "downloader") for n in range(10)]
    web.page("/", *dropped, "/last")
    web.page("/last", "/gone", *dropped)

    result = scan(per_host=1, max_pages=5)

    assert result.not_checked == dict.fromkeys(dropped, "excluded")
    assert not {visit.url for visit in web.visits} & set(dropped)
    assert (list(result.rows), result.ending) == ([web.url("/gone")], (True, None))
    assert noted(scan, "items") == [web.url("/gone")]
    assert {visit.headers["x-filter"] for visit in web.visits if visit.url == web.url("/last")} == {"passed"}


def test_dropping_the_request_for_a_phase_is_an_error(web, scan):
    add_parts(
        scan,
        """
        class Extension:
            @classmethod
            def from_crawler(cls, crawler):
                crawler.signals.connect(cls.scheduled, signals.request_scheduled)
                return cls()

            @staticmethod
            def scheduled(request):
                if not request.url.startswith("http"):
                    raise IgnoreRequest
        """,
    )
    web.page("/")
    assert "'data:,': let it through" in scan.refused()


@pytest.mark.parametrize(
    "code",
    [
        "class Downloader:\n    def process_request(self, request): pass",
        "class Subclass(SiteSpider): pass",
    ],
    ids=["middleware", "subclass"],
)
def test_pages_are_not_revalidated_for_parts_that_may_read_them(web, scan, code):
    web.serve("/", body='<a href="/a">a</a>')
    web.serve("/a", body='<a href="/gone">a</a>', headers={"ETag": '"1"'})
    scan()
    add_parts(scan, code)
    assert list(scan().rows) == [web.url("/gone")]
    assert [visit.headers.get("if-none-match") for visit in web.visits if visit.url == web.url("/a")] == [
        None
    ] * 2


def test_a_request_that_has_lost_the_scans_meta_is_an_error_that_says_so(web, scan):
    add_parts(
        scan,
        """
        class Downloader:
            def process_request(self, request):
                if request.url.endswith("/a") and "mine" not in request.meta:
                    return request.replace(meta={"mine": 1})
        """,
    )
    web.page("/", "/a")
    assert "keep the meta of the request that it replaces" in scan.refused()
