"""The ranking's pages. Each is public, and exists only while the ranking is on."""

from collections.abc import Callable
from functools import wraps
from io import StringIO
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required, login_required
from django.core.cache import cache
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from linkcheck.formats.view import score_tone
from linkcheck.ranking import method, outputs
from linkcheck.ranking.records import SiteRecord
from linkcheck.service.access import user_of
from linkcheck.service.lifecycle import NotAllowedError
from linkcheck.service.models import Job, Measurement, RankedSite, Review
from linkcheck.service.queue import orders, scheduler
from linkcheck.service.ranking import measurements
from linkcheck.service.ranking.forms import DisputeForm, RemovalForm, SiteForm
from linkcheck.service.reports.exports import MEDIA_TYPES

_SITES_A_PAGE = 50
_FORMS_AN_HOUR = 10
_BADGE_COLOURS = {"good": "#17733d", "doubt": "#8a5700", "bad": "#bd222b", "plain": "#566070"}
_REVIEW_FORMS = {Review.Kind.DISPUTE: DisputeForm, Review.Kind.REMOVAL: RemovalForm}


def is_on(request: HttpRequest) -> dict[str, bool]:
    return {"has_ranking": settings.RANKING}


def public(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @login_not_required
    @wraps(view)
    def if_on(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not settings.RANKING:
            raise Http404
        return view(request, **arguments)

    return if_on


def _site(name: str) -> RankedSite:
    if not name.isprintable():
        raise Http404
    return get_object_or_404(RankedSite, name=name, is_removed=False)


def _entry(site: RankedSite) -> outputs.Entry:
    rank = None if site.score is None else RankedSite.objects.filter(score__gt=site.score).count() + 1
    return outputs.entry_of(site.record, rank)


def _drawn(template: str, **context: object) -> str:
    return mark_safe(outputs.render(template, **context))  # Jinja has escaped it


@public
def ranking(request: HttpRequest) -> HttpResponse:
    is_asked = request.method == "POST" and request.user.is_authenticated
    form = SiteForm(request.POST if is_asked else None, label_suffix="")
    if form.is_valid():
        try:
            return redirect(_known_or_queued(request, form.cleaned_data["site"]))
        except NotAllowedError as error:
            form.add_error("site", str(error))
    listed = RankedSite.objects.filter(is_listed=True)
    paging = Paginator(listed, _SITES_A_PAGE).get_page(request.GET.get("page"))
    entries = _drawn("list.html", entries=list(map(_entry, paging)), pages=reverse("ranking") + "sites/")
    return render(request, "ranking/list.html", {"form": form, "paging": paging, "entries": entries})


def _known_or_queued(request: HttpRequest, site: SiteRecord) -> RankedSite:
    known = RankedSite.objects.filter(name=site.site, is_removed=False).first()
    if known and (_is_being_measured(known) or not method.needs_measuring(known.record, timezone.now())):
        return known
    ranked = measurements.ask(user_of(request), site)
    scheduler.wake()
    return ranked


def _is_being_measured(site: RankedSite) -> bool:
    return Measurement.objects.filter(ranked=site, state__in=Job.ACTIVE).exists()


@public
@cache_control(public=True, max_age=60)
def download(request: HttpRequest, form: str) -> HttpResponse:
    text = StringIO()
    outputs.WRITERS[form](
        outputs.ranked(site.record for site in RankedSite.objects.filter(is_listed=True)), text
    )
    return HttpResponse(text.getvalue(), MEDIA_TYPES[form])


@public
def show_method(request: HttpRequest) -> HttpResponse:
    return render(request, "ranking/method.html", {"method": _drawn("method.html")})


@public
def bot(request: HttpRequest) -> HttpResponse:
    context = {
        "agent": orders.user_agent(),
        "pace": outputs.PACE,
        "minutes": measurements.MINUTES_BETWEEN,
    }
    return render(request, "ranking/bot.html", context)


@public
def site(request: HttpRequest, name: str) -> HttpResponse:
    ranked = _site(name)
    entry = _entry(ranked)
    context = {
        "site": ranked,
        "entry": entry,
        "standing": _drawn("standing.html", entry=entry, pages=None),
        "evidence": _drawn("evidence.html", entry=entry),
        "is_being_measured": _is_being_measured(ranked),
        "address": settings.PUBLIC_URL + ranked.get_absolute_url(),
    }
    return render(request, "ranking/site.html", context)


@public
def progress(request: HttpRequest, name: str) -> HttpResponse:
    return render(request, "ranking/progress.html", {"is_being_measured": _is_being_measured(_site(name))})


@public
@cache_control(no_cache=True)  # GitHub keeps a badge for as long as it may
def badge(request: HttpRequest, name: str) -> HttpResponse:
    score = _site(name).score
    context = {
        "value": "no score" if score is None else f"{score:g}",
        "colour": _BADGE_COLOURS[score_tone(score)],
    }
    return render(request, "ranking/badge.svg", context, "image/svg+xml")


@public
@login_required
@require_POST
def measure(request: HttpRequest, name: str) -> HttpResponse:
    ranked = _site(name)
    try:
        measurements.ask(user_of(request), ranked.record)
    except NotAllowedError as error:
        messages.error(request, str(error))
    scheduler.wake()
    return redirect(ranked)


@public
def ask_for_review(request: HttpRequest, name: str, kind: Review.Kind) -> HttpResponse:
    ranked = _site(name)
    if request.method == "POST" and not _may_send_a_form(request):
        return render(request, "ranking/too_many.html", status=429)
    form = _REVIEW_FORMS[kind](request.POST if request.method == "POST" else None, ranked)
    if not form.is_valid():
        return render(request, f"ranking/{kind}.html", {"site": ranked, "form": form})
    Review.objects.create(ranked=ranked, kind=kind, **form.cleaned_data)
    messages.success(request, "Thank you. An admin will review it.")
    return redirect(ranked)


def _may_send_a_form(request: HttpRequest) -> bool:
    """Rate-limits the public forms: they need no account, and one makes this server send a request."""
    key = f"forms:{request.META['REMOTE_ADDR']}"
    cache.add(key, 0, timeout=3600)
    return cache.incr(key) <= _FORMS_AN_HOUR
