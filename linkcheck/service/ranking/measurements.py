"""Who may have a site measured, how often, and what becomes of the attempt."""

import math
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from linkcheck.core import urls
from linkcheck.formats.view import counted
from linkcheck.ranking import method
from linkcheck.ranking.records import Attempt, SiteRecord
from linkcheck.service import lifecycle
from linkcheck.service.lifecycle import NotAllowedError, OverLimitError
from linkcheck.service.models import Job, Measurement, RankedSite

A_DAY = 10
MINUTES_BETWEEN = 15
_REMOVED = "Its owner has had this site removed from the ranking."


def is_removed(url: str) -> bool:
    return RankedSite.objects.filter(host=urls.host_of(url), is_removed=True).exists()


@transaction.atomic
def ask(user: User, site: SiteRecord) -> RankedSite:
    """Queues a measurement. Raises NotAllowedError, and then leaves nothing behind."""
    user = User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if is_removed(site.start):
        raise NotAllowedError(_REMOVED)
    new = {"host": urls.host_of(site.start), "stored": asdict(site)}
    ranked, _ = RankedSite.objects.select_for_update().get_or_create(name=site.site, defaults=new)
    _require_turn(user, ranked)
    if not ranked.is_listed:  # it may have been asked for over the wrong scheme
        ranked.keep(replace(ranked.record, start=site.start))
    Measurement.objects.create(ranked=ranked, owner=user, subject=f"ranked {ranked.pk}", site=ranked.name)
    return ranked


def _require_turn(user: User, ranked: RankedSite) -> None:
    of_site = Measurement.objects.filter(Q(ranked=ranked) | Q(site=ranked.name))
    if of_site.filter(state__in=Job.ACTIVE).exists():
        raise NotAllowedError("This site is being measured.")
    if minutes := _minutes_to_wait(of_site):
        raise OverLimitError(
            f"This site was measured a moment ago: ask again in {counted(minutes, 'minute')}."
        )
    today = Measurement.objects.filter(owner=user, queued_at__gt=timezone.now() - timedelta(days=1))
    if not user.is_staff and today.filter(state__in=(*Job.ACTIVE, Job.State.DONE)).count() >= A_DAY:
        raise OverLimitError(f"You may ask for {A_DAY} measurements in 24 hours.")


def _minutes_to_wait(of_site: QuerySet[Measurement]) -> int:
    """The minutes until a site may be measured again. To protect it, even a crawl with no score counts."""
    latest = of_site.filter(has_crawled=True).aggregate(began=Max("started_at"))["began"]
    return (
        max(math.ceil(MINUTES_BETWEEN - (timezone.now() - latest) / timedelta(minutes=1)), 0) if latest else 0
    )


def move(measurement: Measurement, home: str) -> str:
    """Moves the job to the site that its home page is on. Returns why it cannot, or ""."""
    site = urls.site_of(home)
    if is_removed(home):
        return "which was removed from the ranking"
    others = RankedSite.objects.exclude(pk=measurement.ranked_id)
    if ranked := others.filter(Q(name=site, is_listed=True) | Q(measured_site=site)).first():
        return f"which is ranked as {ranked}"
    if _minutes_to_wait(Measurement.objects.filter(site=site)):
        return "which was measured a moment ago"
    try:
        with transaction.atomic():
            Job.objects.filter(pk=measurement.pk).update(site=site)
    except IntegrityError:
        return "which is busy: try again later"
    return ""


def finish(measurement: Measurement, attempt: Attempt, private_error: str = "") -> None:
    ranked = RankedSite.objects.select_for_update().get(pk=measurement.ranked_id)
    measurement.has_crawled = attempt.sample is not None
    if attempt.sample and is_removed(attempt.sample.home):  # meanwhile
        attempt = Attempt(error="It leads to a site that was removed from the ranking.")
    record = method.apply(ranked.record, attempt, timezone.now())
    if not ranked.is_removed:
        ranked.keep(record, was_reached=not attempt.error)
    if ranked.measured_site == ranked.name:
        for alias in RankedSite.objects.filter(measured_site=ranked.name).exclude(pk=ranked.pk):
            alias.keep(method.as_alias_of(alias.record, ranked.name))
    measurement.end(
        Job.State.FAILED if record.reason else Job.State.DONE, private_error or record.reason or ""
    )
    Measurement.objects.filter(ranked=ranked, ended_at__lt=timezone.now() - timedelta(days=7)).delete()


@transaction.atomic
def remove(site: RankedSite) -> None:
    """Removes a site with its other ports and aliases. Only the name is kept, to keep it out."""
    same_host = RankedSite.objects.filter(host=site.host)
    for measurement in Measurement.objects.filter(ranked__in=same_host, state__in=Job.ACTIVE):
        with suppress(NotAllowedError):
            lifecycle.cancel(measurement)
    for ranked in RankedSite.objects.select_for_update().filter(
        Q(host=site.host) | Q(measured_site__contains=site.host)
    ):
        record = ranked.record
        if ranked.host == site.host or (record.result and urls.host_of(record.result.home) == site.host):
            ranked.is_removed |= ranked.host == site.host
            ranked.keep(SiteRecord(record.site, record.start))
