import html

from hypothesis import given
from hypothesis import strategies as st

from linkcheck.extract.html import read_html
from linkcheck.extract.lines import LineFinder
from tests.support.web import anchors, moved


def test_a_folder_is_served_as_a_static_host_would(web, scan):
    base = web.url("/docs/")
    working = [
        "guide/",
        "guide/index.html",
        "about",
        "about.html?x=1#team",
        "caf%C3%A9 1%25.html",
        "/docs/",
        base + "about",
    ]
    dead = [
        "About.html",
        "about/",
        "empty/",
        "about.html/x",
        "%2e%2e%2fsecret.html",
        "%00",
        base + "deleted",
    ]
    scan.write(
        {
            "public/index.html": anchors(
                *working, *dead, "leak.html", "guide", "about#nobody", web.page("/pricing"), "../gone"
            ),
            "public/guide/index.html": "<link rel=stylesheet href=../s.css>",
            "public/s.css": "a {}\n\nb { background: url( 'bg.png' ) }",
            "public/about.html": "<p id=team>\n<!-- <a href=nothing> -->\n<a\nhref=nothing>",
            "public/cafe\u0301 1%.html": "",
            "public/empty/.keep": "",
            "public/unlinked/page.html": anchors("lost"),
            "secret.html": anchors("leaked"),
        }
    )
    (scan.folder / "public/leak.html").symlink_to("../secret.html")
    (scan.folder / "public/unlinked/loop").symlink_to("..")

    result = scan.command("./public", "--site-url", base.rstrip("/"), "--fragments")

    others = ["nothing", "bg.png", "unlinked/lost"]
    assert result.reasons == {base + name.removeprefix(base): "not_found" for name in dead + others} | {
        base + "guide": "redirect",
        base + "leak.html": "unreadable",
        base + "about#nobody": "missing_fragment",
        web.url("/gone"): "not_found",
    }
    places = {
        name: [(place["file"], place["line"]) for place in result.rows[base + name]["pages"]]
        for name in others
    }
    assert places == {
        "nothing": [("about.html", 4)],
        "bg.png": [("s.css", 3)],
        "unlinked/lost": [("unlinked/page.html", 1)],
    }
    assert "on public/about.html:4" in result.stdout
    assert (result.report["stats"]["pages_read"], result.ending) == (5, (True, None))
    assert {visit.url for visit in web.visits} == {web.url("/pricing"), web.url("/gone")}


def test_a_folder_needs_no_index_page_but_some_page(scan):
    scan.write({"docs/a.html": anchors("/b.html"), "empty/notes.txt": "", "example.com/index.html": ""})

    assert scan.command("docs").reasons == {"http://build.localhost/b.html": "not_found"}
    assert "holds no HTML file" in scan.command("empty").stderr
    assert "a folder that exists" in scan.command("./missing").stderr
    assert "either ./example.com or https://example.com" in scan.command("example.com").stderr


def test_what_a_symbolic_link_keeps_from_being_read_is_listed(scan):
    scan.write({"public/index.html": anchors("api/a", "a.xhtml"), "public/a.xhtml": anchors("gone")})
    scan.write({"elsewhere/page.html": anchors("leaked")})
    for name, target in {"api": "../elsewhere", "b.html": "../elsewhere/page.html", "loop": "loop"}.items():
        (scan.folder / "public" / name).symlink_to(target)

    reasons = {url.split("/", 3)[3]: reason for url, reason in scan.command("./public").reasons.items()}

    assert reasons == dict.fromkeys(["api/", "api/a", "b.html"], "unreadable") | {"gone": "not_found"}


def test_an_earlier_report_is_not_part_of_the_site(scan):
    scan.write({"index.html": anchors("https://example.test/gone")})
    assert scan.command(".", "--site-url", "example.test").status == 1
    scan.write({"index.html": ""})
    assert scan.command(".", "--site-url", "example.test").status == 0
    assert "the folder that the site is built into" in scan.command("index.html").stderr


def test_links_that_may_lack_the_published_path_get_a_note(scan):
    scan.write({"public/index.html": anchors("/gone.html", "https://other.test/")})
    result = scan.command("./public", "--site-url", "example.test/docs/", "--no-external")
    assert "1 address on the site's host but outside https://example.test/docs/" in result.stdout


def test_links_to_the_published_address_are_checked_against_the_staging_server(web, scan):
    live = web.url("live/docs/")
    web.page("/new", live + "deleted")
    web.serve("/old", moved(live + "new"))
    web.serve("/robots.txt", body=f"Sitemap: {live}map.txt", type="text/plain")
    web.serve("/map.txt", body=live + "listed", type="text/plain")
    web.page("/", live + "new", live.rstrip("/"), "/old", web.page("live/docs-elsewhere"))

    result = scan.command(web.home, "--site-url", live)

    assert result.reasons == {
        web.url("/deleted"): "not_found",
        web.url("/listed"): "not_found",
        web.url("/old"): "redirect",
    }
    assert [visit.url for visit in web.visits_to("live")] == [web.url("live/docs-elsewhere")]


DECOYS = [
    "",
    "<!-- <a href='a'> -->",
    "<script>'<a href=a>'</script>",
    "<link href=a>",
    "<a data-href=a>",
    "<abbr href=a>",
]
written = st.tuples(
    st.sampled_from(DECOYS), st.sampled_from(["a", "a&b", "é'"]), st.sampled_from(["<a ", '<A title=">" '])
)


@given(st.lists(written, max_size=6))
def test_each_link_is_found_on_its_line(lines):
    text = "\n".join(f'{decoy}{tag}href="{html.escape(raw)}">x</a>' for decoy, raw, tag in lines)
    finder = LineFinder(text, is_html=True)

    found = [
        finder.line_of(source, raw) for source, raw, _ in read_html("http://a/", "text/html", text.encode())
    ]

    assert found == list(range(1, len(lines) + 1))
