"""Scans and their reports."""

from collections.abc import Iterable
from typing import Any, Literal

from django.http import FileResponse, HttpRequest
from ninja import Field, Query, Router, Status
from pydantic import create_model

from linkcheck.service import access, lifecycle, marks
from linkcheck.service.api.schemas import FieldError, Items, MarkIn, Paging, ScanInFull, ScanOut
from linkcheck.service.models import Finding, Scan
from linkcheck.service.queue import scheduler
from linkcheck.service.reports import exports, query, stored

router = Router()
_CHOICES: dict[str, Iterable[str]] = {
    "list": query.LISTS,
    **{name: each for name, (_, each) in query.FILTERS.items()},
    "sort": query.ORDERS,
}
_FIELDS: dict[str, Any] = {
    name: (str, Field("", description=", ".join(each))) for name, each in _CHOICES.items()
}
RowQuery = create_model("RowQuery", __base__=Paging, search=(str, ""), **_FIELDS)


@router.post("/projects/{project_id}/scans", response={201: ScanInFull})
def start_scan(request: HttpRequest, project_id: int) -> Status[ScanInFull]:
    """Queues a scan. Answers 409 if one is under way, and 429 if you are over your limit."""
    scan = lifecycle.start(access.project(request, project_id))
    scheduler.wake()
    return Status(201, ScanInFull.of(scan))


@router.get("/projects/{project_id}/scans", response=list[ScanOut])
def list_scans(request: HttpRequest, project_id: int) -> list[ScanOut]:
    """Lists a project's scans, latest first."""
    found = Scan.objects.filter(project=access.project(request, project_id)).select_related("report")
    return [ScanOut.of(scan) for scan in found]


@router.get("/scans/{scan_id}", response=ScanInFull)
def get_scan(request: HttpRequest, scan_id: int) -> ScanInFull:
    return ScanInFull.of(access.scan(request, scan_id))


@router.post("/scans/{scan_id}/cancel", response=ScanInFull)
def cancel_scan(request: HttpRequest, scan_id: int) -> ScanInFull:
    """Cancels a scan. A running one stops within seconds, with a partial report."""
    lifecycle.cancel(access.scan(request, scan_id))
    return get_scan(request, scan_id)


@router.post("/scans/{scan_id}/resume", response=ScanInFull)
def resume_scan(request: HttpRequest, scan_id: int) -> ScanInFull:
    lifecycle.resume(access.scan(request, scan_id))
    scheduler.wake()
    return get_scan(request, scan_id)


@router.get("/scans/{scan_id}/rows", response=Items)
def list_rows(request: HttpRequest, scan_id: int, asked: Query[RowQuery]) -> Items:  # type: ignore[valid-type]
    """Rows as in report.json, with `list`, `key` and `mark`; then what is resolved or was not checked."""
    report, given = access.report(request, scan_id), vars(asked)
    form = query.QueryForm(given)
    if not form.is_valid():
        raise FieldError({name: list(map(str, errors)) for name, errors in form.errors.items()})
    matching = query.Query(report, form.cleaned_data)
    counts = matching.counts()
    found = matching.select(counts, given["offset"], given["limit"])
    entries = [
        entry.fields | {"was_in": entry.fields.get("list"), "list": entry.listing} for entry in found.entries
    ]
    return Items(count=sum(counts.values()), items=[*map(_row, found.findings), *entries])


@router.get("/scans/{scan_id}/rows/{slug:key}/places", response=Items)
def list_places(request: HttpRequest, scan_id: int, key: str, paging: Query[Paging]) -> Items:
    finding = access.finding(request, scan_id, key)
    found = stored.places_of(finding, paging.offset, paging.limit)
    return Items(count=stored.row_of(finding).occurrence_count, items=[place._asdict() for place in found])


@router.put("/scans/{scan_id}/rows/{slug:key}/mark", response=dict[str, Any])
def mark_row(request: HttpRequest, scan_id: int, key: str, given: MarkIn) -> dict[str, Any]:
    """Marks a row as checked or ignored, in later scans too. null removes the mark."""
    marks.set_mark(access.finding(request, scan_id, key), given.state or "")
    return _row(access.finding(request, scan_id, key))


@router.get("/scans/{scan_id}/report.{form}")
def export_report(request: HttpRequest, scan_id: int, form: Literal["csv", "json", "html"]) -> FileResponse:
    return exports.download(access.report(request, scan_id), form)


def _row(finding: Finding) -> dict[str, Any]:
    return {
        "list": finding.listing,
        "key": finding.key,
        "mark": finding.mark or None,
        **vars(stored.row_of(finding)),
    }
