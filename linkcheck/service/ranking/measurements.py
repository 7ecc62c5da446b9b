"""Who may have a site measured, how often, and what becomes of the attempt."""

import math
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from linkcheck.core import urls
from linkcheck.formats.view import counted
from linkcheck.options import OPTIONS
from linkcheck.ranking import method
from linkcheck.ranking.records import Attempt, SiteRecord
from linkcheck.service import scans
from linkcheck.service.models import Job, Measurement, RankedSite
from linkcheck.service.scans import OverLimitError, RefusalError

A_DAY = 10
MINUTES_BETWEEN = 15
_REMOVED = "Its owner has had this site removed from the ranking."


def user_agent() -> str:
    return OPTIONS["user_agent"].default.replace(")", f"; +{settings.PUBLIC_URL}{reverse('bot')})")


def host_of(url: str) -> str:
    return urls.parts_of(url).host.removeprefix("www.").removesuffix(".")


def is_removed(url: str) -> bool:
    return RankedSite.objects.filter(host=host_of(url), is_removed=True).exists()


@transaction.atomic
def ask(user: User, site: SiteRecord) -> RankedSite:
    """Queues a measurement. Raises RefusalError, and then leaves nothing behind."""
    user = User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if is_removed(site.start):
        raise RefusalError(_REMOVED)
    new = {"host": host_of(site.start), "stored": asdict(site)}
    ranked, _ = RankedSite.objects.select_for_update().get_or_create(name=site.site, defaults=new)
    _require_turn(user, ranked)
    if ranked.record.result is None:  # it may have been asked for over the wrong scheme
        ranked.keep(replace(ranked.record, start=site.start))
    Measurement.objects.create(ranked=ranked, owner=user, subject=f"ranked {ranked.pk}", site=ranked.name)
    return ranked


def _require_turn(user: User, ranked: RankedSite) -> None:
    now = timezone.now()
    counting = Measurement.objects.filter(state__in=(*Job.ACTIVE, Job.State.DONE))
    if latest := counting.filter(ranked=ranked).order_by("queued_at").last():
        if latest.is_active:
            raise RefusalError("This site is being measured.")
        # One that waited long in the queue has only just visited the site.
        wait = (latest.started_at or latest.queued_at) + timedelta(minutes=MINUTES_BETWEEN) - now
        if wait > timedelta():
            minutes = counted(math.ceil(wait / timedelta(minutes=1)), "minute")
            raise OverLimitError(f"This site was measured a moment ago: ask again in {minutes}.")
    today = counting.filter(owner=user, queued_at__gt=now - timedelta(days=1))
    if not user.is_staff and today.count() >= A_DAY:
        raise OverLimitError(f"You may ask for {A_DAY} measurements in 24 hours.")


def finish(measurement: Measurement, attempt: Attempt, private_error: str = "") -> None:
    ranked = RankedSite.objects.select_for_update().get(pk=measurement.ranked_id)
    if attempt.sample and is_removed(attempt.sample.home):
        attempt = Attempt(error="Its home page leads to a site that was removed from the ranking.")
    if not ranked.is_removed:
        ranked.keep(method.apply(ranked.record, attempt, timezone.now()))
    measurement.end(Job.State.FAILED if attempt.error else Job.State.DONE, private_error or attempt.error)
    Measurement.objects.filter(ranked=ranked, ended_at__lt=timezone.now() - timedelta(days=7)).delete()


@transaction.atomic
def remove(site: RankedSite) -> None:
    """With its other ports, and with sites that lead to it. Only the name is kept, to keep it out."""
    same_host = RankedSite.objects.filter(host=site.host)
    for measurement in Measurement.objects.filter(ranked__in=same_host, state__in=Job.ACTIVE):
        with suppress(RefusalError):
            scans.cancel(measurement)
    for ranked in RankedSite.objects.select_for_update().filter(
        Q(host=site.host) | Q(stored__result__home__icontains=site.host)
    ):
        record = ranked.record
        if ranked.host == site.host or (record.result and host_of(record.result.home) == site.host):
            ranked.is_removed |= ranked.host == site.host
            ranked.keep(SiteRecord(record.site, record.start))
