import json

import pytest

from tests.support.web import Serve, anchors, moved


def resolved(result):
    return {entry["url"] for entry in result.report["resolved"]}


def changes(result):
    return {url: row["change"] for url, row in result.rows.items()}


def test_new_persistent_and_resolved(web, scan):
    web.page("/doomed", "/on-doomed-page")
    web.serve("/was-redirect", moved("/"))
    names = ["/stays", "/fixed", "/unlinked", "/redirected", "/was-redirect"]
    web.page("/", *names, "/doomed", web.page("/dies"))
    first = scan()
    assert set(changes(first).values()) == {"new"}

    web.page("/fixed")
    web.serve("/redirected", moved("/"))
    for gone in ("/doomed", "/dies", "/was-redirect"):
        web.serve(gone, status=404)
    web.page("/", "/stays", "/fixed", "/redirected", "/was-redirect", "/doomed", "/dies")
    second = scan()

    new = ("/doomed", "/dies", "/redirected", "/was-redirect")
    assert changes(second) == {web.url("/stays"): "persistent"} | {web.url(name): "new" for name in new}
    assert resolved(second) == {
        web.url(name) for name in ("/fixed", "/unlinked", "/redirected", "/on-doomed-page")
    }
    assert second.rows[web.url("/stays")]["first_seen"] == first.report["date"]
    assert "4 new, 4 resolved" in second.stdout
    assert resolved(scan()) == set()


def test_a_row_that_was_not_seen_is_remembered_even_past_keep(web, scan):
    web.page("/", web.page("/section", "/gone", web.url("other/gone")), web.url("other/gone"))
    first_seen = scan().report["date"]

    for options in ({"max_pages": 1}, {"exclude": "section|other"}, {"max_pages": 1, "external": "false"}):
        assert resolved(scan(keep=1, **options)) == set()
    web.page("/", "/section")  # the other page that held it is still not read
    assert resolved(scan(keep=1, exclude="section")) == set()

    last = scan(keep=1)
    assert [(row["change"], row["first_seen"]) for row in last.rows.values()] == [
        ("persistent", first_seen)
    ] * 2


def test_a_broken_link_that_can_no_longer_be_judged_is_not_resolved(web, scan):
    link = web.url("other/x")
    web.page("/", link)
    scan()
    web.serve(link, status=401)
    assert resolved(scan()) == set()

    web.serve(link, status=404)
    assert changes(scan()) == {link: "persistent"}


def test_a_scan_that_looks_less_closely_resolves_nothing(web, scan):
    web.page("other/")
    web.otherwise("other", Serve("<h1>Not here</h1>"))
    web.page("/", web.url("other/soft"), "/a#one", "/a#two", "/a#three")
    web.page("/a")
    assert len(scan(inspect="true", fragments="true").rows) == 4
    assert resolved(scan()) == set()

    web.page("/", web.url("other/soft"), "/a#one", "/a#three")
    web.page("/a", html="<p id=one>")
    assert resolved(scan(inspect="true", fragments="true")) == {web.url("/a#one"), web.url("/a#two")}


def test_an_earlier_report_is_written_again(web, scan):
    reports = {}
    for number in (1, 2, 3):
        web.page("/", f"/gone/{number}")
        scan(keep=2)
        reports[number] = {file.name: file.read_bytes() for file in scan.out.glob("report.*")}

    listing = scan.run("linkcheck", "report", "out", "--list").stdout
    assert [line.split()[0] for line in listing.splitlines()] == ["2", "3"]
    for name, written in reports[2].items():
        scan.run("linkcheck", "report", "out", "--scan", 2, "-o", f"again/{name}")
        assert (scan.folder / "again" / name).read_bytes() == written
    assert json.loads(reports[2]["report.json"])["resolved"][0]["url"] == web.url("/gone/1")
    assert "holds no scan 1: it has 2 to 3" in scan.run("linkcheck", "report", "out", "--scan", 1).stderr


@pytest.mark.parametrize(
    ("now", "options"),
    [
        (moved("/a/"), {"max_pages": 1}),
        (moved("/elsewhere", 302), {}),
        (Serve(anchors("/gone")), {"include": "nothing"}),
    ],
    ids=["moved and unread", "detour", "read for anchors"],
)
def test_a_page_whose_links_were_not_read_is_no_evidence(web, scan, now, options):
    web.page("/elsewhere")
    web.page("/a/", "/gone")
    web.page("/", web.page("/a", "/gone", html="<p id=x>") + "#x")
    scan(fragments="true")

    web.serve("/a", now)

    assert resolved(scan(fragments="true", **options)) == set()


def test_a_soft_404_is_not_resolved_by_a_scan_that_could_not_have_seen_it(web, scan):
    error_page = Serve("<h1>No such thing</h1>", headers={"ETag": '"1"'})
    web.serve("/soft", lambda visit: Serve(status=304) if "if-none-match" in visit.headers else error_page)
    web.otherwise("site", error_page)
    web.page("/", "/soft")
    scan()
    assert resolved(scan(max_pages=1)) == set()
    web.otherwise("site", Serve(status=404, headers={"cf-mitigated": "challenge"}))
    assert resolved(scan()) == set()

    web.otherwise("site", error_page)
    assert changes(scan()) == {web.url("/soft"): "persistent"}
