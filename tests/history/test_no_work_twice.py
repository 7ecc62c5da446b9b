from tests.support.web import Serve, anchors, moved


def tagged(body, etag, **fields):
    def answer(visit):
        visit.unchanged = visit.headers.get("if-none-match") == etag
        return Serve(status=304) if visit.unchanged else Serve(body, headers={"ETag": etag}, **fields)

    return answer


def downloads(web):
    return {visit.url for visit in web.visits if getattr(visit, "unchanged", True) is False}


def test_unchanged_pages_are_revalidated_and_their_links_still_tested(web, scan):
    web.serve(
        "/", tagged(anchors("/a", "/b", "mailto:x@y.test") + "<link rel=stylesheet href=/s.css>", '"1"')
    )
    web.serve("/a", tagged("<base href=/deep/><p id=here>" + anchors("x.pdf", "/a#here", "/a#nope"), 'W/"1"'))
    web.serve("/b", tagged("", '"1"'))
    web.serve("/s.css", tagged("a { background: url(bg.png) }", '"1"', type="text/css"))
    web.serve("/deep/x.pdf", type="application/pdf")
    scan(fragments="true")
    web.serve("/deep/x.pdf", status=404)
    web.serve("/b", tagged(anchors("/new"), '"2"'))

    for changed in ({web.url("/b")}, set()):
        web.visits.clear()
        result = scan(fragments="true")
        assert downloads(web) == changed
        assert result.rows.keys() == {web.url(path) for path in ("/deep/x.pdf", "/a#nope", "/bg.png", "/new")}
        assert (result.report["stats"]["pages_read"], result.report["stats"]["statuses"]) == (
            3,
            {"200": 5, "404": 3},
        )


def test_a_short_scan_in_between_does_not_cost_the_validators(web, scan):
    web.serve("/a", tagged("", '"1"'))
    web.page("/", "/a")
    scan()
    scan(max_pages=1)
    web.visits.clear()

    scan()

    assert (downloads(web), web.methods("/a")) == (set(), ["GET"])


def test_cache_days_reuses_only_healthy_outside_results(web, scan):
    healthy = [web.page("other/ok"), web.serve("other/old/ok", moved("/ok"))]
    web.page("other/")
    asked_again = [
        web.url("other/gone"),
        web.serve("other/to-gone", moved("/gone")),
        web.serve("other/to-home", moved("/")),
        web.serve("other/login-needed", status=401),
        web.serve("other/to-us", moved(web.url("/a.pdf"))),
        web.serve("/a.pdf", type="application/pdf"),
    ]
    web.page("/", *healthy, *asked_again)
    first = scan()
    web.visits.clear()

    second = scan(cache_days=7)

    assert [url for url in healthy + asked_again if web.methods(url)] == asked_again
    assert (second.reasons, second.report["stats"]["checked"]) == (
        first.reasons,
        first.report["stats"]["checked"],
    )
    scan(cache_days="0.000001")
    assert all(map(web.methods, healthy))


def test_the_cache_holds_neither_anchors_nor_a_success_that_a_failure_followed(web, scan):
    link = web.page("other/x")
    web.page("/", web.page("other/page") + "#new", web.page("/a", link))
    scan(fragments="true")
    web.serve(link, status=404)
    web.page("other/page", html="<p id=new>")
    web.page("/", web.url("other/page#new"), "/a", web.page("/b"))
    scan(fragments="true", max_pages=2)
    scan(fragments="true", max_pages=1, exclude="other")

    assert scan(fragments="true", cache_days=7).reasons == {link: "not_found"}
