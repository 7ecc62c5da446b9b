"""Daily and weekly scans."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.db import transaction
from django.utils import timezone

from linkcheck.service import alerts, lifecycle
from linkcheck.service.models import Job, Project


def next_scan(project: Project, after: datetime) -> datetime | None:
    """The time of the next scheduled scan, by local time in the project's time zone."""
    if project.schedule == Project.Schedule.NEVER:
        return None
    zone = ZoneInfo(project.time_zone)
    days = (after.astimezone(zone).date() + timedelta(days=ahead) for ahead in range(9))
    times = (
        datetime.combine(day, project.time, zone).astimezone(UTC)
        for day in days
        if project.schedule == Project.Schedule.DAILY or day.isoweekday() == project.weekday
    )
    return next(time for time in times if time > after)


def queue_due_scans() -> None:
    """Queues the scans that are due. Times missed while the application was down give one scan."""
    now = timezone.now()
    due = Project.objects.filter(next_scan_at__lte=now, owner__is_active=True)
    for project in due.order_by("next_scan_at", "pk"):
        try:
            following, trouble = next_scan(project, now), ""
        except ZoneInfoNotFoundError:
            following, trouble = now + timedelta(days=1), "Its time zone is no longer known: choose another."
        with transaction.atomic():
            # Of two schedulers, only one finds it still due.
            still_due = due.filter(pk=project.pk, next_scan_at=project.next_scan_at)
            if still_due.update(next_scan_at=following) and (trouble := trouble or _queue(project)):
                skipped = lifecycle.new_scan(project)
                skipped.end(Job.State.FAILED, f"The scheduled scan did not run. {trouble}")
                alerts.of_failed_scan(skipped, skipped.error)


def _queue(project: Project) -> str:
    """Queues a scheduled scan. Returns why it could not, or ""."""
    try:
        lifecycle.start(project)
    except lifecycle.OverLimitError as error:
        return str(error)
    except lifecycle.NotAllowedError:
        pass  # a scan is under way, and counts as this one
    return ""
