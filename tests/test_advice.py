"""Advice names an option as the user of each front must type it."""

import html

import pytest

from linkcheck import api

CLOSED = "User-agent: *\nDisallow: /"


@pytest.fixture
def two_pages(web):
    web.page("/", web.page("/a"))


def test_the_command_names_flags(web, two_pages, scan):
    result = scan.command(web.home, "--max-pages", 1)

    stored = scan.run("linkcheck", "report", "out").stdout
    for output in (result.stdout, result.html, result.report["notes"][0], stored):
        assert "cut short by --max-pages 1. Go on with --resume and --profile full" in output
        assert "resume=" not in output

    web.serve("/robots.txt", body=CLOSED, type="text/plain")
    assert "use --no-robots." in scan.command(web.home).stderr


def test_scrapy_crawl_names_spider_arguments(web, two_pages, scan):
    result = scan(max_pages=1)

    for output in (result.stdout, result.html, result.report["notes"][0]):
        assert "cut short by max_pages=1. Go on with resume=true and profile=full" in output

    web.serve("/robots.txt", body=CLOSED, type="text/plain")
    assert "use robots=false." in scan.refused()


def test_python_names_keywords(web, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    start = f"http://127.0.0.1:{web.port}/"  # made-up names are not resolved for this process's children
    web.page(start, web.page(f"{start}a"))

    report = api.scan(start, out=tmp_path, max_pages=1)

    for output in (report.notes[0], html.unescape((tmp_path / "report.html").read_text("utf-8"))):
        assert "cut short by max_pages=1. Go on with resume=True and" in output

    web.serve(f"{start}robots.txt", body=CLOSED, type="text/plain")
    with pytest.raises(api.ScanError, match=r"use robots=False\."):
        api.scan(start, out=tmp_path)
