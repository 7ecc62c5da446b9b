"""Starting, cancelling and resuming scans, within the user's limits."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from linkcheck.core.facts import Skip
from linkcheck.formats.view import counted
from linkcheck.options import OPTIONS, parse_one
from linkcheck.service.models import Job, Limits, Project, Scan, Usage

_SHAPE_THE_FACTS = ("start", "site_url", "fragments", "inspect", "render")  # a resumed scan keeps these
_COUNTED = (Skip.MAX_PAGES, Skip.MAX_REQUESTS)


class RefusalError(Exception):
    """The message is for the user."""


class OverLimitError(RefusalError):
    pass


@transaction.atomic
def start(project: Project) -> Scan:
    """Raises RefusalError."""
    limits = _charge(project)
    scan = new_scan(project)
    _limit_pages(scan.options, limits.pages_a_scan)
    scan.save()
    return scan


def new_scan(project: Project) -> Scan:
    options = {"profile": "full"} | project.options | {"start": project.start}
    subject = f"project {project.pk}"
    return Scan(project=project, owner=project.owner, subject=subject, site=project.site, options=options)


@transaction.atomic
def cancel(scan: Job) -> None:
    """A running scan stops with a report of what it has. Raises RefusalError."""
    job = Job.objects.select_for_update().get(pk=scan.pk)
    if not job.is_active:
        raise RefusalError("This scan has ended already.")
    job.cancelled_at = job.cancelled_at or timezone.now()
    if job.state == Job.State.QUEUED:
        job.end(Job.State.CANCELLED)
    job.save()


def can_resume(scan: Scan) -> bool:
    """Only the latest scan's facts are kept."""
    is_unfinished = not scan.is_active and scan.has_facts and not (scan.report and scan.report.is_complete)
    later = Scan.objects.filter(project=scan.project_id, pk__gt=scan.pk)
    return is_unfinished and not later.filter(has_facts=True).exists()


@transaction.atomic
def resume(scan: Scan) -> None:
    """Under the project's present limits. Raises RefusalError."""
    limits = _charge(scan.project)
    scan.refresh_from_db()
    if not can_resume(scan):
        raise RefusalError("Only a site's latest scan can be resumed, and only if it is unfinished.")
    options = {
        name: value for name, value in new_scan(scan.project).options.items() if name not in _SHAPE_THE_FACTS
    }
    options |= {name: value for name, value in scan.options.items() if name in _SHAPE_THE_FACTS}
    _limit_pages(options, _pages_left(scan, limits.pages_a_scan))
    scan.options, scan.state, scan.queued_at = options, Job.State.QUEUED, timezone.now()
    scan.error, scan.losses, scan.cancelled_at, scan.ended_at = "", 0, None, None
    scan.save()


def _pages_left(scan: Scan, limit: int | None) -> int | None:
    """The spider grants max_pages anew if a count has ended the last run. Otherwise it counts on."""
    if limit is None:
        return None
    if not (scan.report and scan.report.summary["stopped_by"] in _COUNTED):
        return min(limit, _max_pages(scan.options) or limit)
    if (left := limit - scan.report.summary["stats"]["pages_read"]) <= 0:
        raise OverLimitError(f"Your account may read {counted(limit, 'page')} a scan, and this one has.")
    return int(left)


def _max_pages(options: dict[str, Any]) -> int | None:
    text = options.get("max_pages") or OPTIONS["max_pages"].default_in(options["profile"].lower())
    pages: int | None = parse_one("max_pages", text)
    return pages


def _limit_pages(options: dict[str, Any], limit: int | None) -> None:
    if limit:
        options["max_pages"] = str(min(limit, _max_pages(options) or limit))


def _charge(project: Project) -> Limits:
    """The owner stays locked, so that two requests cannot both take the last scan of the day."""
    owner = User.objects.select_for_update(no_key=True).get(pk=project.owner_id)
    if Scan.objects.filter(project=project, state__in=Job.ACTIVE).exists():
        raise RefusalError("This site has a scan under way.")
    limits, usage = Limits.of(owner), Usage.objects.filter(user=owner)
    usage.filter(at__lte=timezone.now() - timedelta(days=1)).delete()
    if limits.scans_a_day is not None and usage.count() >= limits.scans_a_day:
        raise OverLimitError(f"Your account may start {counted(limits.scans_a_day, 'scan')} in 24 hours.")
    Usage.objects.create(user=owner)
    return limits
