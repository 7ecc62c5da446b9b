"""The gate and the middlewares that set a host's pace and its number of connections."""

import asyncio
from time import monotonic

import pytest

from linkcheck.core.facts import Fault
from linkcheck.throttle.gate import Gate
from linkcheck.throttle.implicit_limits import ImplicitRateLimits
from linkcheck.throttle.overload import NoteOverload, RecheckAlone
from linkcheck.throttle.pace import CAUTIOUS_INTERVAL
from linkcheck.throttle.rate_limits import RateLimits
from linkcheck.throttle.slow_down import SlowDownOnRefusal
from linkcheck.transport.request_state import DownloadError, state_of
from tests.components.rig import SITE, is_waiting, request_for, result_of


def gate_of(rig):
    return Gate(rig.hosts, rig.scan.options.concurrency, rig.scan.options.timeout)


def begin(gate, request):
    return asyncio.create_task(gate.enter(state_of(request)))


def end(rig, gate, request, task, status=200):
    rig.respond(request, status)
    gate.leave(state_of(request), task.result())


def fail_in_a_crowd(rig, request):
    response = rig.respond(request, 500)
    state_of(request).exchange.was_crowded = True
    return response


async def test_a_request_waits_for_its_own_host_and_for_the_shared_connections(make_rig):
    gate = gate_of(rig := make_rig(per_host=1, concurrency=2))
    requests = [request_for(each) for each in ("/1", "/2", "other/", "third/")]
    tasks = [begin(gate, request) for request in requests]
    assert [await is_waiting(task) for task in tasks] == [False, True, False, True]
    end(rig, gate, requests[2], tasks[2])
    assert [await is_waiting(task) for task in tasks] == [False, True, False, False]
    end(rig, gate, requests[0], tasks[0])
    assert not await is_waiting(tasks[1])


async def test_a_paused_host_holds_no_connection_and_a_cancelled_request_no_turn(make_rig):
    gate = gate_of(rig := make_rig(per_host=1, concurrency=2))
    rig.hosts["site.test"].wait_until(monotonic() + 60)
    paused = begin(gate, request_for("/1"))
    others = [request_for("other/"), request_for("third/")]
    tasks = [begin(gate, each) for each in others]
    assert [await is_waiting(task) for task in tasks] == [False, False]
    assert await is_waiting(paused)
    paused.cancel()
    rig.hosts["site.test"].not_before = 0
    end(rig, gate, others[0], tasks[0])
    assert not await is_waiting(begin(gate, request_for("/2")))


async def test_a_request_that_is_to_be_alone_has_no_other_beside_it(rig):
    gate, first, alone = gate_of(rig), request_for("/1"), request_for("/2", alone=True)
    tasks = [begin(gate, request) for request in (first, alone, request_for("/3"))]
    assert [await is_waiting(task) for task in tasks] == [False, True, True]
    end(rig, gate, first, tasks[0])
    assert [await is_waiting(task) for task in tasks] == [False, False, True]
    end(rig, gate, alone, tasks[1])
    assert not await is_waiting(tasks[2])
    assert not state_of(alone).exchange.was_crowded


async def test_after_a_429_the_middlewares_act_before_the_next_request_goes(make_rig):
    gate, first = gate_of(rig := make_rig(per_host=1)), request_for("/1")
    tasks = [begin(gate, first), begin(gate, request_for("/2"))]
    assert [await is_waiting(task) for task in tasks] == [False, True]
    end(rig, gate, first, tasks[0], 429)
    await asyncio.sleep(0)
    rig.hosts["site.test"].wait_until(monotonic() + 60)
    await asyncio.sleep(0.05)
    assert await is_waiting(tasks[1])


async def test_the_rate_keeps_requests_apart(make_rig):
    gate, began = gate_of(make_rig(rate=50)), monotonic()
    await asyncio.gather(*(begin(gate, request_for(f"/{n}")) for n in range(4)))
    assert monotonic() - began >= 3 / 50


@pytest.mark.parametrize(
    ("status", "headers", "pause"),
    [(429, {}, 1), (429, {"Retry-After": "9"}, 9), (503, {"Retry-After": "9"}, 9), (503, {}, 0)],
)
async def test_a_rate_limit_pauses_its_host(rig, status, headers, pause):
    assert await rig.asks_again(rig.build(RateLimits), request_for("other/"), status, headers) == bool(pause)
    assert rig.hosts["other.test"].seconds_to_wait == pytest.approx(pause, abs=0.9)
    assert rig.hosts["site.test"].seconds_to_wait == 0


@pytest.mark.parametrize(("address", "pauses"), [("/a", 5), ("other/a", 4)])
async def test_the_site_is_worth_more_pauses_than_another(rig, address, pauses):
    limits, request = rig.build(RateLimits), request_for(address)
    assert [await rig.asks_again(limits, request, 429) for _ in range(pauses + 1)] == [True] * pauses + [
        False
    ]


async def test_a_host_that_wants_a_long_rest_is_not_asked_again(rig):
    assert not await rig.asks_again(
        rig.build(RateLimits), request_for("other/a"), 429, {"Retry-After": "3600"}
    )
    with pytest.raises(DownloadError, match=Fault.HOST_CLOSED):
        await begin(gate_of(rig), request_for("other/b"))


@pytest.mark.parametrize("status", [403, 503])
async def test_a_run_of_refusals_is_taken_for_a_rate_limit(rig, no_sleep, status):
    limits = rig.build(ImplicitRateLimits)
    assert [await rig.asks_again(limits, request_for(f"other/{n}"), status) for n in range(3)] == [
        False,
        False,
        True,
    ]
    assert rig.hosts["other.test"].seconds_to_wait > 0


@pytest.mark.parametrize(("start_status", "fault"), [(200, None), (403, Fault.BOT_WALL)])
async def test_the_start_page_tells_a_ban_from_a_closed_area(rig, no_sleep, start_status, fault):
    limits, request = rig.build(ImplicitRateLimits), request_for("/a", times_throttled=3)
    rig.server = lambda request: rig.respond(request, start_status)
    for _ in range(3):
        assert not await rig.asks_again(limits, request, 403)
    assert (rig.downloaded, result_of(request).fault) == ([SITE], fault)


async def test_a_sample_slows_down_at_the_first_refusal(make_rig):
    slow_down = (rig := make_rig(profile="sample")).build(SlowDownOnRefusal)
    await rig.asks_again(slow_down, request_for("/a"), 404)
    assert rig.hosts["site.test"].interval < CAUTIOUS_INTERVAL
    await rig.asks_again(slow_down, request_for("/b"), 403)
    assert rig.hosts["site.test"].interval == CAUTIOUS_INTERVAL


async def test_two_addresses_that_fail_in_a_crowd_halve_the_connections(rig):
    note, limits = rig.build(NoteOverload), []
    for address in ("/alone", "/alone-too"):
        await rig.asks_again(note, request_for(address), 500)
    for request in map(request_for, ("/a", "/a", "/b")):
        await note.process_response(request, fail_in_a_crowd(rig, request))
        limits.append(rig.hosts["site.test"].concurrency.limit)
    assert limits == [4, 4, 2]


async def test_a_failure_in_a_crowd_is_rechecked_alone_if_the_host_has_worked(rig):
    recheck, request = rig.build(RecheckAlone), request_for("/a")
    assert await recheck.process_response(request, fail_in_a_crowd(rig, request)) is not request
    rig.hosts["site.test"].concurrency.has_worked = True
    assert await recheck.process_response(request, fail_in_a_crowd(rig, request)) is request
    assert state_of(request).alone
    assert not await rig.asks_again(recheck, request, 500)
