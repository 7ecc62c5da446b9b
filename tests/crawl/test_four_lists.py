import gzip
import json
import signal

from tests.support.scanner import LISTS
from tests.support.web import Serve, anchors, moved, wait_until


def test_each_address_lands_in_its_list(web, scan):
    statuses = [web.serve(f"s{status}/x", status=status) for status in (204, 409, 401, 403, 410, 500, 999)]
    web.serve("/old", moved(web.page("/new")))
    outside_moved = web.serve("other/old", moved(web.page("other/new")))
    images = '<img src="/gone.png" alt="Team"><img data-src="/both">'
    web.page(
        "/", "/gone", "/old", "/both", "http://[bad", "mailto:a@b.test", outside_moved, *statuses, html=images
    )

    result = scan()

    assert {url: (row["list"], row["reason"], row["certainty"]) for url, row in result.rows.items()} == {
        web.url("/gone"): ("broken_links", "not_found", "confirmed"),
        "http://[bad": ("broken_links", "invalid_url", "confirmed"),
        web.url("s409/x"): ("broken_links", "http_error", "probable"),
        web.url("s410/x"): ("broken_links", "not_found", "confirmed"),
        web.url("s500/x"): ("broken_links", "server_error", "temporary"),
        web.url("/gone.png"): ("broken_images", "not_found", "confirmed"),
        web.url("/both"): ("broken_images", "not_found", "confirmed"),
        web.url("/old"): ("internal_redirects", "redirect", "confirmed"),
        web.url("s401/x"): ("check_by_hand", "login", "unknown"),
        web.url("s403/x"): ("check_by_hand", "blocked", "unknown"),
        web.url("s999/x"): ("check_by_hand", "blocked", "unknown"),
    }
    assert [row["url"] for row in result.report["external_redirects"]] == [outside_moved]
    assert result.ending == (True, None)
    stats = result.report["stats"]
    assert (stats["pages_read"], stats["checked"], stats["requests"]) == (2, 14, len(web.visits))
    assert stats["broken_percent"] == 50
    assert "7 broken addresses found" in result.stdout


def test_rows_come_most_repeated_first_with_five_pages(web, scan):
    footer = '<a href="../terms#top">Our\n <b>terms</b></a>'
    pages = [web.page(f"/p/{n}", *["/rare"] * (n < 2), html=footer * 2) for n in range(7)]
    web.page("/", "/a-single", *pages)

    result = scan()

    rows = result.report["broken_links"]
    assert [(row["url"], row["page_count"], row["occurrence_count"]) for row in rows] == [
        (web.url("/terms"), 7, 14),
        (web.url("/rare"), 2, 2),
        (web.url("/a-single"), 1, 1),
    ]
    place = {"raw": "../terms#top", "element": "a", "attribute": "href", "text": "Our terms", "title": ""}
    assert rows[0]["pages"] == [{"page": page} | place for page in pages[:5]]
    assert sum(line["url"] == web.url("/terms") for line in result.csv) == 14
    assert web.methods("/terms") == ["GET"]


def test_only_the_sites_pages_are_read(web, make_web, scan):
    other_port = make_web()
    strangers = [web.page("blog.site/", "/unseen"), other_port.page("/", "/unseen")]
    web.serve("/notes", body=anchors("/unseen"), type="text/plain")
    web.serve("/error", body=anchors("/unseen"), status=404)
    web.page("/", web.page("www.site/a", "/gone"), "/notes", "/error", *strangers)

    assert scan().reasons.keys() == {web.url("www.site/gone"), web.url("/error")}


def test_pages_are_known_by_their_type_and_not_their_name(web, scan):
    pages = [
        web.page("/File:Logo.png", "/1"),
        web.serve("/untyped", body="\n<!DOCTYPE html>" + anchors("/2"), type=None),
        web.serve(
            "/packed", body=gzip.compress(anchors("/3").encode()), headers={"Content-Encoding": "gzip"}
        ),
        web.serve("/binary", body=b"\x89PNG" + anchors("/unseen").encode(), type=None),
        web.page("/first-an-image", "/4"),
        web.serve("/no-semicolon", body=anchors("/5"), type="text/html charset=utf-8"),
        web.serve("/two-types", body=anchors("/6"), type="text/plain, text/html"),
        web.serve("/no-type-at-all", body=anchors("/7"), type="html"),
    ]
    web.page("/", web.page("/later", *pages), html='<img src="/first-an-image">')

    assert scan().reasons.keys() == {web.url(f"/{n}") for n in (*range(1, 8), "first-an-image")}


def test_addresses_are_sent_as_a_browser_sends_them(web, scan):
    targets = ["/a?", "/a", "/a;", "/%zz%2f", "/q?b=%2F&a=[1]|", "//double", "/x?" + "y" * 9000]
    web.page("/", *(web.serve(target) for target in targets))

    assert scan().rows == {}
    assert [web.methods(target) for target in targets] == [["GET"]] * len(targets)


def test_the_site_is_where_the_start_leads(web, scan):
    web.serve("/", moved(web.page("new/en/", "gone")))

    assert scan().rows[web.url("new/en/gone")]["internal"] is True


def test_exclude_include_and_external(web, scan):
    web.page("/docs/a", "/docs/gone", "/blog/b")
    web.page("/blog/b", "/blog/unseen")
    outside = web.url("other/x")
    web.page("/", "/docs/a", "/blog/gone", "/admin/", "/big.zip", outside)

    result = scan("-a", "exclude=/admin/", exclude=r"\.zip$", include="/docs/", external="false")

    assert result.reasons.keys() == {web.url("/docs/gone"), web.url("/blog/gone")}
    assert result.not_checked == dict.fromkeys([web.url("/admin/"), web.url("/big.zip"), outside], "excluded")
    assert not {visit.url for visit in web.visits} & result.not_checked.keys()
    assert result.ending == (True, None)
    assert "Not checked: 3 excluded" in result.stdout
    assert result.report["notes"] == ["The option include left 1 page tested but not read."]


def test_ctrl_c_gives_a_partial_report_and_feed(web, scan):
    web.page("/", "/gone", web.page("/next", web.serve("/slow", Serve(delay=60))))
    process = scan.launch("-O", "rows.jsonl", timeout=60)
    wait_until(lambda: web.methods("/slow") and web.methods("/gone"))
    process.send_signal(signal.SIGINT)

    result = scan.finish(process)

    assert result.ending == (False, "interrupted")
    assert result.not_checked[web.url("/slow")] == "limit"
    feed = [json.loads(line) for line in (scan.folder / "rows.jsonl").read_text().splitlines()]
    assert [row["url"] for row in feed if row["list"] in LISTS] == list(result.rows)
    assert feed[-1]["reason"] == "incomplete"
