from itertools import pairwise

from tests.support.web import moved


def robots(web, text, address="/robots.txt", **fields):
    return web.serve(address, body=text, type="text/plain", **fields)


def test_rules_hold_on_the_site_and_on_every_hop(web, scan):
    robots(web, "\ufeffUser-agent: *\r\nDisallow: /private/\r\nAllow: /private/open\r\n")
    robots(web, "User-agent: *\nDisallow: /", "other/robots.txt")
    side_door = web.serve("/side", moved("/private/b"))
    web.page("/", "/private/a", "/private/open", side_door, web.url("other/gone"))

    result = scan()

    assert result.not_checked == {web.url("/private/a"): "robots", side_door: "robots"}
    assert result.reasons.keys() == {web.url("/private/open"), web.url("other/gone")}
    assert web.methods("/private/a") == web.methods("/private/b") == web.methods("other/robots.txt") == []
    assert web.methods("/robots.txt") == ["GET"]


def test_rules_are_found_through_redirects_and_matched_on_the_token(web, scan):
    web.serve("/robots.txt", moved(robots(web, "User-agent: LinkCheck\nDisallow: /", "cdn/rules")))
    web.page("/")

    assert "robots.txt disallows it" in scan.refused(user_agent="Mine/1.0")
    assert {visit.headers["user-agent"] for visit in web.visits} == {"Mine/1.0"}
    assert scan(robots="false").ending == (True, None)


def test_a_missing_file_allows_all_and_a_failing_one_nothing(web, scan):
    web.page("/")
    robots(web, "User-agent: *\nDisallow: /", status=404)
    assert scan().ending == (True, None)

    robots(web, "", status=503)
    assert (
        "robots.txt cannot be read, which disallows everything (The server has an error (503"
        in scan.refused()
    )


def test_crawl_delay_is_kept(web, scan):
    robots(web, "User-agent: *\nCrawl-delay: 0.3")
    web.page("/", *(web.page(f"/{n}") for n in range(5)))

    scan()

    gaps = [b.time - a.time for a, b in pairwise(web.visits)]
    assert sum(gaps) > 0.27 * len(gaps)


def test_only_our_own_group_applies(web, scan):
    robots(web, "User-agent: link\nDisallow: /\n\nUser-agent: linkcheck/1.0\nDisallow: /search")
    searches = [web.url(f"/search?q={n}") for n in range(9)]
    web.page("/", *searches)

    result = scan()

    assert (result.not_checked, result.ending) == (dict.fromkeys(searches, "robots"), (True, None))


def test_robots_txt_that_leads_to_a_dead_host_hides_no_dead_link(web, scan):
    web.otherwise("www.site", moved("http://unregistered.test/"))
    web.page("/", web.url("www.site/a"))

    assert scan().reasons == {web.url("www.site/a"): "dns"}
