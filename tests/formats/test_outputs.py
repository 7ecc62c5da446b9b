import csv
import json
from xml.etree import ElementTree

from selectolax.lexbor import LexborHTMLParser

from tests.support.web import moved


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def test_the_feed_has_the_same_rows_as_the_report(web, scan):
    web.page("/", "/gone", web.serve("/old", moved("/")), web.page("/fine"), html="<img src=/gone.png>")

    result = scan("-O", "rows.jsonl")
    assert lines_of((scan.folder / "rows.jsonl").read_text()) == list(result.rows.values())

    scan("-O", "rows.jsonl", feed="all")
    everything = {row["url"]: row["list"] for row in lines_of((scan.folder / "rows.jsonl").read_text())}
    assert everything == {url: row["list"] for url, row in result.rows.items()} | {
        web.home: None,
        web.url("/fine"): None,
    }


def test_a_clean_site_has_an_empty_feed(web, scan):
    web.page("/")

    assert "Nothing is broken" in scan("-O", "rows.json").stdout
    assert json.loads((scan.folder / "rows.json").read_text()) == []


def test_a_piped_feed_is_not_mixed_with_the_summary(web, scan):
    web.page("/", "/gone")

    result = scan.finish(scan.launch("-O", "-:jsonl"))

    assert [row["url"] for row in lines_of(result.stdout)] == [web.url("/gone")]
    assert "1 broken address found" in result.stderr


def test_a_sites_text_stays_text(web, scan):
    hostile = (
        '<a href="/a">=1+1</a><a href="http://[\x1b[2J<b>">&lt;script&gt;alert(1)&lt;/script&gt; 日本</a>'
    )
    web.page(
        "/",
        html=hostile + '<a href="//me:hunter2@unregistered.test/">http://me:hunter2@unregistered.test/</a>',
    )
    scan.env["PYTHONIOENCODING"] = "ascii"

    result = scan("-O", "rows.csv")

    assert {"'=1+1", "<script>alert(1)</script> 日本"} <= {line["text"] for line in result.csv}
    assert result.rows[web.url("/a")]["pages"][0]["text"] == "=1+1"
    assert "<script>alert(1)</script> 日本" in LexborHTMLParser(result.html).body.text()
    assert "\x1b" not in result.stdout
    assert not any(b"hunter2" in file.read_bytes() for file in scan.out.iterdir())
    with (scan.folder / "rows.csv").open(encoding="utf-8", newline="") as file:
        assert [json.loads(line["pages"]) for line in csv.DictReader(file)] == [
            row["pages"] for row in result.rows.values()
        ]


def test_the_xml_feed_is_well_formed_whatever_a_link_holds(web, scan):
    web.page("/", html='<a href="http://[\x1b">\x01</a>')

    scan("-O", "rows.xml")

    assert ElementTree.parse(scan.folder / "rows.xml").findtext("item/url") == "http://[\ufffd"


def test_reports_go_to_a_folder_for_the_site_by_default(web, scan):
    web.page("/docs/")

    result = scan.finish(scan.launch(start=web.url("/docs/"), out=None))

    assert f"Report: reports/site.test_{web.port}_docs/report.html" in result.stdout
    assert (scan.folder / f"reports/site.test_{web.port}_docs/report.json").exists()
