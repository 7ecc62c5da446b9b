import time
from email.utils import formatdate

import pytest

from tests.support.web import Serve, moved

CHALLENGE = "<title>Just a moment...</title><script>(function(){window._cf_chl_opt = {}})()</script>"


def limited(per_second, refusal, dead=()):
    accepted = [0.0] * per_second

    def answer(visit):
        if visit.time - accepted[-per_second] < 1:
            return refusal() if callable(refusal) else refusal
        accepted.append(visit.time)
        return Serve(status=404 if visit.url in dead else 200)

    return answer


def test_walls_under_any_status_are_for_a_person_to_check(web, scan):
    walls = [
        Serve(status=404, headers={"cf-mitigated": "challenge"}),
        Serve(status=202, headers={"x-amzn-waf-action": "challenge"}),
        Serve(status=429, headers={"x-vercel-mitigated": "challenge"}),
        Serve(CHALLENGE, status=503),
        Serve(status=430),
        Serve("<title>Not Acceptable!</title>", status=406),
        moved("/captcha?back=x", 302),
    ]
    links = [web.serve(f"h{n}/x", wall) for n, wall in enumerate(walls)]
    behind_cloudflare = web.serve("cdn/x", status=404, headers={"Server": "cloudflare"})
    article = web.page("/article", html="<script>1</script><code>&lt;script>window._cf_chl_opt</code>")
    web.page("/", *links, behind_cloudflare, article)

    result = scan()

    assert result.reasons == dict.fromkeys(links, "blocked") | {behind_cloudflare: "not_found"}
    assert result.ending == (True, None)


def test_a_wall_before_the_sites_own_pages_makes_the_scan_incomplete(web, scan):
    web.page("/", web.serve("/a", body=CHALLENGE + "<a href=/unseen>"))

    result = scan()

    assert (result.reasons, result.ending) == ({web.url("/a"): "blocked"}, (False, "blocked"))
    assert "the site blocked or throttled it" in result.stdout


def test_a_rate_limit_slows_that_host_alone_and_costs_no_verdict(web, scan):
    refusals = {
        "seconds": Serve(status=429, headers={"Retry-After": "1"}),
        "date": lambda: Serve(status=429, headers={"Retry-After": formatdate(time.time() + 2, usegmt=True)}),
        "unsaid": Serve(status=429),
        "forbids": Serve(status=403),
        "nginx": Serve(status=503),
    }
    dead = [web.url(f"{host}/29") for host in refusals]
    for host, refusal in refusals.items():
        web.otherwise(host, limited(10, refusal, dead))
    quick = [web.serve(f"quick/{n}") for n in range(30)]
    web.page("/", *(web.url(f"{host}/{n}") for host in refusals for n in range(30)), *quick)

    assert scan().reasons == dict.fromkeys(dead, "not_found")
    assert all(len(web.visits_to(host)) < 60 for host in refusals)
    assert web.visits_to("quick")[-1].time < web.visits_to("seconds")[-1].time - 1


def test_a_host_that_wants_a_long_rest_is_left_alone(web, scan):
    web.otherwise("other", Serve(status=429, headers={"Retry-After": "3600"}))
    links = [web.url(f"other/{n}") for n in range(40)]
    web.page("/", *links)

    assert scan().reasons == dict.fromkeys(links, "rate_limited")
    assert len(web.visits_to("other")) <= 4


def test_a_site_that_starts_to_forbid_everything_has_blocked_the_scan(web, scan):
    pages = [web.url(f"/{n}") for n in range(30)]
    home = Serve("".join(f"<a href={page}>" for page in pages))

    def until_banned(visit):
        if len(web.visits) > 24:
            return Serve(status=403)
        return home if visit.url == web.home else Serve(visit.url, 200 if visit.url in pages else 404)

    web.otherwise("site", until_banned)

    result = scan()

    assert (set(result.reasons.values()), result.ending) == ({"blocked"}, (False, "blocked"))


def test_a_closed_part_of_the_site_is_no_block(web, scan):
    closed = [web.serve(f"/admin/{n}", status=403) for n in range(5)]
    web.page("/", *closed, *(web.page(f"/{n}") for n in range(9)))

    result = scan()

    assert (result.reasons, result.ending) == (dict.fromkeys(closed, "blocked"), (True, None))


@pytest.mark.long
def test_a_site_that_limits_with_503_is_scanned_slowly_and_in_full(web, scan):
    web.otherwise("site", limited(10, Serve(status=503), [web.url("/39"), web.url("/sitemap.xml")]))
    failing = [web.serve(f"/failing/{n}", status=503) for n in range(4)]
    web.page("/", *(f"/{n}.png" for n in range(39)), "/39", *failing)

    result = scan(exclude="/lc")

    assert result.reasons == dict.fromkeys(failing, "server_error") | {web.url("/39"): "not_found"}
    assert result.ending == (True, None)


def test_asking_for_the_start_page_does_not_wait_for_a_spent_budget(web, scan):
    home = Serve("".join(f"<a href={web.serve(f'/{n}', status=403)}>" for n in range(4)))
    web.serve("/", lambda visit: home if "cookie" in visit.headers else moved("/", 302, Set_Cookie="a=1"))

    assert scan(max_requests=24).report["stats"]["requests"] <= 24
