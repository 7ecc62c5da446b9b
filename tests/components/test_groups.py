"""The groups call their members as Scrapy would."""

from linkcheck.core.facts import Fault
from linkcheck.middlewares.groups import AfterLastTry, EachTry
from tests.components.rig import request_for, result_of, url_of


async def test_a_try_passes_the_members_from_the_last_until_one_asks_again(rig):
    each_try, request = rig.build(EachTry), request_for("other/a")
    await each_try.process_request(request)
    assert request.method == "HEAD"

    assert await rig.asks_again(each_try, request, 500)
    assert "delay" not in request.meta, "HeadFirst comes before Retry"

    await each_try.process_request(request)
    assert request.method == "GET"
    assert await rig.asks_again(each_try, request, Fault.RESET)
    assert request.meta["delay"]


async def test_a_wall_is_marked_before_its_status_counts_as_a_rate_limit(rig):
    request = request_for("other/a")
    assert not await rig.asks_again(rig.build(EachTry), request, 429, {"cf-mitigated": "challenge"})
    assert result_of(request).fault is Fault.BOT_WALL


async def test_a_member_may_ask_for_another_address(rig):
    request = request_for("/a")
    response = rig.respond(request, 302, {"Location": "/b", "Set-Cookie": "a=1"})
    assert (await rig.build(AfterLastTry).process_response(request, response)).url == url_of("/b")
