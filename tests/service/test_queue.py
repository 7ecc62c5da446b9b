from datetime import UTC, datetime, time, timedelta

import pytest
from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from linkcheck import __version__
from linkcheck.node import wire
from linkcheck.service import lifecycle, schedules
from linkcheck.service.models import Job, Limits, Node, Project, Scan, StoreBatch
from linkcheck.service.queue import leases

NOON = datetime(2027, 3, 27, 12, tzinfo=UTC)  # a Saturday, and the eve of Europe's summer time


def spider(lease, token="one"):
    def send(path, value=None):
        client = Client(headers={"Authorization": f"Bearer {token}"})
        return client.post(
            f"/node/{lease.id}/{path}", wire.pack(value), "application/octet-stream"
        ).status_code

    send.claim = lambda version=__version__: send("claim", {"version": version})
    return send


def pass_time(time_machine, **delta):
    time_machine.move_to(timezone.now() + timedelta(**delta))
    Node.objects.update(seen_at=timezone.now())


def test_a_lease_is_claimed_once_and_takes_each_batch_once(ada, node):
    lifecycle.start(ada.project("site.test"))
    (lease,) = leases.grant()
    first, second = spider(lease), spider(lease, "from the log")

    assert first("batches/1/facts") == 410
    assert [first.claim(), first.claim(), second.claim(), second("progress", {})] == [200, 200, 410, 410]
    assert [first(f"batches/{n}/facts") for n in (1, 1, 2, 1, 4)] == [200, 200, 200, 200, 410]
    assert StoreBatch.objects.count() == 2


def test_batches_renew_a_lease_and_a_late_node_cannot_write(ada, node, time_machine):
    lifecycle.start(ada.project("site.test"))
    late = spider(*leases.grant())
    late.claim()
    for number, kind in enumerate(("facts", "store"), 1):
        pass_time(time_machine, seconds=50)
        assert list(leases.take_back_overdue()) == []
        late(f"batches/{number}/{kind}")

    pass_time(time_machine, seconds=61)
    assert len(list(leases.take_back_overdue())) == 1

    assert spider(*leases.grant(), "two").claim() == 200
    assert {late("batches/3/facts"), late("batches/3/failure", "x"), late("progress", {}), late.claim()} == {
        410
    }
    assert (StoreBatch.objects.count(), Job.objects.get().state) == (1, "running")


def test_a_job_that_every_node_loses_fails(ada, node, time_machine):
    lifecycle.start(ada.project("site.test"))
    for _ in range(leases.MOST_LOSSES):
        spider(*leases.grant()).claim()
        pass_time(time_machine, seconds=61)
        list(leases.take_back_overdue())

    assert Job.objects.get().state == "failed"


def test_a_node_of_another_version_gets_nothing(ada, node):
    lifecycle.start(ada.project("site.test"))

    assert spider(*leases.grant()).claim("0.0.1") == 410

    assert (Job.objects.get().state, list(leases.grant())) == ("queued", [])
    assert "0.0.1" in Node.objects.get().last_loss


def test_slots_sites_and_limits_decide_what_runs(ada, make_visitor, node):
    bob, eve = make_visitor("bob"), make_visitor("eve")
    Limits.objects.create(user=ada.user, scans_at_once=1)
    wanted = [(ada, "a"), (ada, "b"), (bob, "www.a"), (bob, "c"), (bob, "d"), (eve, "e")]
    for visitor, host in wanted:
        lifecycle.start(visitor.project(f"{host}.test"))

    assert [lease.job.site for lease in leases.grant()] == ["a.test", "c.test", "e.test"]
    Node.objects.update(slots=9)
    assert [lease.job.site for lease in leases.grant()] == ["d.test"]


def test_scans_a_day(ada, time_machine):
    Limits.objects.create(user=ada.user, scans_a_day=2)

    def start(project):
        return ada.api("POST", f"/projects/{project.pk}/scans").status_code

    one, two, three = (ada.project(f"{host}.test") for host in "abc")
    assert [start(one), start(one), start(two)] == [201, 409, 201]
    one.delete()
    pass_time(time_machine, hours=23)
    assert start(three) == 429
    pass_time(time_machine, hours=1)
    assert start(three) == 201


