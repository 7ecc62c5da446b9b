from tests.support.web import Serve, moved


def test_a_wikis_link_to_an_unwritten_page_is_found_without_a_request(web, scan):
    links = """<a class="new" href="/w?title=Rye&action=edit&redlink=1">Rye</a>
        <a class="wikilink2" href="/doku.php?id=spelt">Spelt</a>
        <li id="ca-talk"><a class="new" href="/w?title=Talk:Bread&action=edit&redlink=1">Talk</a></li>
        <a class="new mw-userlink" href="/w?title=User:Baker&action=edit&redlink=1">Baker</a>
        <a class="new" href="/offers">New!</a>"""
    web.page("/offers")
    web.page("/", web.page("/wiki/Bread", html=links))

    result = scan()

    unwritten = [web.url("/w?title=Rye&action=edit&redlink=1"), web.url("/doku.php?id=spelt")]
    assert result.reasons == dict.fromkeys(unwritten, "unwritten")
    assert not any(map(web.methods, unwritten))


def test_a_servers_guess_is_no_replacement(web, scan):
    def guess(visit):
        return (
            moved("/2023/bagel-at-home/")
            if "/bagel-at-home".startswith(visit.url[len(web.home) - 1 : -1])
            else Serve(status=404)
        )

    web.otherwise("site", guess)
    web.page("/2023/bagel-at-home/")
    renamed = web.serve("/rye/", moved(web.page("/rye-bread/")))
    web.page("/", "/bagel/", renamed)

    rows = scan().rows

    assert rows[web.url("/bagel/")]["suggestion"]["action"] == "leave"
    assert "guesses" in rows[web.url("/bagel/")]["suggestion"]["evidence"]
    assert rows[renamed]["suggestion"]["url"] == web.url("/rye-bread/")


def test_an_own_redirect_to_a_sign_in_page_is_login(web, scan):
    form = '<form><input name="user"><input type="password"></form>'
    by_form = web.serve("/orders", moved(web.page("/konto", html=form), 302))
    by_query = web.serve("/secret", moved(web.page("/doku.php?id=x&do=login"), 302))
    with_a_sidebar = web.serve("/team", moved(web.page("/team/", html=form)))
    web.page("/", by_form, by_query, with_a_sidebar)

    assert scan().reasons == {by_form: "login", by_query: "login", with_a_sidebar: "redirect"}


def test_a_page_that_fell_out_of_reach_is_read_again_and_not_followed(web, scan):
    web.page("/", "/fixed", "/kept", web.page("/far", "/fixed", "/kept"))
    scan()
    web.page("/")
    web.page("/far", "/kept", "/new")

    result = scan()

    assert [row["url"] for row in result.report["resolved"]] == [web.url("/fixed")]
    assert (result.rows, result.not_checked, web.methods("/new")) == ({}, {}, [])


def test_an_editors_scan_does_not_resolve_what_visitors_found_broken(web, scan):
    editor = "Cookie: session=abc"
    web.page("/", "/draft")
    scan()
    scan(header=editor)
    web.serve("/draft", lambda visit: Serve(status=200 if "cookie" in visit.headers else 404))
    assert scan(header=editor).report["resolved"] == []

    web.page("/draft")
    assert len(scan().report["resolved"]) == 1


def test_an_unwritten_page_with_an_ordinary_link_is_judged_by_what_it_shows(web, scan):
    web.page("/written", "/gone")
    missing = web.serve("/missing", body="<h1>This topic does not exist yet</h1>")
    marked = '<a class="wikilink2" href="/written">A</a><a class="wikilink2" href="/missing">B</a>'
    web.page("/", web.page("/later", "/written", missing), html=marked)

    assert scan().reasons == {missing: "unwritten", web.url("/gone"): "not_found"}
