"""A scan: its progress, and what can be done with it."""

from collections.abc import Callable

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from linkcheck.service import access, lifecycle, marks
from linkcheck.service.models import Mark, Scan
from linkcheck.service.queue import scheduler
from linkcheck.service.reports import exports
from linkcheck.service.views import report


def show(request: HttpRequest, scan_id: int) -> HttpResponse:
    scan = access.scan(request, scan_id)
    context = {"scan": scan, "can_resume": lifecycle.can_resume(scan)}
    if scan.report and not scan.is_active:
        return render(request, "service/report.html", context | report.context_of(request, scan.report))
    return render(request, "service/scan.html", context)


def progress(request: HttpRequest, scan_id: int) -> HttpResponse:
    """The part of the page that assets/site.js keeps current."""
    return render(request, "service/progress.html", {"scan": access.scan(request, scan_id)})


@require_POST
def act(request: HttpRequest, scan_id: int, action: Callable[[Scan], None]) -> HttpResponse:
    scan = access.scan(request, scan_id)
    try:
        action(scan)
    except lifecycle.NotAllowedError as error:
        messages.error(request, str(error))
    scheduler.wake()
    return redirect(scan)


def export(request: HttpRequest, scan_id: int, form: str) -> FileResponse:
    return exports.download(access.report(request, scan_id), form)


@require_POST
def mark(request: HttpRequest, scan_id: int, key: str) -> HttpResponse:
    finding, state = access.finding(request, scan_id, key), request.POST.get("state")
    if state not in ("", *Mark.State.values):
        return HttpResponseBadRequest("A mark is checked, ignored or empty.")
    marks.set_mark(finding, state or "")
    return redirect(f"{finding.report.scan.get_absolute_url()}?{request.GET.urlencode()}#row-{key}")
