import json
import re

from linkcheck.service.models import Scan, StoreBatch
from tests.support.web import Serve, anchors, moved


def listed(visitor, scan, **query):
    answer = visitor.api("GET", f"/scans/{scan.pk}/rows", **query).json()
    return [item["url"].rpartition("/")[2] for item in answer["items"]]


def on_page(visitor, scan, **query):
    page = visitor.get(scan.get_absolute_url(), query).content.decode()
    shown = json.loads(re.search(r'<script id="shown"[^>]*>(.*?)</script>', page)[1])
    found = [each["url"] for each in shown["pages"]] if query.get("view") == "page" else shown["rows"]
    return [url.rpartition("/")[2] for url in found]


def test_filters_search_and_paging(web, ada, run_scan):
    many = [f"/gone{n:02}" for n in range(25)]
    web.serve(
        "/about", body=f"<title>Our Team</title>{anchors('/gone07', '/café')}<a href=/private>Staff only</a>"
    )
    web.serve("/private", status=403)
    web.page("/", "/about", *many, web.serve("/old", moved("/about")), "/skip", html="<img src=/a.png>")
    scan = run_scan(ada.project(web.home, options={"exclude": "skip"}))

    everything = listed(ada, scan)
    assert (len(everything), everything[0], everything[-4:]) == (
        30,
        "gone07",
        ["a.png", "old", "private", "skip"],
    )
    assert on_page(ada, scan) + on_page(ada, scan, page=2) == everything[:-1]
    assert listed(ada, scan, offset=25, limit=3) == everything[25:28]
    for query, found in (
        ({"kind": "image"}, ["a.png"]),
        ({"certainty": "unknown"}, ["private"]),
        ({"suggestion": "move"}, ["old"]),
        ({"list": "internal_redirects"}, ["old"]),
        ({"search": "CAFÉ"}, ["caf%C3%A9"]),
        ({"search": "staff team"}, ["private"]),
        ({"search": "team", "list": "broken_links", "sort": "address"}, ["caf%C3%A9", "gone07"]),
        ({"search": "%_"}, []),
        ({"site": "other"}, []),
    ):
        assert listed(ada, scan, **query) == on_page(ada, scan, **query) == found, query
    assert on_page(ada, scan, view="page") == ["", "about"]
    assert on_page(ada, scan, view="page", search="staff") == ["about"]
    assert "Select a valid choice" in ada.get(scan.get_absolute_url(), {"kind": "x"}).content.decode()
    assert list(ada.api("GET", f"/scans/{scan.pk}/rows", kind="x").json()["fields"]) == ["kind"]


def test_exports_are_the_files_of_the_command(web, ada, run_scan, scan):
    web.page("/", *(web.page(f"/{n}", "/in-the-menu", f"/gone{n % 3}") for n in range(110)), "/skip")
    stored = run_scan(ada.project(web.home, options={"exclude": "skip"}))

    exported = b"".join(ada.get(f"/scans/{stored.pk}/report.csv")).decode()
    scan(profile="full", exclude="skip")

    written = (scan.out / "report.csv").read_bytes().decode()
    assert re.sub(r"\d{4}-\S+?,", "", exported) == re.sub(r"\d{4}-\S+?,", "", written)


def test_changes_and_marks_carry_over(web, ada, run_scan, settings):
    settings.REPORTS_KEPT = 2
    for name in ("walled", "later-gone"):
        web.serve(f"other/{name}", status=403)
    links = ["/mended", "/ignored", web.url("other/walled"), web.url("other/later-gone")]
    web.page("/", *links)
    project = ada.project(web.home)
    first = run_scan(project)
    keys = {row["url"]: row["key"] for row in ada.api("GET", f"/scans/{first.pk}/rows").json()["items"]}
    for link, state in zip(links[1:], ("ignored", "checked", "checked"), strict=True):
        ada.api("PUT", f"/scans/{first.pk}/rows/{keys[web.url(link)]}/mark", state=state)
    assert [ada.api("GET", f"/scans/{first.pk}").json()[name] for name in ("broken", "to_check")] == [1, 0]

    web.page("/mended")
    web.serve("/ignored", status=409)
    web.serve("other/later-gone", Serve(status=404))
    second = run_scan(project)

    assert listed(ada, second, list="resolved") == ["mended"]
    assert listed(ada, second, change="new") == listed(ada, second, mark="unmarked") == ["later-gone"]
    assert listed(ada, second, change="persistent") == ["ignored", "walled"]
    ada.api("PUT", f"/scans/{second.pk}/rows/{keys[web.url('/ignored')]}/mark", state=None)
    third = run_scan(project)
    assert list(Scan.objects.all()) == [third, second]
    assert ada.api("GET", "/projects").json()[0]["trend"] == [2, 2]
    assert len(third.report.summary["trend"]) == 3


def test_a_change_through_the_api_leaves_the_rest(ada):
    options = {"fragments": True, "external": False, "exclude": ["a", "b"], "max_pages": 5}
    project = ada.project("https://me:pw@site.test", options=options, schedule="weekly", header="A: b")

    changed = ada.api("PATCH", f"/projects/{project.pk}", options={"max_pages": None}, header="").json()

    assert changed["options"] == {
        "profile": "full",
        "fragments": "true",
        "external": "false",
        "exclude": "a\nb",
    }
    assert (changed["start"], changed["secrets"], changed["schedule"]) == (
        "https://site.test/",
        ["login"],
        "weekly",
    )
    assert ada.api("PATCH", f"/projects/{project.pk}", start="other.test").status_code == 422


def test_an_admin_replaces_a_damaged_store_and_the_reports_stay(web, ada, run_scan, admin_client):
    web.page("/", "/gone")
    project = ada.project(web.home)
    first = run_scan(project)
    StoreBatch.objects.update(packed=b"damaged")
    assert run_scan(project).state == "failed"

    admin_client.post("/admin/service/project/", {"action": "forget_facts", "_selected_action": project.pk})

    assert listed(ada, run_scan(project)) == listed(ada, first) == ["gone"]
