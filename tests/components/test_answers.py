"""The middlewares that answer a request themselves, or look into its response."""

from time import time

import pytest
from scrapy.downloadermiddlewares.httpcache import HttpCacheMiddleware

from linkcheck.bot_walls.middleware import BotWalls
from linkcheck.build_folder.middleware import ServeBuildFolder
from linkcheck.core.chains import MAX_HOPS
from linkcheck.core.facts import Fault, Hop, Need, Result
from linkcheck.extract.html import read_html
from linkcheck.middlewares.recent_results import RecentResults
from linkcheck.middlewares.redirects import Redirects
from linkcheck.middlewares.revalidate import Revalidate
from linkcheck.transport.request_state import state_of
from tests.components.rig import LINK, SITE, request_for, result_of, url_of


def record(rig, address, status=200, **fields):
    known = rig.scan.frontier.want(url_of(address), LINK, 1)
    rig.scan.store.addresses.record(known, Result(known.url, status, **{"checked_at": int(time())} | fields))
    return known


async def test_only_recent_healthy_results_of_other_sites_are_reused(make_rig):
    earlier = make_rig()
    record(earlier, "other/fine")
    record(earlier, "other/gone", 404)
    record(earlier, "other/stale", checked_at=int(time()) - 2 * 24 * 3600)
    record(earlier, "/own")
    earlier.finish()
    recent = (rig := make_rig(cache_days=1)).build(RecentResults)

    async def answer(address, **state):
        known = rig.scan.frontier.want(url_of(address), LINK, 1)
        return await recent.process_request(request_for(address, address=known, **state))

    assert (await answer("other/fine")).status == 200
    assert await answer("other/fine", reading=Need.ANCHORS) is None
    assert [await answer(each) for each in ("other/gone", "other/stale", "other/new", "/own")] == [None] * 4


async def test_an_unchanged_page_has_the_links_that_were_stored(make_rig):
    earlier = make_rig()
    page = record(earlier, "/a", etag='"1"', read_for=Need.PAGE, content_type="text/html")
    document = read_html(page.url, "text/html", b'<a href="/b">b</a>', needs=Need.PAGE)
    earlier.scan.store.documents.record(page, document, [0], is_page=True)
    earlier.finish()
    revalidate = (rig := make_rig()).build(Revalidate)

    same, tested, read_for_more = (request_for("/a", reading=each) for each in (Need.PAGE, 0, Need.MARKUP))
    for request in (same, tested, read_for_more):
        await revalidate.process_request(request)
    assert [each.headers.get("If-None-Match") for each in (same, tested, read_for_more)] == [
        b'"1"',
        None,
        None,
    ]

    await revalidate.process_response(same, rig.respond(same, 304))
    assert result_of(same).works
    assert [raw for _, raw, _ in state_of(same).exchange.stored_document] == ["/b"]
    await revalidate.process_response(same, rig.respond(same, 200))
    assert state_of(same).exchange.stored_document is None


async def test_a_build_folder_answers_for_its_own_addresses(make_rig, tmp_path):
    (tmp_path / "site/docs").mkdir(parents=True)
    (tmp_path / "site/docs/index.html").write_text("<h1>Docs</h1>")
    folder = make_rig(start=str(tmp_path / "site"), site_url=SITE).build(ServeBuildFolder)

    async def answer(address, reading=Need.PAGE):
        return await folder.process_request(request_for(address, reading=reading))

    assert (await answer("/docs/")).css("h1::text").get() == "Docs"
    assert (await answer("/docs/", reading=0)).body == b""
    redirect = await answer("/docs")
    assert (redirect.status, redirect.headers["Location"].decode()) == (301, url_of("/docs/"))
    assert (await answer("/gone")).status == 404
    assert await answer("other/docs/") is None


async def test_the_http_cache_does_not_take_a_tested_address_for_a_read_one(rig, tmp_path):
    rig.crawler.settings.setdict({"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path / "cache")})
    cache = rig.build(HttpCacheMiddleware)
    cache.spider_opened(rig.spider)
    for request, status in ((request_for("/a"), 200), (request_for("/busy"), 503)):
        await cache.process_request(request)
        cache.process_response(request, rig.respond(request, status))

    assert (await cache.process_request(request_for("/a"))).status == 200
    assert await cache.process_request(request_for("/a", reading=Need.PAGE)) is None
    assert await cache.process_request(request_for("/busy")) is None


@pytest.mark.parametrize(
    ("headers", "body", "wall"),
    [
        ({"cf-mitigated": "challenge"}, b"", "Cloudflare"),
        ({}, b"<title>DDoS-Guard</title>", "DDoS-Guard"),
        ({"Content-Type": "text/plain"}, b"<title>DDoS-Guard</title>", ""),
        ({}, b"<p>About DDoS-Guard</p>", ""),
    ],
)
async def test_a_bot_wall_is_marked_and_not_read(rig, headers, body, wall):
    request = request_for("/a", reading=Need.PAGE | Need.SITEMAP)
    await rig.build(BotWalls).process_response(request, rig.respond(request, 200, headers, body))
    assert (result_of(request).fault, result_of(request).detail) == (Fault.BOT_WALL if wall else None, wall)
    assert (state_of(request).exchange.body_format is None) == bool(wall)


async def test_a_plain_redirect_is_left_to_the_frontier(rig):
    request = request_for("/old")
    assert not await rig.asks_again(rig.build(Redirects), request, 301, {"Location": "/new"})
    assert result_of(request).location == url_of("/new")


async def test_a_redirect_that_sets_a_cookie_is_followed_without_the_first_hops_headers(rig):
    redirects, first = rig.build(Redirects), request_for("/a")
    first.headers["X-Mine"] = "1"
    first.meta.update(mine=1, proxy="http://proxy.test")

    second = await redirects.process_response(
        first, rig.respond(first, 302, {"Location": "/b", "Set-Cookie": "c=1"})
    )
    assert (second.url, state_of(second).cookies, second.headers) == (url_of("/b"), "c=1", {})
    assert (second.meta["mine"], second.meta["proxy"]) == (1, "http://proxy.test")

    third = await redirects.process_response(second, rig.respond(second, 302, {"Location": url_of("other/")}))
    assert (state_of(third).cookies, third.meta.get("proxy")) == ("", None)
    assert not await rig.asks_again(redirects, third, 200)
    assert result_of(third).via == (Hop(url_of("/a"), 302), Hop(url_of("/b"), 302))


@pytest.mark.parametrize(("location", "hops", "fault"), [("/a", 1, Fault.LOOP), ("{}a", MAX_HOPS, None)])
async def test_a_chain_with_cookies_ends(rig, location, hops, fault):
    redirects, request = rig.build(Redirects), request_for("/a")
    for _ in range(MAX_HOPS + 1):
        response = rig.respond(request, 302, {"Location": location.format(request.url), "Set-Cookie": "c=1"})
        if (returned := await redirects.process_response(request, response)) is response:
            break
        request = returned
    assert (len(result_of(request).via), result_of(request).fault) == (hops, fault)
