import subprocess
import sys

from tests.support.pdfs import pdf
from tests.support.web import Serve, anchors, moved

PDF = "application/pdf"


def places(result):
    return {
        url: [(each["page"], each.get("pdf_page")) for each in row["pages"]]
        for url, row in result.rows.items()
    }


def test_only_the_sites_own_are_read_and_only_when_asked(web, scan):
    named = web.serve("/a.pdf", body=pdf([], [web.url("other/gone"), web.page("/deep", "/gone-0")]), type=PDF)
    download = web.serve("/get?id=1", body=pdf(["/gone-1"]), type="application/octet-stream")
    embedded = web.serve("/b.pdf", body=pdf(["/gone-2"]), type=PDF)
    outside = web.serve("other/c.pdf", body=pdf(["/gone-3"]), type=PDF)
    others = [
        web.serve(path, body=b"PK" * 9000, type="application/octet-stream") for path in ("/a.zip", "/zip")
    ]
    web.page(
        "/",
        f"{named}#page=2",
        download,
        outside,
        *others,
        html=f"<embed src={web.serve('/old', moved(embedded))}>",
    )

    assert set(scan().rows) == {web.url("/old")}
    assert web.methods(named) == ["HEAD"]

    web.visits.clear()
    result = scan(pdf="true", fragments="true")

    assert places(result) == {
        web.url("other/gone"): [(named, 2)],
        web.url("/gone-0"): [(web.url("/deep"), None)],
        web.url("/gone-1"): [(download, 1)],
        web.url("/gone-2"): [(embedded, 1)],
        web.url("/old"): [(web.home, None)],
    }
    assert [web.methods(url) for url in (named, download, outside, "/a.zip")] == [
        ["GET"],
        ["GET"],
        ["HEAD"],
        ["HEAD"],
    ]
    assert result.ending == (True, None)
    assert [line["pdf_page"] for line in result.csv if line["page"] == named] == ["2"]
    assert f"{named}, page 2" in result.html
    assert f"on {named}, page 2" in scan.command(web.home, "--pdf").stdout


def test_an_unreadable_one_is_no_pass_and_a_scan_without_the_option_does_not_resolve_it(web, scan):
    huge = Serve(type=PDF, stream=lambda: (b"%PDF-" * 2**18 for _ in range(60)))
    unreadable = [
        web.serve("/locked.pdf", body=pdf(["/a"], password="secret"), type=PDF),
        web.serve("/half.pdf", body=pdf(["/a"])[:300], type=PDF),
        web.serve("/huge.pdf", huge),
    ]
    web.page("/", *unreadable)

    result = scan(pdf="true")

    assert (result.reasons, result.ending) == (dict.fromkeys(unreadable, "unreadable"), (False, "unread"))
    assert "another choice of pdf" in scan.refused(resume="true")
    assert scan().report["resolved"] == []


def test_an_unchanged_one_keeps_its_links_and_a_changed_one_resolves_them(web, scan):
    def serve(visit):
        is_known = visit.headers.get("if-none-match") == '"1"'
        return Serve(status=304) if is_known else Serve(pdf([], ["/gone"]), type=PDF, headers={"ETag": '"1"'})

    web.page("/", web.serve("/prices", serve))
    assert (
        places(scan(pdf="true")) == places(scan(pdf="true")) == {web.url("/gone"): [(web.url("/prices"), 2)]}
    )
    assert any("if-none-match" in visit.headers for visit in web.visits)
    assert scan().report["resolved"] == []

    web.serve("/prices", body=pdf([]), type=PDF)
    assert [entry["url"] for entry in scan(pdf="true").report["resolved"]] == [web.url("/gone")]


def test_limits_leave_one_unread_until_the_scan_is_resumed(web, scan):
    web.page("/", web.serve("/a.pdf", body=pdf(["/gone"]), type=PDF))

    cut_short = scan(pdf="true", max_depth=0)

    assert (cut_short.rows, cut_short.ending) == ({}, (False, "max_depth"))
    assert set(scan(pdf="true", resume="true").rows) == {web.url("/gone")}


def test_a_folders_pdfs_are_read_and_never_edited(web, scan):
    old = web.serve("other/old", moved(web.page("other/new/old")))
    files = {"src/index.html": anchors("a.pdf", "a.bin", old), "src/a.pdf": pdf([], [old]), "src/a.bin": "x"}
    scan.write(files | {"src/unlinked.pdf": pdf(["gone.html"])})

    result = scan.command("./src", "--pdf")
    fixed = scan.run("linkcheck", "fix", "src", "--site", "out", "--write")

    assert "src/unlinked.pdf, page 1" in result.stdout
    assert list(result.reasons.values()) == ["not_found"]
    assert "a.pdf, page 2" in fixed.stdout + fixed.stderr
    assert "Not placed" not in fixed.stdout + fixed.stderr
    assert "new/old" in (scan.folder / "src/index.html").read_text()
    assert (scan.folder / "src/a.pdf").read_bytes() == files["src/a.pdf"]


def test_one_that_chromium_printed(web, scan, chromium):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_content(f"{anchors(web.home)}<p style='break-before: page'>{anchors(web.url('/gone'))}")
        web.page("/", web.serve("/a.pdf", body=page.pdf(), type=PDF))

    assert places(scan(pdf="true")) == {web.url("/gone"): [(web.url("/a.pdf"), 2)]}


def test_the_library_is_not_loaded_with_the_spider():
    code = "import sys, linkcheck.spiders.site; sys.exit('pypdf' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
