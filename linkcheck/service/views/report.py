"""One page of a report. The file's templates and scripts draw it."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import mark_safe

from linkcheck.formats import as_html, html_data, html_overview, html_sections, view
from linkcheck.service import access
from linkcheck.service.models import Finding, Page, Place, Report
from linkcheck.service.reports import stored
from linkcheck.service.reports.query import FILTERS, LISTS, Query, QueryForm
from linkcheck.service.reports.stored import PLACE_FIELDS
from linkcheck.verdicts.table import BROKEN_LISTS

_ITEMS_A_PAGE = html_sections.PREVIEW_ROWS
_PLACES_OF_ROW, _PLACES_OF_PAGE, _PLACES_A_PAGE = 3, 10, 100


def context_of(request: HttpRequest, report: Report) -> dict[str, Any]:
    form = QueryForm(request.GET)
    form.is_valid()  # a bad field gets its message, and the others still apply
    query = Query(report, form.cleaned_data)
    by_page = form.cleaned_data.get("view") == "page"
    lists = (_by_page if by_page else _by_address)(report, query, request.GET.get("page"))
    on = form.cleaned_data.get("on")
    return lists | {
        "form": form,
        "filters": [form[name] for name in ("list", *FILTERS, "sort")],
        "by_page": by_page,
        "is_narrowed": query.is_narrowed,
        "only_on": None if on is None else Page.objects.filter(report=report, number=on).first(),
        "marked": sum(report.counts["rows"].get(each, 0) for each in BROKEN_LISTS) - report.broken,
        "overview": _overview(report),
        "patterns": _drawn("patterns.html", stored.whole(report)),
    }


def _overview(report: Report) -> str:
    urgent: list[Finding] = []
    for listing in BROKEN_LISTS:
        unmarked = Finding.objects.filter(report=report, listing=listing, mark="").order_by("number")
        for certainty in ("confirmed", "probable", "temporary"):
            urgent += unmarked.filter(certainty=certainty)[: html_overview.FIX_FIRST]
    part = stored.part(report, urgent, {}, [])
    sections = html_sections.sections_of(part)
    return _drawn(
        "overview.html", part, overview=html_overview.overview_of(part), sections=sections, to_list="?list="
    )


def _by_address(report: Report, query: Query, page: str | None) -> dict[str, Any]:
    counts = query.counts()
    paging = Paginator(range(sum(counts.values())), _ITEMS_A_PAGE).get_page(page)
    found = query.select(counts, (paging.number - 1) * _ITEMS_A_PAGE, _ITEMS_A_PAGE)
    all_places = Place.objects.filter(report=report).order_by("pk").values_list(*PLACE_FIELDS)
    places = [
        place for each in found.findings for place in all_places.filter(finding=each.number)[:_PLACES_OF_ROW]
    ]
    part = stored.part(report, found.findings, stored.occurrences_of(report, places), found.entries)
    shown = {each.listing for each in found.findings} | {each.listing for each in found.entries}
    sections = [
        each._replace(total=counts[each.name])
        for each in html_sections.sections_of(part)
        if each.name in shown
    ]
    lists = [(name, LISTS[name], count) for name, count in counts.items()]
    return _drawn_lists(report, part, found.findings, sections, []) | {"paging": paging, "lists": lists}


def _by_page(report: Report, query: Query, page: str | None) -> dict[str, Any]:
    paging = Paginator(list(query.pages().values_list("number", flat=True)), _ITEMS_A_PAGE).get_page(page)
    numbers = list(paging.object_list)
    pages = sorted(
        Page.objects.filter(report=report, number__in=numbers), key=lambda each: numbers.index(each.number)
    )
    places = query.first_places_on(numbers, _PLACES_OF_PAGE).values_list(*PLACE_FIELDS)
    occurrences = stored.occurrences_of(report, places)
    findings = list(Finding.objects.filter(report=report, number__in=list(occurrences)).order_by("number"))
    return _drawn_lists(report, stored.part(report, findings, occurrences, []), findings, [], pages) | {
        "paging": paging
    }


def _drawn_lists(
    report: Report,
    part: view.Report,
    findings: list[Finding],
    sections: list[html_sections.Section],
    pages: list[Page],
) -> dict[str, Any]:
    """Renders the lists. `shown` is what assets/report.js needs besides the report's tables."""
    rows = {
        each.url: {
            "id": f"row-{each.key}",
            "mark": each.mark,
            "address": reverse("row", args=[report.scan_id, each.key]),
            "placeCount": stored.row_of(each).occurrence_count,
        }
        for each in findings
    }
    page_totals = [
        {name: getattr(page, name) for name in ("url", "number", "broken", "listed")} for page in pages
    ]
    return {
        "sections": _drawn(
            "sections.html", part, sections=sections, preview_rows=None, batches=html_data.batches(part)
        ),
        "shown": {"rows": rows, "pages": page_totals},
    }


def _drawn(template: str, report: view.Report, **context: Any) -> str:
    return mark_safe(as_html.render(template, report=report, **context))  # Jinja has escaped it


def row(request: HttpRequest, scan_id: int, key: str) -> HttpResponse:
    """All places of one row."""
    finding = access.finding(request, scan_id, key)
    shown = stored.row_of(finding)
    paging = Paginator(range(shown.occurrence_count), _PLACES_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "scan": finding.report.scan,
        "row": shown,
        "places": stored.places_of(finding, (paging.number - 1) * _PLACES_A_PAGE, _PLACES_A_PAGE),
        "paging": paging,
    }
    return render(request, "service/row.html", context)
