"""Decides what is worth an e-mail or a webhook call."""

from typing import Any

from django.conf import settings
from django.db.models import Q

from linkcheck.formats.view import counted
from linkcheck.service.models import Alerted, Entry, Finding, Notice, Report, Scan
from linkcheck.service.reports.stored import row_of
from linkcheck.verdicts.table import BROKEN_LISTS

_ROWS_A_NOTICE = 20
# These two reasons are probable only once the host has been down for a week.
_IS_CERTAIN_ENOUGH = Q(certainty="confirmed") | Q(certainty="probable", reason__in=("connection", "timeout"))


def of_report(scan: Scan, report: Report) -> None:
    """Alerts on confirmed failures and lasting outages: once, and again only after they were resolved."""
    alerted = Alerted.objects.filter(project=scan.project)
    resolved = Entry.objects.filter(report=report, listing="resolved", fields__list__in=BROKEN_LISTS)
    alerted.filter(key__in=resolved.values("key")).delete()
    failures = Finding.objects.filter(_IS_CERTAIN_ENOUGH, report=report, listing__in=BROKEN_LISTS, mark="")
    news = failures.exclude(key__in=alerted.values("key")).order_by("number")
    keys = list(news.values_list("key", flat=True))
    if keys:
        rows = [_brief(finding) for finding in news[:_ROWS_A_NOTICE]]
        headline = counted(len(keys), "new broken address", "new broken addresses")
        _notify(scan, "new_failures", headline, count=len(keys), rows=rows, complete=report.is_complete)
        Alerted.objects.bulk_create((Alerted(project=scan.project, key=key) for key in keys), batch_size=5000)


def of_failed_scan(scan: Scan, error: str) -> None:
    _notify(scan, "scan_failed", "the scan failed", error=error)


def _brief(finding: Finding) -> dict[str, Any]:
    row = row_of(finding)
    page = row.pages[0]["page"] if row.pages else None
    return {"url": row.url, "message": row.message, "page": page, "page_count": row.page_count}


def _notify(scan: Scan, name: str, headline: str, **details: Any) -> None:
    project = scan.project
    event = {
        "event": name,
        "title": f"{project}: {headline}",
        "project": project.pk,
        "scan": scan.pk,
        "start": project.start,
        "report": settings.PUBLIC_URL + scan.get_absolute_url(),
        **details,
    }
    wanted = {Notice.Channel.EMAIL: project.send_email, Notice.Channel.WEBHOOK: project.sealed_webhook}
    Notice.objects.bulk_create(
        Notice(project=project, channel=each, event=event) for each in wanted if wanted[each]
    )
