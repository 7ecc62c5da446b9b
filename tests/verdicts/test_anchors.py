"""Anchors that scripts make, near matches, and stubs."""

import json

import pytest

from linkcheck.core.facts import Need
from linkcheck.core.page_anchors import PageAnchors
from linkcheck.extract.html import read_html
from linkcheck.suggestions.near_anchors import NearAnchors
from linkcheck.verdicts.fragments import Presence, presence

THERE, UNKNOWN, DOUBTFUL, MISSING = Presence
SITE, README = "https://site.test/a", "https://github.com/o/r/blob/main/README.md"
SCRIPT = '<script src="/app.js"></script>'
LINES = '<a id="1"></a><a id="2"></a><a id="L1"></a><a id="L2"></a>'
DATA = json.dumps({"richText": '<a id="user-content-été"></a><a id="user-content-usage"></a>'})
EMBEDDED = f'<script type="application/json">{DATA}</script>'
NAMING = "<script>for (const h of document.querySelectorAll('h2, h3')) h.id = slug(h)</script>"


@pytest.mark.parametrize(
    ("url", "html", "expected"),
    [
        (SITE, "<h2>Set up</h2>", {"set-up": MISSING}),
        (SITE, f"<h2>Set up</h2>{SCRIPT}", {"set-up": DOUBTFUL, "set-up-1": DOUBTFUL, "other": MISSING}),
        (SITE, f"<h2>Set up</h2>{NAMING}", {"set-up": THERE, "toc-1": DOUBTFUL}),
        (SITE, '<h2>Set up</h2><script src="/anchor.min.js"></script>', {"Set_up": THERE}),
        (SITE, f'<section id="set-up"><h2>Set up</h2></section>{SCRIPT}', {"Set-Up": MISSING}),
        (SITE, f'<h2 id="a">Set up</h2>{NAMING}', {"set-up": MISSING}),
        (SITE, "<h2>A</h2><script>js.id = id; x.dataset.grid = 'b'</script>", {"b": MISSING}),
        (
            SITE,
            '<p id=a><script>go({"#old": "b.html"}[location.hash])</script>',
            {"old": THERE, "b": MISSING},
        ),
        (SITE, LINES + SCRIPT, {"1-2": THERE, "L1-L2": THERE, "L1-2": THERE, "1-3": MISSING}),
        (SITE, LINES, {"1-2": MISSING}),
        (SITE, '<script src="../type.impl/a/struct.B.js"></script>', {"method.new": UNKNOWN, "x": MISSING}),
        (SITE, '<script src="/respec-w3c"></script>', {"dfn-a": UNKNOWN}),
        (SITE, '<script>location.replace("/b" + location.hash)</script>', {"a": UNKNOWN}),
        (README, EMBEDDED, {"usage": THERE, "Usage": THERE, "été": THERE, "L3-L9": THERE, "gone": MISSING}),
        (README, SCRIPT, {"usage": UNKNOWN}),
        ("https://github.com/o/r/pull/1", EMBEDDED, {"issuecomment-1": THERE, "r12": UNKNOWN}),
        ("https://git.example/o/r/-/blob/main/a.md", SCRIPT, {"usage": UNKNOWN, "note_1": THERE}),
    ],
)
def test_presence(url, html, expected):
    stored = read_html(url, "text/html; charset=utf-8", html.encode(), Need.ANCHORS).anchors
    found = {
        name: UNKNOWN if stored is None else presence(name, PageAnchors.from_list(stored), url)
        for name in expected
    }
    assert found == expected


def test_a_rendered_page_has_all_its_anchors():
    page = PageAnchors(in_scripts={"a"}, bare_headings={"a"}, scripted=True, naming_headings=True)
    assert presence("a", page, SITE, is_rendered=True) is MISSING


@pytest.mark.parametrize(
    ("written", "meant", "is_a_guess"),
    [
        ("Getting_Started", "getting-started", False),
        ("getting-started).", "getting-started", False),
        ("geting-started", "getting-started", True),
        ("Usage", "usage", False),
        ("step-3", None, None),
        ("v12", None, None),
        ("PATH", None, None),
    ],
)
def test_near_matches(written, meant, is_a_guess):
    page = PageAnchors({"getting-started", "user-content-usage", "step-2", "v1-2", "path", "Path"})
    found = NearAnchors(page).suggest(SITE, written)
    assert (found and (found.url, found.is_doubtful)) == (meant and (f"{SITE}#{meant}", is_a_guess))


@pytest.mark.parametrize("host", ["", "other"])
def test_a_meta_refresh_drops_the_anchor_unless_a_script_keeps_it(web, scan, host):
    def stub(name, target, script=""):
        return web.page(f"{host}/{name}", html=f'<meta http-equiv=refresh content="0; url={target}">{script}')

    guide = web.page(f"{host}/guide", html='<h2 id="options">')
    plain, into, loop = stub("plain", "guide"), stub("into", "guide#options"), stub("loop", "loop2")
    keeps = stub("keeps", "guide", '<script>location.replace("guide" + location.hash)</script>')
    stub("loop2", "loop")
    links = (f"{page}#{name}" for page in (plain, keeps, into, loop) for name in ("options", "gone"))
    web.page("/", *links)

    result = scan(fragments="true")

    assert {url: row["suggestion"].get("url") for url, row in result.rows.items()} == {
        f"{plain}#options": f"{guide}#options",
        f"{plain}#gone": None,
        f"{keeps}#gone": None,
    }
    assert not list(scan.out.glob("*redirects*"))


def test_exclude_matches_a_fragment_and_doubt_fails_no_run(web, scan):
    page = web.page("/a", "/gone", html=f"<h2>Set up</h2>{SCRIPT}")
    web.serve("/app.js", type="text/javascript", body=";")
    web.page("/", "/a#comment-1", "/a#other", "/a#set-up")

    result = scan(fragments="true", exclude=r"#comment-\d+$")

    assert {url: (row["list"], row["fails"]) for url, row in result.rows.items()} == {
        web.url("/gone"): ("broken_links", True),
        f"{page}#other": ("broken_links", True),
        f"{page}#set-up": ("check_by_hand", False),
    }
    assert result.not_checked == {f"{page}#comment-1": "excluded"}
