"""Starting, cancelling and resuming scans, within the user's limits."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from linkcheck.formats.view import counted
from linkcheck.service.models import Job, Limits, Project, Scan, Usage

_FIXED_ON_RESUME = ("start", "site_url", "fragments", "inspect", "render")  # a resumed scan keeps these


class NotAllowedError(Exception):
    """An action is not allowed now. The message is for the user."""


class OverLimitError(NotAllowedError):
    pass


@transaction.atomic
def start(project: Project) -> Scan:
    """Queues a scan. Raises NotAllowedError."""
    _charge(project)
    scan = new_scan(project)
    scan.save()
    return scan


def new_scan(project: Project) -> Scan:
    options = {"profile": "full"} | project.options | {"start": project.start}
    subject = f"project {project.pk}"
    return Scan(
        project=project,
        owner=project.owner,
        subject=subject,
        site=project.site,
        options=options,
        signs_in=project.signs_in,
    )


@transaction.atomic
def cancel(scan: Job) -> None:
    """Cancels a job. A running scan stops with a partial report. Raises NotAllowedError."""
    job = Job.objects.select_for_update().get(pk=scan.pk)
    if not job.is_active:
        raise NotAllowedError("This scan has ended already.")
    job.cancelled_at = job.cancelled_at or timezone.now()
    if job.state == Job.State.QUEUED:
        job.end(Job.State.CANCELLED)
    job.save()


def can_resume(scan: Scan) -> bool:
    return _resume_error(scan) is None


def _resume_error(scan: Scan) -> NotAllowedError | None:
    is_unfinished = not scan.is_active and scan.has_facts and not (scan.report and scan.report.is_complete)
    # Only the latest scan's facts are kept.
    later = Scan.objects.filter(project=scan.project_id, pk__gt=scan.pk, has_facts=True)
    if not is_unfinished or later.exists():
        return NotAllowedError("Only a site's latest scan can be resumed, and only if it is unfinished.")
    if scan.signs_in != scan.project.signs_in:
        return NotAllowedError(
            "A login or header was added or removed since this scan began: start a new one."
        )
    if scan.report and (limit := used_up(scan, scan.report.summary)):
        return OverLimitError(limit)
    return None


@transaction.atomic
def resume(scan: Scan) -> None:
    """Queues an unfinished scan again, under the project's current limits. Raises NotAllowedError."""
    _charge(scan.project)
    scan.refresh_from_db()
    if error := _resume_error(scan):
        raise error
    options = {
        name: value for name, value in new_scan(scan.project).options.items() if name not in _FIXED_ON_RESUME
    }
    options |= {name: value for name, value in scan.options.items() if name in _FIXED_ON_RESUME}
    scan.options, scan.state, scan.queued_at = options, Job.State.QUEUED, timezone.now()
    scan.error, scan.losses, scan.cancelled_at, scan.ended_at = "", 0, None, None
    scan.save()


def used_up(scan: Scan, summary: dict[str, Any]) -> str:
    """A message if the scan has reached its owner's page limit, or else ""."""
    limit = Limits.of(scan.project.owner).pages_a_scan
    has_read_all = limit and summary["stats"]["pages_read"] >= limit
    return (
        f"Your account may read {counted(limit or 0, 'page')} a scan, and this one has."
        if has_read_all
        else ""
    )


def _charge(project: Project) -> None:
    """Counts a scan against the daily limit. Locks the owner, so two requests cannot both take the last."""
    owner = User.objects.select_for_update(no_key=True).get(pk=project.owner_id)
    if Scan.objects.filter(project=project, state__in=Job.ACTIVE).exists():
        raise NotAllowedError("This site has a scan under way.")
    limits, usage = Limits.of(owner), Usage.objects.filter(user=owner)
    usage.filter(at__lte=timezone.now() - timedelta(days=1)).delete()
    if limits.scans_a_day is not None and usage.count() >= limits.scans_a_day:
        raise OverLimitError(f"Your account may start {counted(limits.scans_a_day, 'scan')} in 24 hours.")
    Usage.objects.create(user=owner)
