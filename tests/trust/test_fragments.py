from tests.support.web import moved


def test_missing_anchors_in_any_order(web, scan):
    web.page(
        "/guide", html='<h2 id="here"></h2><a name="old"></a><p id="été 1"><p id="a%20b"><input name="field">'
    )
    web.page("other/readme", html='<h2 id="user-content-install">')
    web.serve(
        "/late", body='<a href="/#nowhere"></a><a href="/guide#here"></a><a href="#self"></a>', delay=0.5
    )
    web.serve("/a.pdf", type="application/pdf")
    web.serve("/moved", moved("/guide"))
    web.serve("/moved-into", moved("/guide#here"))
    web.page("/app", html='<div id="root"></div><script></script>')
    good = [
        "here",
        "old",
        "%C3%A9t%C3%A9%201",
        "été 1",
        "a b",
        "",
        "Top",
        ":~:text=x",
        "/route",
        "!x",
        "tab=2",
    ]
    web.page(
        "/",
        *(f"/guide#{name}" for name in [*good, "HERE", "HERE", "field"]),
        *(
            "/late",
            "/a.pdf#nope",
            "/gone#x",
            "/moved#nope",
            "/moved#here",
            "/moved-into#nope",
            "/app#drawn-later",
        ),
        *(web.url(f"other/readme#{name}") for name in ("install", "nope")),
    )

    result = scan(fragments="true")

    missing = ["/guide#HERE", "/guide#field", "/#nowhere", "/late#self", "/moved#nope", "other/readme#nope"]
    assert result.reasons == {web.url(address): "missing_fragment" for address in missing} | {
        web.url("/gone"): "not_found",
        web.url("/moved"): "redirect",
        web.url("/moved-into"): "redirect",
    }
    assert result.rows[web.url("/guide#HERE")]["occurrence_count"] == 2
    assert web.methods("/guide") == web.methods("other/readme") == ["GET"]
    assert "missing_fragment" not in scan().reasons.values()


def test_other_sites_links_are_not_followed_for_it(web, scan):
    web.page("/", web.page("other/a", "/unseen", html="<p id=x>") + "#x")

    assert scan(fragments="true").rows == {}
    assert [visit.url for visit in web.visits_to("other")] == [web.url("other/a")]


def test_an_article_with_an_empty_widget_is_no_app_shell(web, scan):
    web.page("/", "#nope", html=f'<p>{"word " * 200}</p><div id="app"></div><script></script>')

    result = scan(fragments="true")

    assert (result.reasons, result.report["notes"]) == ({web.url("/#nope"): "missing_fragment"}, [])
