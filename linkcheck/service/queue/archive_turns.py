"""Keeps all scans together within the Wayback Machine's rate limit."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from linkcheck.service.models import ArchiveLimit
from linkcheck.suggestions import archive_pace

REST = timedelta(hours=1)


def take() -> float | None:
    """Takes the turn and returns 0, or returns the seconds until the next. None during a rest."""
    with transaction.atomic():
        limit, _ = ArchiveLimit.objects.select_for_update().get_or_create(pk=1)
        now = timezone.now()
        if now < limit.rests_until:
            return None
        if now < limit.next_turn_at:
            return (limit.next_turn_at - now).total_seconds()
        limit.next_turn_at = now + timedelta(seconds=archive_pace.PAUSE_SECONDS)
        limit.save()
        return 0


def rest() -> None:
    """Ends every scan's look-ups for a while: going on after a 429 gets a machine banned."""
    ArchiveLimit.objects.update(rests_until=timezone.now() + REST)
