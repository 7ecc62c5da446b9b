"""From a real scan to the files in `out`, and on to a real server."""

import pytest

from linkcheck.formats.files import RULE_FILES
from tests.formats.moved_pages import active_lines
from tests.support.servers import serving
from tests.support.web import anchors


@pytest.fixture
def moved_page(web):
    web.page("/", "/docs/Getting-Started.html", "/docs/getting-started.html")
    web.page("/docs/getting-started.html")


def written(scan):
    return {name: (scan.out / name).read_text() for name in RULE_FILES if (scan.out / name).exists()}


@pytest.mark.parametrize("kind", ["nginx", "apache", "htaccess"])
def test_the_rules_for_a_build_folder_mend_the_published_site(scan, kind):
    links = anchors("Getting-Started.html", "getting-started.html")
    scan.write({"public/index.html": links, "public/getting-started.html": "<h1>Getting started</h1>"})
    scan.command("./public", "--site-url", "https://site.test/docs/")
    text = written(scan)["redirects.nginx.conf" if kind == "nginx" else "redirects.apache.conf"]
    with serving(kind, text, ["docs/getting-started.html"]) as server:
        assert server.ask("/docs/Getting-Started.html") == (301, "/docs/getting-started.html")
        assert server.ask("/docs/getting-started.html") == (200, None)


def test_the_rules_for_a_staging_server_have_the_published_paths(web, scan, moved_page):
    scan(site_url="https://published.test/v2/")
    assert active_lines(written(scan)["_redirects"]) == [
        "/v2/docs/Getting-Started.html /v2/docs/getting-started.html 301"
    ]
    assert "site.test" not in "".join(written(scan).values())


def test_the_files_last_as_long_as_the_moves_and_can_be_written_again(web, scan, moved_page):
    scan()
    files = written(scan)
    assert files.keys() == RULE_FILES.keys()

    web.page("/", "/docs/getting-started.html")
    scan()
    assert written(scan) == {}

    for name, form in RULE_FILES.items():
        assert scan.run("linkcheck", "report", "out", "--scan", 1, "--format", form).stdout == files[name]
    scan.run("linkcheck", "report", "out", "--scan", 1, "-o", "_redirects")
    assert (scan.folder / "_redirects").read_text() == files["_redirects"]


def test_a_scan_that_cannot_write_its_report_leaves_the_rules(web, scan, moved_page):
    scan()
    files = written(scan)
    web.page("/", "/docs/getting-started.html")
    (scan.out / ".report.json.part").symlink_to("no/such/folder")
    assert "Cannot write" in scan.refused()
    assert files and written(scan) == files


def test_the_sites_own_redirects_file_is_neither_replaced_nor_removed(web, scan, moved_page):
    scan.write({"out/_redirects": "/mine /kept\n"})
    scan()
    assert written(scan).keys() == RULE_FILES.keys()
    web.page("/", "/docs/getting-started.html")
    scan()
    assert written(scan) == {"_redirects": "/mine /kept\n"}


def test_rules_outlast_a_scan_that_is_cut_short_and_so_do_those_added_by_hand(web, scan, moved_page):
    scan()
    files = written(scan)
    web.page("/", web.page("/a"))
    scan(max_pages=1)
    assert written(scan) == files

    edited = files["_redirects"] + "/mine /kept 301\n"
    scan.write({"out/_redirects": edited})
    scan()
    assert written(scan) == {"_redirects": edited}

    web.page("/", "/docs/Getting-Started.html", "/docs/getting-started.html")
    assert "_redirects is not as linkcheck wrote it" in scan().stdout
    assert written(scan)["_redirects"] == edited
