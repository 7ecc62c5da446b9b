from playwright.sync_api import sync_playwright

HEAD = """<link rel="Stylesheet" href="/css/main.css"><link rel="preload" as="font" href="/y/font" crossorigin>
<link rel="modulepreload" href="/y/module"><link rel="preload" as="image" imagesrcset="/y/pre,load 1x">
<link rel="preconnect" href="/n/hint"><link rel="dns-prefetch" href="/n/dns"><link rel="pingback" href="/n/ping">
<script src="/y/script"></script><script type="module" src="/y/module2"></script>
<script type="text/template" src="/n/template"></script><script type="application/ld+json">"/n/data"</script>
<style>h1 { background: image-set("/y/set" 1x) } /* url(/n/comment) */</style>"""
BODY = """<h1 class="sheet">x</h1><img src="/y/img"><img srcset="/y/w_1,h_1/a 1x"><image src="/y/old-name">
<picture><source srcset="/y/source" src="/n/picture-src"><img></picture><input type="image" src="/y/button">
<input type="text" src="/n/input"><video src="/y/video" poster="/y/poster"><track default src="/y/track"></video>
<audio><source src="/y/audio"></audio><iframe src="/y/frame"></iframe><object data="/y/object"></object>
<iframe srcdoc="<img src=/y/srcdoc>" src="/n/behind-srcdoc"></iframe><embed src="/y/embed">
<svg><image href="/y/svg-image"/><image xlink:href="/y/xlink"/><use href="/y/sprite#a"/><use href="#local"/></svg>
<p style="background: url(&quot;/y/inline&quot;)">x</p><table background="/y/table"><tr><td>x</table>
<div background="/n/div">x</div><template><img src="/n/inert"></template><form action="/n/form"></form>
<div><template shadowrootmode="open"><img src="/y/shadow"></template></div><b class="sheet">x</b>"""


def test_the_scan_finds_just_what_chromium_loads(web, scan, chromium):
    web.serve("/", body=f"<!doctype html><head>{HEAD}</head>{BODY}")
    web.serve("/css/main.css", body='@import "inner.css"; @import "/y/import";', type="text/css")
    font = "@font-face { font-family: f; src: url(../n/a.eot) format('embedded-opentype'), url(../y/woff) }"
    web.serve("/css/inner.css", body=font + "b { font-family: f; background: url(../y/bg) }", type="text/css")
    with sync_playwright() as playwright:
        rules = "--host-resolver-rules=MAP site.test 127.0.0.1, MAP * ~NOTFOUND"
        page = playwright.chromium.launch(
            executable_path=chromium, args=[rules, "--no-proxy-server"]
        ).new_page()
        page.goto(web.home, wait_until="networkidle")
    loaded = {visit.url for visit in web.visits if "/y/" in visit.url or "/n/" in visit.url}

    result = scan()

    assert result.reasons.keys() == loaded
    assert len(loaded) == (HEAD + BODY).count("/y/") + 3
    kinds = {
        name: result.rows[web.url(f"/y/{name}")]["kind"]
        for name in ("woff", "import", "script", "audio", "frame")
    }
    assert list(kinds.values()) == ["font", "stylesheet", "script", "media", "frame"]
    background = result.rows[web.url("/y/bg")]
    assert (background["list"], background["pages"][0]["page"]) == (
        "broken_images",
        web.url("/css/inner.css"),
    )
    assert result.report["stats"]["pages_read"] == 1


def test_frames_and_refreshes_lead_to_pages_that_are_read(web, scan):
    web.page("/inner", "/1")
    web.page("/by-meta", "/2")
    web.page("/by-header", "/3")
    web.serve("other/a.css", body="a { background: url(/unseen) }", type="text/css")
    html = '<meta http-equiv=refresh content="0;url=/by-meta"><iframe src="/inner"></iframe>'
    html += f'<link rel=stylesheet href="{web.url("other/a.css")}">'
    web.serve("/", body=html, headers={"Refresh": "5; url=/by-header"})

    assert scan().reasons.keys() == {web.url(f"/{n}") for n in (1, 2, 3)}
