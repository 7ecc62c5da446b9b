from tests.support.web import Serve, moved

SCRIPT = Serve("1", type="text/javascript")


def test_a_blocked_script_gets_its_https_form_and_plain_links_to_it_are_not_listed(secure, web, scan):
    has_https = secure.serve("other/a.js", SCRIPT).replace("https:", "http:")
    lacks_it = web.serve("other/b.js", SCRIPT)
    secure.page("/", lacks_it, html=f'<script src="{has_https}"></script><script src="{lacks_it}"></script>')

    result = scan()

    assert result.reasons == {has_https: "mixed_content", lacks_it: "mixed_content"}
    assert result.rows[has_https]["suggestion"]["url"] == secure.url("other/a.js")
    assert result.rows[lacks_it]["suggestion"]["action"] == "leave"
    assert [place["element"] for place in result.rows[lacks_it]["pages"]] == ["script"]


def test_a_blocked_script_is_found_without_a_request_unless_it_is_excluded(secure, scan):
    secure.page(
        "/", html='<script src="http://a.test/a.js"></script><script src="http://b.test/b.js"></script>'
    )

    result = scan(external="false", exclude=r"b\.js")

    assert (result.reasons, result.ending) == ({"http://a.test/a.js": "mixed_content"}, (True, None))


def test_a_build_folder_is_judged_by_where_it_will_be_published(scan):
    page = '<script src="http://example.test/a.js"></script><img src="http://example.test/a.svg">'
    scan.write({"public/index.html": page, "public/a.js": "1", "public/a.svg": "<svg/>"})

    result = scan.command("./public", "--site-url", "https://example.test/")

    assert result.reasons == {"http://example.test/a.js": "mixed_content"}
    assert result.rows["http://example.test/a.js"]["suggestion"]["url"] == "https://example.test/a.js"


def test_an_https_form_that_leads_back_to_http_does_not_work(secure, web, scan):
    image, script = (secure.url(f"other/{name}").replace("https:", "http:") for name in ("a.png", "a.js"))
    for url in (image, script):
        secure.serve(url.replace("http:", "https:"), moved(url))
    secure.page("/", html=f'<img src="{image}"><script src="{script}"></script>')
    scan.shorten_retry_pauses()

    rows = scan().rows

    assert {url: row["suggestion"]["action"] for url, row in rows.items()} == {
        image: "leave",
        script: "leave",
    }


def test_a_redirect_to_http_is_upgraded_for_an_image_and_blocked_for_a_font(secure, scan):
    def sent_to_http(name, kind):
        target = secure.serve(f"other/new-{name}", body="data", type=kind)
        return secure.serve(f"other/{name}", moved(target.replace("https:", "http:")))

    image, font = sent_to_http("a.png", "image/png"), sent_to_http("a.woff2", "font/woff2")
    secure.page("/", html=f'<img src="{image}"><style>@font-face {{ src: url({font}) }}</style>')
    scan.shorten_retry_pauses()

    assert scan().reasons == {font: "mixed_content"}


def test_a_header_that_upgrades_requests_clears_the_rows_of_unchanged_documents(secure, scan):
    font = secure.serve("other/a.woff2", body="font", type="font/woff2").replace("https:", "http:")
    headers = {"ETag": '"1"'}

    def unchanged(body, kind):
        return lambda visit: (
            Serve("", 304, kind, headers)
            if "if-none-match" in visit.headers
            else Serve(body, 200, kind, headers)
        )

    secure.serve("/", unchanged('<!doctype html><link rel=stylesheet href="/a.css">', "text/html"))
    secure.serve("/a.css", unchanged(f"@font-face {{ src: url({font}) }}", "text/css"))
    assert scan().reasons == {font: "mixed_content"}
    headers["Content-Security-Policy"] = "upgrade-insecure-requests"

    assert not scan().rows


def test_what_only_old_browsers_load_is_no_mixed_content(secure, web, scan):
    script, image = (
        web.serve("other/old.js", SCRIPT),
        web.serve("other/a.png", body="image", type="image/png"),
    )
    sized = secure.serve("/a-300.png", body="image", type="image/png")
    secure.page(
        "/", html=f'<script nomodule src="{script}"></script><img src="{image}" srcset="{sized} 300w">'
    )

    assert not scan().rows
