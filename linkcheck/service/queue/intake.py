"""Stores the batches that a node sends."""

import re
from typing import Any

from django.conf import settings

from linkcheck.node import wire
from linkcheck.node.wire import Kind
from linkcheck.ranking.records import Attempt
from linkcheck.service import alerts, lifecycle, marks
from linkcheck.service.models import Entry, Finding, Job, Lease, Page, Place, Report, Scan, StoreBatch
from linkcheck.service.queue import leases
from linkcheck.service.ranking import measurements
from linkcheck.service.reports import totals
from linkcheck.service.security import digest


def take(lease: Lease, kind: Kind, packed: bytes) -> None:
    """Stores one batch. The caller holds the lock of the lease's job."""
    match kind:
        case Kind.FACTS:
            StoreBatch.objects.create(project_id=lease.job.scan.project_id, packed=packed)
            Scan.objects.filter(pk=lease.job_id, has_facts=False).update(has_facts=True)
        case Kind.STORE:
            StoreBatch.objects.create(project_id=lease.job.scan.project_id, staged_by=lease, packed=packed)
        case Kind.REPORT:
            _add_records(
                Report.objects.get_or_create(staged_by=lease, scan_id=lease.job_id)[0], _read(packed)
            )
        case Kind.RESULT:
            _publish(lease, _read(packed))
        case Kind.ATTEMPT:
            leases.end(lease)
            measurements.finish(lease.job.measurement, Attempt.of(_read(packed)))
        case Kind.FAILURE:
            leases.fail(lease, _read(packed))
        case Kind.RELEASE:
            leases.release(lease)


def _read(packed: bytes) -> Any:
    """Unpacks a batch and replaces NULs, which a site may send but PostgreSQL rejects."""
    return wire.unpack(packed, lambda text: re.sub(r"(?<!\\)((?:\\\\)*)\\u0000", r"\1\\ufffd", text))


def _add_records(report: Report, tables: dict[str, list[Any]]) -> None:
    """Stores the records that node/records.py made."""
    Finding.objects.bulk_create(_finding(report, *record) for record in tables.get("rows", ()))
    # After its id and its report, these records have their model's fields in order.
    Place.objects.bulk_create(Place(None, report.pk, *record) for record in tables.get("places", ()))
    Page.objects.bulk_create(Page(None, report.pk, *record) for record in tables.get("pages", ()))
    Entry.objects.bulk_create(
        Entry(None, report.pk, listing, digest(fields["url"]), fields["reason"], fields, words)
        for listing, fields, words in tables.get("entries", ())
    )


def _finding(report: Report, number: int, listing: str, row: dict[str, Any], words: str) -> Finding:
    texts = {name: row[name] or "" for name in ("url", "message", "reason", "certainty", "kind", "change")}
    return Finding(
        report_id=report.pk,
        number=number,
        key=digest(row["url"]),
        listing=listing,
        internal=row["internal"],
        action=row["suggestion"]["action"],
        first_seen=row["first_seen"],
        words=words,
        packed=wire.pack(row),
        **texts,
    )


def _publish(lease: Lease, summary: dict[str, Any]) -> None:
    scan = Scan.objects.get(pk=lease.job_id)
    store = StoreBatch.objects.filter(project=scan.project)
    store.filter(staged_by=None).delete()
    store.filter(staged_by=lease).update(staged_by=None)

    report = Report.objects.get(staged_by=lease)
    report.staged_by = None
    if summary["stopped_by"] == "max_pages" and (limit := lifecycle.used_up(scan, summary)):
        summary["notes"][0] = f"The scan is incomplete. {limit}"
    totals.fill_in(report, summary)
    marks.apply_to(report)
    superseded, scan.report, scan.has_facts = scan.report, report, True
    was_cancelled = summary["stopped_by"] == "interrupted" and scan.cancelled_at
    scan.end(Job.State.CANCELLED if was_cancelled else Job.State.DONE)
    if superseded:
        superseded.delete()
    leases.end(lease)
    alerts.of_report(scan, report)
    _drop_old_scans(scan)


def _drop_old_scans(latest: Scan) -> None:
    of_project = Scan.objects.filter(project=latest.project)
    kept = list(of_project.exclude(report=None).values_list("pk", flat=True)[: settings.REPORTS_KEPT])
    if len(kept) == settings.REPORTS_KEPT:
        of_project.filter(pk__lt=kept[-1]).delete()
