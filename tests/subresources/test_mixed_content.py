from tests.support.web import Serve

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
