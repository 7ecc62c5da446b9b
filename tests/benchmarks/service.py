"""Times the service: python -m tests.benchmarks.service schedule|report [sqlite|postgres]"""

import contextlib
import statistics
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.benchmarks.run import generated_site, measure, resident_megabytes
from tests.support.scanner import Scanner
from tests.support.service import Service, postgres
from tests.support.web import wait_until

SITES = 200
REPORT_PAGES = {
    "first page": "",
    "last page": "?page=99999",
    "filtered": "?certainty=confirmed&site=own&change=new&page=1000",
    "sorted by address": "?sort=address&page=1000",
    "search, one match": "?search=gone/49999",
    "search, every page matches": "?search=page",
    "search, two words": "?search=gone+to",
    "by page": "?view=page&page=500",
    "by page, searched": "?view=page&search=footer",
    "one page's addresses": "?on=0",
}


def time_a_command(folder, start):
    scan = Scanner(folder, start)
    scan.env.pop("PYTHONDONTWRITEBYTECODE", None)
    return measure(scan.launch(profile="full"))[0]


def schedule(service, api, folder):
    """Sites of 40 pages, all due in the same minute."""
    with generated_site(40) as port:
        due = (datetime.now(UTC) + timedelta(seconds=75)).replace(second=0, microsecond=0)
        for n in range(SITES):
            api(
                "POST",
                "/projects",
                start=f"http://h{n}.test:{port}/page/0",
                schedule="daily",
                time=f"{due:%H:%M}",
            )
        alone = time_a_command(folder, f"http://site.test:{port}/page/0")
        wait_until(lambda: all(each["latest_report"] for each in api("GET", "/projects")), 1800, pause=5)

    scans = [scan for each in api("GET", "/projects") for scan in api("GET", f"/projects/{each['id']}/scans")]
    leases = service.run("from linkcheck.service.models import Lease; print(Lease.objects.count())")
    assert [(scan["state"], scan["complete"], scan["broken"]) for scan in scans] == [
        ("done", True, 1)
    ] * SITES
    assert (len({scan["project"] for scan in scans}), int(leases)) == (SITES, SITES)
    seconds = (max(datetime.fromisoformat(scan["ended_at"]) for scan in scans) - due).total_seconds()
    print(
        f"{SITES} sites, each scanned once: {seconds:.0f} s, {seconds / alone / SITES:.2f} of one command each in turn"
    )
    print(f"Dashboard: {milliseconds(service.signed_in(), f'{service.url}/'):.0f} ms")


def report(service, api, folder):
    """25,000 pages, as many images and 50,000 dead links, one of which is on every page."""
    with generated_site(25_000) as port:
        start, began = f"http://site.test:{port}/both/50000", time.monotonic()
        scan = api.wait_for_end(api.start_scan(start), 1800)
        seconds = time.monotonic() - began
        alone = time_a_command(folder, start)
    assert scan["complete"] and scan["summary"]["stats"]["checked"] > 100_000, scan
    print(f"Scan: {seconds:.0f} s, {seconds / alone:.2f} of the command's time")

    browser, url = service.signed_in(), f"{service.url}/scans/{scan['id']}/"
    print("| Page | ms |\n|---|---|")
    for name, query in REPORT_PAGES.items():
        print(f"| {name} | {milliseconds(browser, url + query):.0f} |", flush=True)
    rows = f"{api.url}/scans/{scan['id']}/rows?offset=40000"
    print(f"| API, 100 rows | {milliseconds(api.session, rows):.0f} |")
    for form in ("csv", "json"):
        print(f"| export as {form} | {milliseconds(browser, f'{url}report.{form}', runs=1):.0f} |")
    print(f"The application and its idle node: {resident_megabytes(service.process.pid):.0f} MB")


def milliseconds(session, url, runs=5):
    """The median."""
    times = []
    for _ in range(runs):
        began = time.monotonic()
        assert session.get(url, allow_redirects=False).status_code == 200
        times.append(1000 * (time.monotonic() - began))
    return statistics.median(times)


def main(workload, database="sqlite"):
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(postgres()) if database == "postgres" else ""
        service = Service(folder, slots=4, DATABASE_URL=url)
        service.env.pop("PYTHONDONTWRITEBYTECODE", None)
        stack.callback(service.start().stop)
        {"schedule": schedule, "report": report}[workload](service, service.add_user(), folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
