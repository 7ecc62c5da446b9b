from tests.support.web import Serve, anchors, moved


def tree(web, size):
    for n in range(1, size):
        web.page(f"/p/{n}", *(f"/p/{child}" for child in (2 * n, 2 * n + 1) if child < size))
    return web.url("/p/1")


def test_the_nearest_hundred_pages_are_read_and_their_links_still_tested(web, scan):
    slow_but_near = web.serve("/slow", body=anchors("/gone"), delay=1.5)
    web.page("/", slow_but_near, tree(web, 256))

    result = scan()

    assert (result.report["stats"]["pages_read"], result.ending) == (100, (False, "max_pages"))
    assert all(web.methods(f"/p/{n}") == ["GET"] for n in range(1, 64))
    assert all(web.methods(f"/p/{n}") in ([], ["HEAD"]) for n in range(128, 256))
    assert (result.reasons, result.not_checked) == ({web.url("/gone"): "not_found"}, {})
    for output in (result.stdout, result.html, result.csv[0]["message"]):
        assert "cut short by max_pages=100" in output
        assert "profile=full" in output


def test_a_site_of_exactly_the_limit_is_complete(web, scan):
    web.page("/", tree(web, 10), "/gone", web.serve("/download", type="application/zip"))

    assert scan(max_pages=10).ending == (True, None)


def test_the_request_budget_is_exact_and_leaves_room_to_confirm(web, scan):
    dead = [web.url(f"h{n}/gone") for n in range(100)]
    web.page("/", *dead)

    result = scan(max_requests=60)

    assert (len(web.visits), result.ending) == (60, (False, "max_requests"))
    assert len(result.rows) >= 27
    assert all(web.methods(url) == ["HEAD", "GET"] for url in result.rows)
    assert result.not_checked == dict.fromkeys(dead - result.rows.keys(), "limit")


def test_query_variants_are_capped_for_own_pages_only(web, scan):
    def calendar(visit):
        _, is_calendar, month = visit.url.partition("/cal?m=")
        return Serve(anchors(f"?m={int(month) + 1}")) if is_calendar else Serve(status=404)

    web.otherwise("site", calendar)
    uncapped = [web.url(address) for n in range(7) for address in (f"other/watch?v={n}", f"/a.pdf?v={n}")]
    thumbnails = [web.url(f"/thumb?id={n}") for n in range(7)]
    web.page("/", "/cal?m=0", *uncapped, html="".join(f'<img src="{url}">' for url in thumbnails))

    result = scan()

    assert result.not_checked == {web.url("/cal?m=5"): "query_variants"}
    assert result.reasons.keys() == {*uncapped, *thumbnails}
    assert result.ending == (False, "max_variants")


def test_max_depth_counts_the_shortest_way(web, scan):
    web.page("/near", "/gone", web.page("/too-far", "/unseen"))
    web.page("/", web.serve("/slow", body=anchors("/near"), delay=1), web.page("/a", web.page("/b", "/near")))

    result = scan(max_depth=2)

    assert (result.reasons, result.ending) == ({web.url("/gone"): "not_found"}, (False, "max_depth"))


def test_max_links(web, scan):
    web.page("/", *(web.page(f"other/{n}") for n in range(10)))

    result = scan(max_links=4)

    assert (len(web.visits_to("other")), len(result.not_checked), result.ending) == (
        4,
        6,
        (False, "max_links"),
    )


def test_the_deadline_does_not_wait_for_answers(web, scan):
    slow = web.serve("other/slow", delay=100)
    web.page("/", slow)

    result = scan(deadline=3, timeout=100)

    assert (result.not_checked, result.ending) == ({slow: "limit"}, (False, "deadline"))
    assert "Nothing broken so far" in result.stdout


def test_a_redirect_is_no_way_around_the_cap_on_variants(web, scan):
    for n in range(20):
        web.serve(f"/go/{n}", moved(web.page(f"/cal?m={n}", f"/go/{n + 1}")))
    web.page("/", "/go/0")

    result = scan()

    assert (result.report["stats"]["pages_read"], result.ending) == (6, (False, "max_variants"))
    assert len(result.rows) == 6


def test_a_scan_that_ran_out_of_requests_is_never_complete(web, scan):
    large = web.page("/large", "/a", "/b", html="<img src=/logo.png>" + " " * 70_000)
    web.page("/", large, "/logo.png")

    for most in (3, 4, 5):
        assert scan(max_requests=most, sitemap="false").ending == (False, "max_requests")
