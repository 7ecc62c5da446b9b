"""Scan, fix, scan again."""

from markdown_it import MarkdownIt

from tests.fix.conftest import after, before
from tests.support.web import Serve, moved


def test_moved_links_are_resolved_and_no_other_byte_changes(scan, web, project):
    outside, moved_outside = web.url("other/old"), web.page("other/new")
    sources = {
        "index.html": '\ufeff<link rel=stylesheet href="site.css">\r\n<a href="«/a»/docs/new»#top">é</a> <a href="/about">\r\n'
        '<a href="docs/intro/"></a><a href="blog/intro/"></a><a href="based.html"></a><!-- <a href="/a"> -->',
        "based.html": '<base href="/docs/"><a href="«old»new»">',
        "site.css": "p { background: url(«logo.png»img/logo.png») }",
        "docs/intro.md": f"[x](../«old»new») <«{outside}»{moved_outside}»>\n\n    [code](../old)\n",
        "blog/intro.md": "[healthy](../old)\n",
    }
    project.write({name: before(text) for name, text in sources.items()})
    for name in ("index.html", "based.html"):
        web.serve(f"/{name}".removesuffix("index.html"), lambda _, name=name: Serve(project.read(name)))
    for name in ("docs/intro", "blog/intro"):
        web.serve(f"/{name}/", lambda _, name=name: Serve(MarkdownIt().render(project.read(f"{name}.md"))))
    web.serve("/site.css", lambda _: Serve(project.read("site.css"), type="text/css"))
    web.serve("/img/logo.png", body="image", type="image/png")
    for page in ("/about", "/docs/new", "/blog/old"):
        web.page(page)
    moves = {"/a": "/docs/new", "/docs/old": "/docs/new", "/logo.png": "/img/logo.png"}
    for old, new in (moves | {outside: moved_outside}).items():
        web.serve(old, moved(new))

    first = scan()
    assert set(first.rows) == set(map(web.url, moves))
    assert project.fix("--write").stderr.splitlines()[2:] == [
        "    src/index.html:3: it appears here, but not as a known kind of link",
        "Changed 5 links in 4 files. Build and scan again to confirm.",
    ]
    assert project.contents() == {name: after(text).encode() for name, text in sources.items()}
    assert project.fix("--write").stdout == b""

    second = scan()
    assert (second.rows, second.report["external_redirects"]) == ({}, [])
    assert {row["url"] for row in second.report["resolved"]} >= set(map(web.url, moves))
    assert project.fix().stderr == "Nothing to change.\n"


def test_a_build_folder_is_fixed_in_place(scan, project):
    sources = {
        "index.html": '<a href="«guide»guide/»">guide</a><a href="«installation.htm»installation.html»">x</a>',
        "installation.html": "<h1>Installation</h1>",
        "guide/index.html": '<a href="../guide/">healthy</a>',
    }
    project.write({name: before(text) for name, text in sources.items()})
    assert len(scan.command("./src").rows) == 2
    project.fix("--write", "--guesses")
    assert project.contents() == {name: after(text).encode() for name, text in sources.items()}
    second = scan.command("./src")
    assert (second.rows, len(second.report["resolved"])) == ({}, 2)
