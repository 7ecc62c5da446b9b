import os
import shlex
import signal
from pathlib import Path

import pytest

from tests.support.web import Serve, moved, wait_until

PAGES = 300


@pytest.fixture
def site(web):
    """A tree of pages, with a row of each kind."""
    web.page("/", "/p/1")
    web.serve(
        "/gate", lambda visit: Serve() if "cookie" in visit.headers else moved("/gate", 302, Set_Cookie="a=1")
    )
    for n in range(1, PAGES):
        links = [f"/p/{child}" for child in (2 * n, 2 * n + 1) if child < PAGES] + ["/footer"]
        if n % 20 == 0:
            links += [
                f"/gone/{n}",
                web.serve(f"/old/{n}", moved("/p/1")),
                "/gate",
                "http://[bad",
                f"/p/2#{n}",
            ]
            links += [web.url(f"other/{n}")]
        web.routes[web.page(f"/p/{n}", *links)].delay = 0.03


def findings(result):
    """The report, less what differs from run to run."""
    rows = {url: row | {"duration_ms": 0, "first_seen": ""} for url, row in result.rows.items()}
    return rows, result.not_checked, result.ending, result.report["stats"] | {"requests": 0}


def stop_midway(web, scan, how, after=200, **options):
    process = scan.launch(**options)
    wait_until(lambda: len(web.visits) >= after)
    process.send_signal(how)
    return scan.finish(process)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_resumed_scan_gives_the_report_of_an_unbroken_one(web, site, scan, how):
    options = {"profile": "full", "fragments": "true"}
    scan.fork = False  # forks share a hash seed, which would hide a report that depends on it
    unbroken = findings(scan(**options))
    scan.fork = True
    scan.out.rename(scan.folder / "unbroken")
    web.visits.clear()

    stop_midway(web, scan, how, **options)
    before, stopped_at = list(web.visits), web.visits[-1].time
    web.visits.clear()
    result = scan(resume="true", **options)

    assert findings(result) == unbroken
    again = {visit.url for visit in web.visits} - {web.home, web.url("/robots.txt")}
    assert all(visit.time > stopped_at - 1.5 for visit in before if visit.url in again)
    assert result.report["stats"]["requests"] > PAGES


def test_the_printed_command_goes_on(web, site, scan):
    stopped = stop_midway(web, scan, signal.SIGINT, after=50, exclude="/gone/ ?")
    assert stopped.ending == (False, "interrupted")

    limited = scan.run(*shlex.split(stopped.stdout.split("To go on: ")[1]))
    assert (limited.report["stats"]["pages_read"], limited.ending) == (100, (False, "max_pages"))

    whole = scan.run(*shlex.split(limited.stdout.split("To go on: ")[1]))
    assert (whole.report["stats"]["pages_read"], whole.ending) == (PAGES + 1, (True, None))
    assert set(whole.not_checked.values()) == {"excluded"}
    assert {row["change"] for row in whole.rows.values()} == {"new"}
    assert web.methods("/p/1").count("GET") <= 2


def test_a_limit_that_is_not_raised_is_granted_anew(site, scan):
    read = [scan(resume="true", max_pages=most).report["stats"]["pages_read"] for most in (20, 20, 30, 50)]

    assert read == [20, 40, 50, 70]


def test_the_cap_on_variants_holds_across_runs(web, scan):
    web.page("/", *(web.page(f"/cal?m={n}") for n in range(9)))

    assert len(scan().not_checked) == len(scan(resume="true").not_checked) == 4
    assert scan(resume="true", max_variants=9).ending == (True, None)


def test_after_a_full_disk(site, scan):
    scan.patch("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))")
    assert "make room, and go on with resume=true" in scan.refused(profile="full")

    scan.patch("")
    result = scan(profile="full", resume="true")

    assert (result.report["stats"]["pages_read"], result.ending) == (PAGES + 1, (True, None))
    assert next(iter(result.rows.values()))["page_count"] == PAGES - 1


def test_what_a_wall_or_an_outage_kept_unchecked_is_taken_up(web, make_web, scan):
    closed = make_web()
    outside = [closed.page(f"h{n}/") for n in range(5)]
    closed.close()
    web.page("/", web.serve("/a", status=403, headers={"cf-mitigated": "challenge"}), *outside)
    scan.shorten_retry_pauses()
    assert scan().ending == (False, "offline")

    make_web(port=closed.port, routes=closed.routes)
    web.page("/a", "/gone")
    result = scan(resume="true")

    assert (result.reasons, result.ending) == ({web.url("/gone"): "not_found"}, (True, None))


def test_a_hosts_back_off_survives(web, scan):
    web.otherwise("other", Serve(status=429, headers={"Retry-After": "3600"}))
    web.page("/", web.url("other/a"), web.page("/next", web.url("other/b")))
    scan(max_pages=1)

    assert scan(resume="true").reasons == dict.fromkeys(
        [web.url("other/a"), web.url("other/b")], "rate_limited"
    )
    assert len(web.visits_to("other")) == 1


def test_a_scan_is_not_resumed_in_another_mode_and_a_finished_one_starts_afresh(web, scan):
    web.page("/", web.page("/a"))
    scan(max_pages=1)

    assert "another choice of fragments" in scan.refused(resume="true", fragments="true")
    assert [scan(resume="true").report["scan"] for _ in range(2)] == [1, 2]


def test_the_printed_command_holds_no_secret(web, scan):
    web.page("/", web.page("/a"))

    result = scan(start=web.home.replace("//", "//me:hunter2@"), header="X-Key: sesame", max_pages=1)

    assert "'header=X-Key: ***'" in result.stdout
    assert "hunter2" not in result.stdout


def test_pages_past_the_limit_are_read_later_even_if_walled_or_gated_then(web, scan):
    web.serve("/set", moved("/gated", 302, Set_Cookie="a=1"))
    web.serve(
        "/gated", lambda visit: Serve("<a href=/1>") if "cookie" in visit.headers else moved("/set", 302)
    )
    web.page("/", "/gated")
    assert scan(max_pages=1).ending == (False, "max_pages")
    assert scan(resume="true").reasons == {web.url("/1"): "not_found"}

    web.page("/", web.serve("/walled", status=403, headers={"cf-mitigated": "challenge"}))
    scan(max_pages=1)
    web.page("/walled", "/2")
    assert scan(resume="true").reasons == {web.url("/2"): "not_found"}


def test_resuming_needs_the_same_start_and_a_site_that_has_had_its_rest(web, scan):
    web.page("/", web.serve("/a", status=429, headers={"Retry-After": "3600"}))
    scan()

    assert f"was begun at {web.home}" in scan.refused(resume="true", start=web.page("/other"))
    assert "asked for a rest until" in scan.refused(resume="true")


def test_a_parser_that_is_ended_from_outside_costs_no_page(web, scan):
    def after_ending_the_parsers(visit):
        for child in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split():
            os.kill(int(child), signal.SIGTERM)
        return Serve("<a href=/gone>")

    web.page("/", web.serve("/a", after_ending_the_parsers))
    process = scan.launch()

    assert scan.finish(process).reasons == {web.url("/gone"): "not_found"}


def test_the_printed_command_lifts_total_pages(web, scan):
    web.page("/", web.page("/a"))
    stopped = scan(total_pages=1)

    assert scan.run(*shlex.split(stopped.stdout.split("To go on: ")[1])).ending == (True, None)
