"""Marks rows as checked or ignored. They stay in the report, but count for neither health nor alerts."""

from django.db import transaction
from django.db.models import Q, QuerySet

from linkcheck.service.models import Finding, Mark, Project, Report
from linkcheck.verdicts.table import BROKEN_LISTS, Listing


@transaction.atomic
def set_mark(finding: Finding, state: str) -> None:
    """Marks an address in all of the project's reports. An empty state removes the mark."""
    project = Project.objects.select_for_update(no_key=True).get(scan__reports=finding.report_id)
    Mark.objects.filter(project=project, key=finding.key).delete()
    reports = Report.objects.filter(scan__project=project, staged_by=None)
    findings = Finding.objects.filter(report__in=list(reports.values_list("pk", flat=True)), key=finding.key)
    findings.update(mark="")
    if state:
        _apply(
            Mark.objects.create(project=project, key=finding.key, state=state, reason=finding.reason),
            findings,
        )
    for report in reports.filter(pk__in=findings.values("report")).only("counts"):
        _count(report)


def apply_to(report: Report) -> None:
    """Applies the project's marks to a new report."""
    project = Project.objects.select_for_update(no_key=True).get(scan__reports=report)
    for mark in Mark.objects.filter(project=project):
        _apply(mark, Finding.objects.filter(report=report, key=mark.key))
    _count(report)


def _apply(mark: Mark, findings: QuerySet[Finding]) -> None:
    # "Checked" applies only to the same reason: a page seen behind a bot wall may later answer 404.
    holds = Q() if mark.state == Mark.State.IGNORED else Q(reason=mark.reason)
    findings.filter(holds).update(mark=mark.state)


def _count(report: Report) -> None:
    marked = list(Finding.objects.filter(report=report).exclude(mark="").values_list("listing", flat=True))
    unmarked = {listing: report.counts["rows"].get(listing, 0) - marked.count(listing) for listing in Listing}
    report.broken = sum(unmarked[listing] for listing in BROKEN_LISTS)
    report.to_check = unmarked[Listing.CHECK_BY_HAND]
    report.save(update_fields=["broken", "to_check"])
