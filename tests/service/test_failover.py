"""Scans that lose their node, or their application, end as if nothing had happened."""

import json
import re
import signal
import time
from collections import Counter

import pytest

from tests.support.scanner import ROOT
from tests.support.service import POLL_SECONDS
from tests.support.web import Serve, anchors, moved, wait_until

pytestmark = pytest.mark.long

PAGES = 120


@pytest.fixture
def site(web):
    """It takes about ten seconds to scan."""
    for n in range(PAGES):
        children = [f"/{child}" for child in range(4 * n + 1, 4 * n + 5) if child < PAGES]
        faults = [f"/gone/{n % 30}", web.serve(f"/old/{n % 7}", moved("/1")), web.url(f"other/{n % 11}")]
        web.serve(
            f"/{n}", Serve(anchors(*children, *faults) + f"<img src=/{n % 5}.png alt='\0&#0;'>", delay=0.3)
        )
    web.page("/", "/0")
    return web


def findings(report):
    """All that does not depend on the day, the speed or the front of a scan."""
    report = json.loads(json.dumps(report).replace("the setting Archive on", "archive=true"))
    lists = ("broken_links", "broken_images", "internal_redirects", "check_by_hand", "not_checked")
    rows = {
        name: [row | dict.fromkeys(("duration_ms", "first_seen")) for row in report[name]] for name in lists
    }
    return rows, report["complete"], report["stats"]["pages_read"], report["stats"]["checked"]


def assert_as_unbroken(api, number, site, scan):
    assert api.wait_for_end(number)["state"] == "done"
    readings = Counter(visit.url for visit in site.visits if visit.method == "GET")
    assert [readings[site.url(f"/{n}")] for n in range(5)] == [1] * 5, (
        "it did not go on from the stored facts"
    )
    for route in site.routes.values():
        route.delay = 0
    assert findings(api("GET", f"/scans/{number}/report.json")) == findings(scan(profile="full").report)


@pytest.fixture
def two_nodes(postgres, make_service, make_node, site):
    """A scan under way, the node that has it, and the other."""
    service = make_service(slots=0, DATABASE_URL=postgres, LINKCHECK_LEASE_SECONDS="8")
    nodes = [make_node("one"), make_node("two")]
    for node in nodes:
        service.add_node(node)
    api = service.add_user()
    number = api.start_scan(site.home)
    api.wait_for_pages(number, 35)
    return api, number, *sorted(nodes, key=lambda node: -node.jobs)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT], ids=["kill -9", "Ctrl-C"])
def test_a_node_that_ends_is_replaced(two_nodes, site, scan, ending):
    api, number, busy, idle = two_nodes

    busy.signal(ending)

    wait_until(lambda: idle.jobs, pause=POLL_SECONDS)
    assert_as_unbroken(api, number, site, scan)


def test_a_node_that_comes_back_late_changes_nothing(two_nodes, site, scan):
    api, number, busy, idle = two_nodes

    busy.signal(signal.SIGSTOP)
    wait_until(lambda: idle.jobs, pause=POLL_SECONDS)
    busy.signal(signal.SIGCONT)

    wait_until(lambda: not busy.jobs, pause=POLL_SECONDS)
    assert_as_unbroken(api, number, site, scan)


@pytest.mark.parametrize("how", ["kill", "stop"])
def test_the_application_is_restarted(make_service, site, scan, how):
    service = make_service(LINKCHECK_LEASE_SECONDS="8")
    api = service.add_user()
    number = api.start_scan(site.home)
    api.wait_for_pages(number, 35)

    getattr(service, how)()
    if how == "kill":
        time.sleep(9)  # the lease runs out, while the spider goes on and keeps its batches
    service.start()

    assert_as_unbroken(api, number, site, scan)
    jobs = list((service.data / "node/logs").rglob("*.log"))
    assert len(jobs) == (1 if how == "kill" else 2)


def test_cancel_and_resume(make_service, site, scan):
    api = make_service().add_user()
    number = api.start_scan(site.home)
    api.wait_for_pages(number, 10)

    api("POST", f"/scans/{number}/cancel")

    cancelled = api.wait_for_end(number)
    assert (cancelled["state"], cancelled["complete"], cancelled["can_resume"]) == ("cancelled", False, True)
    assert cancelled["summary"]["notes"][0].endswith("Go on with Resume.")
    assert api("GET", "/projects")[0]["health"] in ("broken", "incomplete")
    api("POST", f"/scans/{number}/resume")
    assert api.wait_for_end(number)["complete"] is True
    for route in site.routes.values():
        route.delay = 0
    assert findings(api("GET", f"/scans/{number}/report.json")) == findings(scan(profile="full").report)


def test_the_documented_move_to_postgres_keeps_an_unfinished_scan(postgres, make_service, web, tmp_path):
    web.page("/", web.page("/a", "/gone"), "/lost")
    service = make_service()
    api = service.add_user()
    number = api.start_scan(web.home, header="A: b", options={"max_pages": 1})
    api.wait_for_end(number)
    service.stop()
    documented = re.search("manage (dumpdata .*) all.jsonl", (ROOT / "docs/service-nodes.md").read_text())[1]

    service.manage(*documented.split(), tmp_path / "all.jsonl")
    service.env["DATABASE_URL"] = postgres
    service.manage("migrate")
    service.manage("loaddata", tmp_path / "all.jsonl")
    service.start()

    api("POST", f"/scans/{number}/resume")
    assert api.wait_for_end(number)["broken"] == 2
    assert api("GET", f"/scans/{number}/rows?search=to+0&sort=address")["items"][0]["url"] == web.url("/gone")
    assert service.signed_in().get(f"{service.url}/scans/{number}/?view=page&search=gone").ok
    api("DELETE", "/projects/1")
