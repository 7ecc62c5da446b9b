"""Scans of build folders that have a host's rules."""

import json

from tests.formats.test_redirect_rules import active_lines, moved, rules
from tests.support.web import anchors

SITE = "http://build.localhost/"


def places(result, url):
    return [(place["file"], place["line"]) for place in result.rows[url]["pages"]]


def test_links_follow_the_rules_and_a_dead_target_is_a_row(web, scan):
    lines = [
        "/old /new/",
        "/retired /deleted/",
        "/app/* /app/index.html 200",
        f"/unlinked {web.url('/gone')}",
        "/new/ /hidden-by-the-file",
        "/api/* https://api.test/:splat 200",
        "/no-target",
        "/round /round",
    ]
    scan.write(
        {
            "public/index.html": anchors("/old", "/retired", "/app/a/b", "/api/x"),
            "public/new/index.html": "<h1>New</h1>",
            "public/app/index.html": anchors("deeper/", "other/"),
            "public/_redirects": "\n".join(lines),
            "netlify.toml": '[[redirects]]\nfrom = "/a"\nto = "/lost.html"\nstatus = 200\n',
        }
    )
    result = scan.command("./public")

    dead = [SITE + "retired", SITE + "deleted/", SITE + "lost.html", web.url("/gone")]
    assert result.reasons == dict.fromkeys(dead, "not_found") | {
        SITE + "old": "redirect",
        SITE + "round": "redirect_loop",
    }
    assert places(result, SITE + "deleted/") == [("_redirects", 2)]
    assert "on netlify.toml:3" in result.stdout
    assert result.not_checked == {SITE + "api/x": "excluded"}
    skipped, unchecked = result.report["notes"]
    assert "public/_redirects:7: it has no target" in skipped
    assert "public/_redirects:6" in unchecked
    assert (result.status, result.ending) == (1, (True, None))

    scan.write({"netlify.toml": ""})
    assert [row["url"] for row in scan.command("./public").report["resolved"]] == [SITE + "lost.html"]


def test_a_catch_all_does_not_hide_dead_links(scan):
    home = "<title>Home</title><h1>Welcome</h1><img src=/gone.png>" + anchors("about", "gone/")
    scan.write(
        {
            "public/index.html": home,
            "public/about.html": "<title>About</title><h1>About</h1>",
            "public/_redirects": "/* /index.html 200",
        }
    )
    result = scan.command("./public")
    assert result.reasons == {SITE + "gone/": "soft_404", SITE + "gone.png": "soft_404"}
    assert result.status == 1


def test_pages_are_read_once_at_the_address_that_the_host_gives_them(scan):
    scan.write(
        {
            "public/index.html": anchors("/about.html", "/about"),
            "public/about.html": anchors("/gone"),
            "public/unlinked/index.html": anchors("lost"),
            "vercel.json": json.dumps({"cleanUrls": True, "trailingSlash": False}),
        }
    )
    result = scan.command("./public")
    assert result.reasons == {
        SITE + "about.html": "redirect",
        SITE + "gone": "not_found",
        SITE + "lost": "not_found",
    }
    assert places(result, SITE + "gone") == [("about.html", 1)]
    assert result.report["stats"]["pages_read"] == 3


def test_a_folder_whose_rules_send_every_page_away_is_refused(scan):
    scan.write({"public/index.html": "", "public/_redirects": "/* https://new.test/:splat 301!"})
    result = scan.command("./public")
    assert result.status == 2
    assert "its redirect rules leave no page" in result.stderr


def test_the_rules_that_a_scan_writes_are_ones_that_cloudflare_accepts():
    moves = [("/old/", "/new/index.html"), ("/a/", "/b/index"), ("/c", "http://other.test/")]
    text = rules("redirects", [moved(*move) for move in moves])
    assert active_lines(text) == ["/old/ /new/ 301"]
    assert text.count("# Left out") == 2
