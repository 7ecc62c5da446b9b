from markdown_it import MarkdownIt

from tests.fix.conftest import after, before
from tests.support.name_server import HAS_MX
from tests.support.web import Serve


def test_slips_and_anchors_are_fixed_for_good(scan, web, project, name_server):
    name_server.names["mx.example"] = HAS_MX
    other = web.page("other/x", html="<p id=part>")
    sources = {
        "index.html": f'<h2 id="été"></h2><a href="#«Été»été»"></a><a href="«htp»http»{other[4:]}#part"></a>'
        f'<a href="«http://»»{other}"></a><a href="{other}«).»»"></a><a href="{other}#«Part»part»"></a>'
        '<a href="«»mailto:»info@mx.example"></a><a href="mailto:a@mx«,».»example?subject=A&amp;body=B"></a>'
        '<a href="guide.html#«Options»options»"></a><a href="«/old»/guide.html»#options"></a><a href="#"></a>',
        "guide.md": f'<h2 id="options"></h2><h2 id="Été"></h2>\n\n[a](#Été) [b](«htp»http»{other[4:]}) [c](more.md#«Two»two»)\n',
        "more.md": '<h2 id="two"></h2>\n\n[a](#«TWO»two»)\n',
    }
    project.write({name: before(text) for name, text in sources.items()})
    web.serve("/", lambda _: Serve(project.read("index.html")))
    for name in ("guide", "more"):
        web.serve(
            f"/{name}.html",
            lambda _, name=name: Serve(
                MarkdownIt().render(project.read(f"{name}.md")).replace(".md", ".html")
            ),
        )
    web.page("/old", html='<meta http-equiv=refresh content="0; url=/guide.html">')

    scan(fragments="true")
    project.fix("--write")

    assert {name: project.read(name) for name in sources} == {
        name: after(text) for name, text in sources.items()
    }
    assert scan(fragments="true").rows == {}
