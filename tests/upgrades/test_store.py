"""Stores that a release wrote must open whole."""

import json

from tests.upgrades import site

SITE = "https://example.test/"


def stored_reports(scan):
    return (
        json.loads(scan.run("linkcheck", "report", "out", "--scan", number, "--format", "json").stdout)
        for number in (1, 2)
    )


def test_format_1_gives_its_reports_and_dates_the_next_scan(scan):
    site.restore("store_1.sql", scan.out / "store.sqlite")

    first, second = stored_reports(scan)
    assert {row["url"] for row in first["broken_links"]} == {
        SITE + name for name in ("gone.html", "later.html", "index.html#nobody")
    }
    assert [row["url"] for row in second["resolved"]] == [SITE + "later.html"]
    assert [(row["url"], row["pages"][0]["file"]) for row in second["broken_images"]] == [
        (SITE + "lost.png", "index.html")
    ]
    assert SITE + "about.html" in scan.run("linkcheck", "report", "out", "--all").stdout

    scan.write({"public/index.html": "<a href=gone.html>Gone</a>"})
    result = scan.command("./public", "--site-url", SITE)
    row = result.rows[SITE + "gone.html"]
    assert (row["change"], row["first_seen"]) == ("persistent", first["broken_images"][0]["first_seen"])
    assert SITE + "lost.png" in [row["url"] for row in result.report["resolved"]]


def test_format_2_gives_its_reports_and_its_unfinished_scan_goes_on(web, scan):
    site.restore("store_2.sql", scan.out / "store.sqlite")
    scan.env |= site.serve_site(web)
    web.page(f"{site.SITE}mended")

    first, second = stored_reports(scan)
    assert (first["complete"], len(first["broken_links"]), first["stats"]["pages_read"]) == (True, 5, 13)
    assert (second["stopped_by"], second["resolved"][0]["url"]) == ("max_pages", f"{site.SITE}mended")
    for form in ("terminal", "html", "csv", "markdown", "junit"):
        assert "max_pages" in scan.run("linkcheck", "report", "out", "--format", form).stdout.replace(
            "-", "_"
        )

    result = scan(start=site.SITE, resume="true", profile="full", archive="true")

    assert (result.ending, result.report["scan"], result.report["stats"]["pages_read"]) == (
        (True, None),
        2,
        14,
    )
    assert {row["first_seen"] for row in result.rows.values()} == {first["date"]}
    assert result.rows[f"{site.SITE}menu-gone"]["page_count"] == 13
    assert result.rows[site.OUTSIDE]["suggestion"]["basis"] == "capture"
    assert web.methods(f"{site.SITE}p/0") == []
