"""Sends notices, and tries again when that fails."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from html import escape

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.utils import timezone

from linkcheck.core.errors import ScanError
from linkcheck.service import outside
from linkcheck.service.models import Notice
from linkcheck.service.security import unseal

_MINUTES_UNTIL_RETRY = (1, 5, 30, 120, 600)
_AT_ONCE = 16
_KEPT = timedelta(days=30)


def send_due() -> None:
    due = (
        Notice.objects.filter(due_at__lte=timezone.now()).select_related("project__owner").order_by("due_at")
    )
    if taken := [notice for notice in due[:_AT_ONCE] if _take(notice)]:
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            for notice, error in zip(taken, pool.map(_send, taken), strict=True):
                Notice.objects.filter(pk=notice.pk).update(
                    error=error, due_at=notice.due_at if error else None
                )
        Notice.objects.filter(created_at__lt=timezone.now() - _KEPT).delete()


def _take(notice: Notice) -> bool:
    """Claims a notice. The next retry is scheduled first, in case this process dies."""
    retries = _MINUTES_UNTIL_RETRY[notice.attempts :]
    notice.due_at = timezone.now() + timedelta(minutes=retries[0]) if retries else None
    untaken = Notice.objects.filter(pk=notice.pk, attempts=notice.attempts)
    return bool(untaken.update(attempts=notice.attempts + 1, due_at=notice.due_at))


def _send(notice: Notice) -> str:
    """Sends a notice, and returns the error or ""."""
    project, event = notice.project, notice.event
    try:
        if notice.channel == Notice.Channel.EMAIL:
            if not project.owner.email:
                return "The account has no e-mail address."
            subject = " ".join(event["title"].split())
            send_mail(subject, render_to_string("service/notice.txt", event), None, [project.owner.email])
        elif webhook := unseal(project.sealed_webhook):
            # Chat services show `text`, in which they take <...> for a mention or a link.
            text = f"{escape(event['title'], quote=False)} {event['report']}"
            outside.post(webhook, event | {"id": notice.pk, "text": text}, settings.ALLOWED_NETWORKS)
    except (OSError, ValueError, ScanError) as error:  # smtplib's errors are OSErrors
        return str(error)[:300].replace("\0", "") or type(error).__name__
    return ""
