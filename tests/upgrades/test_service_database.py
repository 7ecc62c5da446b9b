"""A service's database that a release wrote must open whole."""

import sqlite3
from contextlib import closing

from tests.support.service import Api, Service
from tests.upgrades import site

TOKEN = "lc_IrNwyAQW2kDiIvRqUFZP2khGxoon_cQimzWZhpmjJio"


def test_migration_0001_keeps_accounts_reports_marks_secrets_and_the_unfinished_scan(web, tmp_path):
    variables = {"LINKCHECK_SECRET_KEY": "upgrades", "LINKCHECK_RANKING": "true", "no_proxy": "127.0.0.1"}
    service = Service(tmp_path, **variables, **site.serve_site(web))
    web.page(f"{site.SITE}mended")
    site.restore("service_0001.sql", service.data / "service.sqlite")
    with closing(sqlite3.connect(service.data / "service.sqlite")) as db, db:
        db.execute("UPDATE service_project SET next_scan_at = '2999-01-01 00:00:00'")  # or it is overdue
        db.execute("UPDATE service_project SET start = start || '?access_token=t0ken-2291'")
    service.start()
    try:
        api, browser = Api(service.url, TOKEN), service.signed_in()
        (project,) = api("GET", "/projects")
        assert (project["name"], project["schedule"]) == ("Example", "weekly")
        assert project["start"] == f"{site.SITE}?access_token=SECRET-HIDDEN-BY-LINKCHECK"
        assert [(scan["id"], scan["broken"]) for scan in api("GET", "/projects/1/scans")] == [(2, 3), (1, 6)]
        assert "6 broken addresses found" in browser.get(f"{service.url}/scans/1/").text
        assert "Resume" in browser.get(f"{service.url}/scans/2/").text
        assert browser.get(f"{service.url}/scans/1/report.csv").text.count("/menu-gone,404") == 13
        assert browser.get(f"{service.url}/ranking.json").json()["sites"][0]["score"] == 78.9

        api("PATCH", "/projects/1", options={"max_pages": 50, "trust": "/p/"})
        api("POST", "/scans/2/resume")
        resumed = api.wait_for_end(2)

        assert (resumed["complete"], resumed["broken"], resumed["to_check"]) == (True, 5, 0)
        assert {row["change"] for row in api("GET", "/scans/2/rows?list=broken_links")["items"]} == {
            "persistent"
        }
        assert web.methods(f"{site.SITE}p/0") == []
        assert web.visits[0].headers["x-key"] == "key-4417-9921"

        api.wait_for_end(api("POST", "/projects/1/scans")["id"])
        assert web.methods(f"{site.SITE}?access_token=t0ken-2291") == ["GET"]
    finally:
        service.stop()
