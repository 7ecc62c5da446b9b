"""Stores that a release wrote must open whole."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

SITE = "https://example.test/"


def test_format_1_gives_its_reports_and_dates_the_next_scan(scan):
    scan.out.mkdir()
    with closing(sqlite3.connect(scan.out / "store.sqlite")) as db:
        db.executescript(Path(__file__).with_name("format_1.sql").read_text())

    first, second = (
        json.loads(scan.run("linkcheck", "report", "out", "--scan", number, "--format", "json").stdout)
        for number in (1, 2)
    )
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
