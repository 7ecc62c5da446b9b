"""A server that struggles is spared, and its healthy pages are not called broken."""

import random
import threading
import time
from itertools import pairwise

from tests.support.web import Serve


def test_a_server_with_one_worker_gets_one_request_at_a_time(web, scan):
    worker = threading.Lock()

    def work():
        with worker:
            time.sleep(0.4)

    web.page("/", *(web.serve(f"/{n}", wait=work) for n in range(12)))

    result = scan(timeout=1)

    assert (result.rows, result.ending) == ({}, (True, None))
    assert len(web.visits) < 30


def test_a_server_that_fails_above_two_requests_at_once(web, scan):
    def weak(host):
        return lambda _: Serve(status=502) if web.at_once[f"{host}.test"] > 2 else Serve(delay=0.05)

    healthy = [web.serve(f"{host}/{n}", weak(host)) for host in ("site", "other") for n in range(60)]
    web.page("/", web.serve("/bug", status=500), *healthy)

    result = scan()

    assert (result.reasons, result.ending) == ({web.url("/bug"): "server_error"}, (True, None))
    assert len(web.visits) < 1.4 * len(healthy)


def test_a_server_that_fails_at_random(web, scan):
    chance = random.Random(1)
    web.page(
        "/",
        *(
            web.serve(f"/{n}", lambda _: Serve(status=502 if chance.random() < 0.2 else 200))
            for n in range(300)
        ),
    )
    scan.shorten_retry_pauses()
    scan.shorten_outage_wait()

    result = scan(profile="full")

    assert (result.rows, result.ending) == ({}, (True, None))


def test_pages_that_always_fail_are_listed(web, scan):
    failing = [web.serve(f"/shop/{n}", status=500) for n in range(40)]
    web.page("/", *failing, *(web.page(f"/{n}") for n in range(10)))

    result = scan()

    assert (result.reasons, result.ending) == (dict.fromkeys(failing, "server_error"), (True, None))


def test_a_backend_that_goes_down_behind_its_cache_is_an_outage(web, scan):
    is_down = True

    def proxied(answer):
        return lambda _: Serve(status=502) if is_down and len(web.visits) > 20 else answer

    web.page("/", *(web.serve(f"/{n}", proxied(Serve())) for n in range(80)))
    web.otherwise("site", proxied(Serve(status=404)))
    scan.shorten_retry_pauses()
    scan.shorten_outage_wait()

    result = scan()
    assert (result.rows, result.ending) == ({}, (False, "offline"))
    assert len(web.visits) < 60

    is_down = False
    result = scan(resume="true")
    assert (result.rows, result.report["resolved"], result.ending) == ({}, [], (True, None))
    assert result.report["stats"]["pages_read"] == 81


def test_the_pace_holds_while_other_hosts_have_all_the_connections(web, scan):
    web.serve("/robots.txt", body="User-agent: *\nCrawl-delay: 0.3", type="text/plain")
    pages = [web.page(f"/{n}") for n in range(6)]
    web.page("/", *(web.serve(f"slow{n}/", delay=2) for n in range(4)), *pages)

    scan(concurrency=4)

    assert min(b - a for a, b in pairwise(visit.time for visit in web.visits if visit.url in pages)) > 0.2