@pytest.mark.parametrize("later", [None, 5])
def test_pages_a_scan_holds_over_resumes(web, ada, run_scan, run_job, later):
    web.page("/", *(web.page(f"/{n}") for n in range(9)))
    Limits.objects.create(user=ada.user, pages_a_scan=5)
    scan = run_scan(ada.project(web.home, options={"max_pages": 2}))
    ada.api("PATCH", f"/projects/{scan.project_id}", options={"max_pages": later})

    assert ada.api("POST", f"/scans/{scan.pk}/resume").status_code == 200
    run_job()

    ended = ada.api("GET", f"/scans/{scan.pk}").json()
    assert (ended["summary"]["stats"]["pages_read"], ended["can_resume"]) == (5, False)
    assert "Your account may read 5 pages" in ended["summary"]["notes"][0]
    assert ada.api("POST", f"/scans/{scan.pk}/resume").status_code == 429
    assert ada.api("GET", "/projects").json()[0]["health"] == "incomplete"


def test_a_scan_cannot_begin_or_cease_to_sign_in_midway(web, ada, run_scan):
    web.page("/", web.page("/a"))
    scan = run_scan(ada.project(web.home, options={"max_pages": 1}))
    project = f"/projects/{scan.project_id}"

    assert ada.api("PATCH", project, header="A: b").status_code == 200
    assert ada.api("POST", f"/scans/{scan.pk}/resume").status_code == 409
    ada.api("POST", f"{project}/scans")
    assert [ada.api("PATCH", project, header=header).status_code for header in ("A: c", "")] == [200, 422]


def test_a_job_that_no_node_claims_fails(ada, node, time_machine):
    lifecycle.start(ada.project("site.test"))
    for _ in range(leases.MOST_UNCLAIMED):
        assert list(leases.grant())
        pass_time(time_machine, seconds=61)
        list(leases.take_back_overdue())
        pass_time(time_machine, seconds=61)

    assert "No node" in Job.objects.get(state="failed").error


def test_a_lost_time_zone_stops_no_other_schedule(ada, time_machine):
    lost, _ = (ada.project(f"{host}.test", schedule="daily") for host in "ab")
    Project.objects.filter(pk=lost.pk).update(time_zone="Mars/Olympus")

    pass_time(time_machine, days=1)
    schedules.queue_due_scans()

    assert dict(Scan.objects.values_list("site", "state")) == {"a.test": "failed", "b.test": "queued"}


def test_a_schedule_gives_one_scan_each_time(ada, time_machine):
    time_machine.move_to(NOON)
    project = ada.project("site.test", schedule="daily", time="09:00", time_zone="Europe/Berlin")
    assert project.next_scan_at == datetime(2027, 3, 28, 7, tzinfo=UTC)

    def scans_after(**delta):
        pass_time(time_machine, **delta)
        schedules.queue_due_scans()
        schedules.queue_due_scans()
        Job.objects.filter(state="queued").update(state="done")
        return Scan.objects.count()

    assert [scans_after(hours=18), scans_after(hours=1), scans_after(hours=23), scans_after(days=5)] == [
        0,
        1,
        1,
        2,
    ]
    Limits.objects.create(user=ada.user, scans_a_day=0)
    assert scans_after(days=1) == 3
    assert "did not run" in Scan.objects.first().error


@pytest.mark.parametrize("zone", ["UTC", "Europe/Berlin", "America/Santiago", "Pacific/Kiritimati"])
@given(st.integers(0, 24 * 365), st.integers(0, 23), st.integers(1, 7))
def test_weekly_scans_are_a_week_apart(zone, hours, hour, weekday):
    project = Project(schedule="weekly", weekday=weekday, time=time(hour, 30), time_zone=zone)
    now = NOON + timedelta(hours=hours)

    first = schedules.next_scan(project, now)

    assert timedelta() < first - now <= timedelta(days=7, hours=1)
    assert abs(schedules.next_scan(project, first) - first - timedelta(days=7)) <= timedelta(hours=1)
