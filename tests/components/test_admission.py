"""The middlewares that decide whether a request is sent."""

import asyncio

import pytest
from scrapy import Request
from scrapy.exceptions import DownloadCancelledError, NotConfigured
from scrapy.http import Response
from scrapy.utils.misc import load_object

from linkcheck.core.facts import Fault, Need, Skip
from linkcheck.middlewares.budget import Budget
from linkcheck.middlewares.tracking import TrackRequests
from linkcheck.robots.middleware import RobotsTxt
from linkcheck.settings import SCAN_COMPONENTS
from linkcheck.signin.middleware import SignIn
from linkcheck.transport.request_state import DownloadError, SkippedError, state_of
from tests.components.rig import is_waiting, request_for, url_of


async def why_skipped(step):
    try:
        await step
    except SkippedError as skipped:
        return skipped.why
    return None


async def test_middlewares_remove_themselves_or_leave_a_data_request_alone(make_rig):
    rig, switched_off = make_rig(robots=False, max_variants="none"), set()
    request, response = Request("data:,"), Response("data:,")
    lists = ("DOWNLOADER_MIDDLEWARES_BASE", "AFTER_LAST_TRY_MIDDLEWARES", "EACH_TRY_MIDDLEWARES")
    for path in (path for name in lists for path in SCAN_COMPONENTS[name]):
        try:
            middleware = rig.build(load_object(path))
        except NotConfigured:
            switched_off.add(path.rpartition(".")[2])
            continue
        if hasattr(middleware, "process_request"):
            assert await middleware.process_request(request) is None
        if hasattr(middleware, "process_response"):
            assert await middleware.process_response(request, response) is response
    assert request.meta == {}
    assert switched_off == {
        *("RecentResults", "RobotsTxt", "Budget", "SlowDownOnRefusal", "SignIn"),
        *("Revalidate", "ServeBuildFolder", "HttpCacheMiddleware"),
    }


async def test_tracking_forgets_the_last_try_and_gives_a_users_request_a_state(rig):
    tracking, request = rig.build(TrackRequests), request_for("/a")
    rig.respond(request)
    await tracking.process_request(request)
    assert state_of(request).exchange is None

    state_of(request).finish()
    own = Request(url_of("/own"), meta=request.meta)
    await tracking.process_request(own)
    assert (state_of(own).url, state_of(own).is_foreign) == (own.url, True)


async def test_tracking_lets_a_shutdown_cancel_requests(rig):
    tracking = rig.build(TrackRequests)

    async def download():
        await tracking.process_request(request_for("/a"))
        await asyncio.Event().wait()

    task = asyncio.create_task(download())
    assert await is_waiting(task)
    rig.scan.cancellation.cancel_all()
    assert not await is_waiting(task)
    with pytest.raises(DownloadCancelledError):
        await download()


async def test_robots_txt_is_fetched_once_and_only_for_the_site(rig):
    rules = b"User-agent: *\nDisallow: /private\nCrawl-delay: 2"
    rig.server = lambda request: rig.respond(request, headers={"Content-Type": "text/plain"}, body=rules)
    robots = rig.build(RobotsTxt)
    steps = [
        why_skipped(robots.process_request(request_for(each))) for each in ("/private", "/a", "other/private")
    ]
    assert await asyncio.gather(*steps) == [Skip.ROBOTS, None, None]
    assert rig.downloaded == [url_of("/robots.txt")]
    assert rig.hosts["site.test"].interval == 2


async def test_robots_txt_does_not_hide_a_dead_host(rig):
    def server(request):
        raise rig.fail(request, Fault.NO_SUCH_DOMAIN)

    rig.server = server
    with pytest.raises(DownloadError, match="no_such_domain"):
        await rig.build(RobotsTxt).process_request(request_for("/a"))


async def test_the_budget_counts_only_requests_that_were_sent(make_rig):
    budget = (rig := make_rig(max_requests=2)).build(Budget)
    await budget.process_request(unsent := request_for("/unsent"))
    budget.process_exception(unsent, state_of(unsent).fail_unsent(Fault.PRIVATE_ADDRESS))
    for request in (request_for("/1"), request_for("/2")):
        await budget.process_request(request)
        await budget.process_response(request, rig.respond(request))
    assert await why_skipped(budget.process_request(request_for("/3"))) is Skip.MAX_REQUESTS


async def test_the_budget_keeps_a_request_back_for_each_open_check(make_rig):
    budget = (rig := make_rig(max_requests=3)).build(Budget)
    await budget.process_request(first := request_for("/1"))
    second = asyncio.create_task(budget.process_request(request_for("/2")))
    assert await is_waiting(second)
    await budget.process_response(first, rig.respond(first))
    assert await second is None


@pytest.mark.parametrize(("status", "reading"), [(200, 0), (404, Need.PAGE)])
async def test_the_last_page_goes_to_the_first_that_turns_out_to_be_one(make_rig, status, reading):
    budget = (rig := make_rig(max_pages=1)).build(Budget)
    first, second = (request_for(each, reading=Need.PAGE) for each in ("/1", "/2"))
    await budget.process_request(first)
    waiting = asyncio.create_task(budget.process_request(second))
    assert await is_waiting(waiting)
    await budget.process_response(first, rig.respond(first, status))
    await waiting
    assert state_of(second).reading == reading


@pytest.mark.parametrize(
    ("address", "status", "is_anonymous", "why"),
    [
        ("/page", 403, False, None),
        ("other/admin/", 403, False, None),
        ("/admin/", 404, True, None),
        ("/admin/", 403, True, Skip.NEEDS_SIGN_IN),
        ("/admin/", 302, True, Skip.NEEDS_SIGN_IN),
    ],
)
async def test_being_turned_away_without_credentials_is_no_finding(
    make_rig, address, status, is_anonymous, why
):
    sign_in = (rig := make_rig(header="Cookie: session=1")).build(SignIn)
    await sign_in.process_request(request := request_for(address))
    assert (state_of(request).anonymous, request.headers) == (is_anonymous, {})
    assert await why_skipped(rig.asks_again(sign_in, request, status, {"Location": "/login"})) is why
