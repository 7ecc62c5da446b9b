"""The middlewares that give a failure another try."""

import pytest

from linkcheck.core.facts import Fault, Need, Skip
from linkcheck.middlewares import network_outage
from linkcheck.middlewares.head_first import HeadFirst
from linkcheck.middlewares.network_outage import NetworkOutage
from linkcheck.middlewares.retry import Retry
from linkcheck.middlewares.site_outage import SiteOutage
from linkcheck.transport.request_state import SkippedError
from tests.components.rig import LINK, SITE, request_for


async def method_for(head_first, request):
    await head_first.process_request(request)
    return request.method


async def test_head_is_used_where_no_body_is_wanted(rig):
    requests = [
        request_for("/a"),
        request_for("/a", reading=Need.PAGE),
        request_for("/a", LINK | Need.GET),
        request_for("/a", method="POST", fixed_method=True),
    ]
    assert [await method_for(rig.build(HeadFirst), each) for each in requests] == [
        "HEAD",
        "GET",
        "GET",
        "POST",
    ]


@pytest.mark.parametrize(
    ("outcome", "again"),
    [(200, False), (301, False), (404, True), (Fault.RESET, True), (Fault.REFUSED, False)],
)
async def test_a_failed_head_is_confirmed_if_get_could_differ(rig, outcome, again):
    request = request_for("/a", method="HEAD")
    assert await rig.asks_again(rig.build(HeadFirst), request, outcome, {"Location": "/b"}) == again


@pytest.mark.parametrize(("status_for_get", "next_method"), [(200, "GET"), (404, "HEAD")])
async def test_an_origin_that_mishandles_head_gets_no_more(rig, status_for_get, next_method):
    head_first, request = rig.build(HeadFirst), request_for("/a", method="HEAD")
    await rig.asks_again(head_first, request, 404)
    assert await method_for(head_first, request) == "GET"
    assert not await rig.asks_again(head_first, request, status_for_get)
    assert await method_for(head_first, request_for("/b")) == next_method
    assert await method_for(head_first, request_for("other/b")) == "HEAD"


@pytest.mark.parametrize(
    ("outcome", "retries"),
    [(500, 2), (Fault.TIMEOUT, 2), (Fault.NOT_HTTP, 1), (200, 0), (404, 0), (Fault.NO_SUCH_DOMAIN, 0)],
)
async def test_only_transient_failures_are_retried(rig, outcome, retries):
    retry, request = rig.build(Retry), request_for("/a")
    assert [await rig.asks_again(retry, request, outcome) for _ in range(3)] == [
        n < retries for n in range(3)
    ]


async def test_retries_pause_and_are_not_spent_on_a_dead_origin(rig):
    retry, request = rig.build(Retry), request_for("other/a")
    for pause in (1, 2):
        await rig.asks_again(retry, request, Fault.REFUSED)
        assert request.meta["delay"] == pause
    assert not await rig.asks_again(retry, request, Fault.REFUSED)
    assert not await rig.asks_again(retry, request_for("other/b"), Fault.REFUSED)
    await rig.asks_again(retry, request_for("other/c"), 200)
    assert await rig.asks_again(retry, request_for("other/d"), Fault.REFUSED)


async def test_retry_obeys_dont_retry_and_passes_other_exceptions_on(rig):
    retry, request = rig.build(Retry), request_for("/a")
    rig.fail(request, Fault.RESET)
    assert await retry.process_exception(request, ValueError()) is None
    request.meta["dont_retry"] = True
    assert not await rig.asks_again(retry, request, 500)


async def network_outage_with(rig, connections):
    async def accepts_connections(origin):
        assert origin.host == "control.test"
        return connections.pop(0)

    rig.scan.network.accepts_connections = accepts_connections
    outage = rig.build(NetworkOutage)
    await rig.asks_again(outage, request_for("control/"), 200)
    return outage


@pytest.mark.parametrize(("connections", "again"), [([True], False), ([False, False, True], True)])
async def test_a_link_is_asked_again_if_the_network_was_down(rig, no_sleep, connections, again):
    outage = await network_outage_with(rig, left := list(connections))
    assert await rig.asks_again(outage, request_for("other/"), Fault.UNREACHABLE) == again
    assert left == []


async def test_a_link_is_not_blamed_if_the_network_stays_down(rig, monkeypatch):
    monkeypatch.setattr(network_outage, "MAX_WAIT_SECONDS", -1)
    outage = await network_outage_with(rig, [False])
    with pytest.raises(SkippedError, match=Skip.OFFLINE):
        await rig.asks_again(outage, request_for("other/"), Fault.UNREACHABLE)


@pytest.mark.parametrize(("statuses", "again"), [([200], False), ([502, 502, 200], True)])
async def test_an_address_is_asked_again_if_the_site_was_down(rig, no_sleep, statuses, again):
    outage, left = rig.build(SiteOutage), list(statuses)
    rig.server = lambda request: rig.respond(request, left.pop(0))
    assert not await rig.asks_again(outage, request_for("other/", retries=2), 502)
    assert not await rig.asks_again(outage, request_for("/first-try"), 502)
    assert rig.downloaded == []
    assert await rig.asks_again(outage, request_for("/a", retries=2), 502) == again
    assert rig.downloaded == [SITE] * len(statuses)


async def test_nothing_more_is_asked_of_a_site_that_stays_down(rig, no_sleep, monkeypatch):
    monkeypatch.setattr(network_outage, "MAX_WAIT_SECONDS", -1)
    outage, request = rig.build(SiteOutage), request_for("/a")
    rig.server = lambda request: rig.respond(request, 502)
    assert await rig.asks_again(outage, request, Fault.REFUSED)
    for each in (request, request_for("/b")):
        with pytest.raises(SkippedError, match=Skip.OFFLINE):
            await outage.process_request(each)
    assert await outage.process_request(request_for("other/")) is None
