"""Grants and revokes leases."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone

from linkcheck.ranking.records import Attempt
from linkcheck.service import alerts
from linkcheck.service.models import Job, Lease, Limits, Node, Report, StoreBatch
from linkcheck.service.ranking import measurements

MOST_LOSSES, MOST_UNCLAIMED = 5, 20
_NEVER_REPORTED = (
    "never reported back. Check the node's log, and that it can reach LINKCHECK_URL (or its way back, if set)"
)


def new_expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


@contextmanager
def locked(lease_id: UUID) -> Iterator[Lease]:
    """The lease as it is now, in a transaction that holds its job's lock. Raises ObjectDoesNotExist."""
    job_id = Lease.objects.values_list("job", flat=True).get(pk=lease_id)
    with transaction.atomic():
        job = Job.objects.select_for_update().get(pk=job_id)
        lease = Lease.objects.get(pk=lease_id)
        lease.job = job
        yield lease


def grant() -> Iterator[Lease]:
    """Grants leases to the longest-waiting jobs, as far as slots, sites and users' limits allow."""
    in_use = Counter(Lease.objects.filter(has_ended=False).values_list("node", flat=True))
    nodes = [
        node for node in Node.objects.filter(is_enabled=True, rests_until__lte=timezone.now()) if node.is_up
    ]
    running = list(Job.objects.filter(state=Job.State.RUNNING).values_list("site", "owner"))
    busy_sites, by_owner = {site for site, _ in running}, Counter(owner for _, owner in running)
    at_once = dict(Limits.objects.filter(scans_at_once__isnull=False).values_list("user", "scans_at_once"))
    waiting = Job.objects.filter(state=Job.State.QUEUED).order_by("queued_at", "pk")
    while nodes := [node for node in nodes if node.is_up and in_use[node.pk] < node.slots]:
        eligible = [
            (job, site, owner)
            for job, site, owner in waiting.values_list("pk", "site", "owner")
            if site not in busy_sites and by_owner[owner] < (at_once.get(owner) or 2**31)
        ]
        if not eligible:
            return
        # One user's 200 sites must not keep another's single scan waiting.
        job, site, owner = min(eligible, key=lambda each: by_owner[each[2]])
        node = min(nodes, key=lambda node: in_use[node.pk] / node.slots)
        busy_sites.add(site)
        if lease := _grant(job, node):
            in_use[node.pk] += 1
            by_owner[owner] += 1
            yield lease


def _grant(job_id: int, node: Node) -> Lease | None:
    """Leases a job to a node. None if it was cancelled, or another scheduler took it or its site."""
    try:
        with transaction.atomic():
            job = Job.objects.select_for_update().filter(pk=job_id, state=Job.State.QUEUED).first()
            if job is None:
                return None
            job.state, job.started_at = Job.State.RUNNING, job.started_at or timezone.now()
            job.save()
            return Lease.objects.create(job=job, node=node, expires_at=new_expiry())
    except IntegrityError:
        return None


def renew_all() -> None:
    """Renews all open leases after downtime, during which nodes could not."""
    Lease.objects.filter(has_ended=False).update(expires_at=new_expiry())


def take_back_overdue() -> Iterator[Lease]:
    """Revokes expired leases, and those whose job has ignored a cancellation or its deadline."""
    now, open_leases = timezone.now(), Lease.objects.filter(has_ended=False)
    long_ago = now - timedelta(seconds=5 * settings.LEASE_SECONDS)  # a long report may be under way
    overdue = open_leases.filter(expires_at__lt=now) | open_leases.filter(job__cancelled_at__lt=long_ago)
    overdue |= open_leases.filter(granted_at__lt=now - timedelta(hours=settings.MOST_HOURS + 1))
    for lease_id in list(overdue.values_list("pk", flat=True)):
        with locked(lease_id) as lease:
            if not overdue.filter(pk=lease_id).exists():  # it was renewed meanwhile
                continue
            _note_loss(lease)
            release(lease)
        yield lease


def _note_loss(lease: Lease) -> None:
    what = "stopped reporting" if lease.token_digest else _NEVER_REPORTED
    Node.objects.filter(pk=lease.node_id or 0).update(
        last_loss=f"{timezone.now():%Y-%m-%d %H:%M} UTC: job {lease} {what}.",
        rests_until=timezone.now() if lease.token_digest else new_expiry(),
    )
    lease.job.losses += bool(lease.token_digest)


def release(lease: Lease) -> None:
    """Ends a lease and requeues its job, unless that was cancelled or has been lost too often."""
    job = lease.job
    if job.cancelled_at:
        fail(lease, "")
    elif job.losses >= MOST_LOSSES:
        fail(lease, f"It stopped responding on a node {MOST_LOSSES} times: ask the operator to see why.")
    elif job.lease_set.filter(token_digest="", granted_at__gte=job.queued_at).count() >= MOST_UNCLAIMED:
        fail(lease, "No node could start it: ask the operator to see why.")
    else:
        end(lease)
        job.state = Job.State.QUEUED
        job.save()


def fail(lease: Lease, error: str) -> None:
    end(lease)
    job = lease.job
    if job.cancelled_at:
        job.end(Job.State.CANCELLED)
    else:
        job.end(Job.State.FAILED, error)
        if hasattr(job, "measurement"):
            measurements.finish(job.measurement, Attempt(error="The scanner itself failed."), error)
        else:
            alerts.of_failed_scan(job.scan, error)


def end(lease: Lease) -> None:
    lease.has_ended = True
    lease.save()
    StoreBatch.objects.filter(staged_by=lease).delete()
    Report.objects.filter(staged_by=lease).delete()
