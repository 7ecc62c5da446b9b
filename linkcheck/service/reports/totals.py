"""Computes a report's totals once, so that no page has to."""

from typing import Any

from django.db.models import Count, QuerySet

from linkcheck.service.models import Entry, Finding, Report


def fill_in(report: Report, summary: dict[str, Any]) -> None:
    findings, entries = Finding.objects.filter(report=report), Entry.objects.filter(report=report)
    report.counts = {
        "rows": count_by(findings, "listing"),
        "new": count_by(findings.filter(change="new"), "listing"),
        "not_checked": count_by(entries.filter(listing="not_checked"), "reason"),
        "resolved": entries.filter(listing="resolved").count(),
    }
    # The node's store holds only the last scans, and numbers them its own way.
    earlier = Report.objects.filter(
        scan__project=report.scan.project, scan__lt=report.scan_id, staged_by=None
    )
    previous = earlier.order_by("scan_id").last()
    trend = (previous.summary["trend"] if previous else []) + summary["trend"][-1:]
    report.summary = summary | {"scan": report.scan_id, "trend": trend[-30:]}
    report.is_complete = summary["complete"]
    report.has_gaps = bool(summary["notes"] or report.counts["not_checked"])
    report.save()


def count_by(records: QuerySet[Any], field: str) -> dict[str, int]:
    return dict(records.order_by().values_list(field).annotate(count=Count("*")))
