import json

import pytest

from tests.support.web import Serve, anchors, moved

pytestmark = pytest.mark.usefixtures("chromium")
JAVASCRIPT = "text/javascript"


def test_links_that_scripts_make_are_checked(web, scan):
    views = {
        "/": anchors("/docs", "/no-such-route", "/leaves"),
        "/docs": "<h1>Docs</h1><p id=intro>" + anchors("#intro", "#outro", web.url("other/gone")),
    }
    web.serve("/views", lambda visit: Serve(json.dumps(views if visit.body == b"all" else {}), delay=0.3))
    script = """fetch('/views', {method: 'POST', body: 'all'}).then(answer => answer.json()).then(views => {
        app.innerHTML = views[location.pathname] ?? '<h1>Nothing here</h1>';
        if (location.pathname == '/docs') host.attachShadow({mode: 'open'}).innerHTML = '<img src="/gone.png">';
        if (location.pathname == '/leaves') { app.innerHTML = 'Bye'; location.href = '/gone.pdf' }
    })"""
    web.serve("/app.js", moved(web.serve("/app.v2.js", body=script, type=JAVASCRIPT)))
    web.serve("/gone.png", status=404)
    web.serve("/gone.pdf", status=404)
    web.otherwise("site", Serve('<div id="app"></div><div id="host"></div><script src="/app.js"></script>'))

    result = scan(render="true", fragments="true")

    assert result.reasons == {
        web.url("/no-such-route"): "soft_404",
        web.url("/docs#outro"): "missing_fragment",
        web.url("other/gone"): "not_found",
        web.url("/gone.png"): "not_found",
        web.url("/gone.pdf"): "not_found",
        web.url("/app.js"): "redirect",
    }
    assert web.methods("/docs") == ["GET"]
    assert web.methods("/app.v2.js").count("GET") == 1
    assert (result.report["stats"]["requests"], result.report["notes"]) == (len(web.visits), [])


def test_the_browser_obeys_the_guard_and_keeps_secrets(web, make_web, scan):
    private = make_web()
    target = f"127.0.0.1:{private.port}"
    web.serve("/hop", moved(f"http://{target}/redirected"))
    web.page(
        "/",
        html=f"""<iframe src="http://{target}/frame"></iframe><link rel=prefetch href="http://{target}/prefetch">
        <script>
        fetch('http://{target}/fetch'); fetch('/hop'); fetch('/logout'); fetch('/item', {{method: 'DELETE'}});
        new WebSocket('ws://{target}/socket'); navigator.sendBeacon('http://{target}/beacon');
        new Worker(URL.createObjectURL(new Blob(["fetch('http://{target}/worker')"])));
        window.open('http://{target}/popup');
        </script>""",
    )

    result = scan(render="true", allow_networks=None, header="X-Key: k3y-98765")

    assert private.visits == web.methods("/logout") == web.methods("/item") == []
    assert web.methods("/hop") == ["GET"]
    assert "(private address)" in result.report["notes"][0]

    web.serve("/hop", moved(web.serve("other/lib.js", type=JAVASCRIPT)))
    web.page("/", html="<script src=/hop></script>")
    scan(render="true", header="X-Key: k3y-98765")
    assert {visit.headers.get("x-key") for visit in web.visits_to("site")} == {"k3y-98765"}
    assert {visit.headers.get("x-key") for visit in web.visits_to("other")} == {None}


@pytest.mark.long
def test_a_page_that_hangs_costs_one_row(web, scan):
    hangs = web.page("/hangs", html="<script>while (true);</script>")
    asks = web.page(
        "/asks", html="<script>alert(1); setInterval(() => fetch('/poll'), 100)</script><a href=/gone>"
    )
    web.page("/", hangs, asks)
    scan.patch("import linkcheck.rendering.tab as tab\ntab.MAX_SECONDS, tab._MAX_RESTLESS_SECONDS = 15, 1")

    assert scan(render="true").reasons == {hangs: "unreadable", web.url("/gone"): "not_found"}


def test_without_chromium_it_says_how_to_get_it(web, scan):
    web.page("/")
    assert "apt install chromium" in scan.refused("-s", "CHROMIUM_PATH=/no/such/browser", render="true")

    scan.env |= {"PATH": "", "CHROMIUM_PATH": "", "PLAYWRIGHT_BROWSERS_PATH": str(scan.folder)}
    assert "apt install chromium" in scan.refused(render="true")


def test_a_scan_without_render_does_not_load_playwright(web, scan):
    web.page("/")
    scan.patch("import sys; sys.modules['playwright'] = sys.modules['scrapy_playwright'] = None")

    assert scan().ending == (True, None)


def test_what_scripts_load_and_where_they_lead_is_checked(web, scan):
    web.serve("/lib", moved(web.serve("/lib@2/index.js", body='import "./part.js"', type=JAVASCRIPT)))
    web.serve("/lib@2/part.js", body="document.body.innerHTML += '<a href=/from-module>'", type=JAVASCRIPT)
    loads = "<script>import('/chunk.js'); new Image().src = '/preloaded.png'</script><script type=module src=/lib></script>"
    typo = '<script src="http://cdn host.test/x.js"></script>'
    web.page("/en/", web.page("/loads", "#/route", html=loads + typo))
    web.serve("/", body="<head><script>location.replace('/en/')</script></head><body>")

    result = scan(render="true")

    dead = [web.url(path) for path in ("/from-module", "/chunk.js", "/preloaded.png")]
    assert result.reasons == dict.fromkeys(dead, "not_found") | {
        web.url("/lib"): "redirect",
        "http://cdn host.test/x.js": "invalid_url",
    }
    assert "Routes after #" in result.report["notes"][0]


def test_a_page_that_did_not_get_its_data_is_neither_condemned_nor_passed(web, scan):
    web.serve("/robots.txt", body="User-agent: *\nDisallow: /api/", type="text/plain")
    failing = "<script>fetch('/api/x').catch(() => document.body.append('Something went wrong'))</script>"
    web.otherwise("site", Serve(f"<body>{failing}"))
    web.serve("/walled.json", status=403, headers={"cf-mitigated": "challenge"})
    web.page("/", "/real", web.page("/walled", html="<script>fetch('/walled.json')</script>"))

    result = scan(render="true")

    assert {url: (row["list"], row["reason"]) for url, row in result.rows.items()} == {
        web.url("/real"): ("check_by_hand", "soft_404"),
        web.url("/walled"): ("check_by_hand", "blocked"),
    }
    assert result.ending == (False, "blocked")
