"""A user's sites, their scans, and what is remembered from one scan to the next."""

import calendar
import datetime

from django.contrib.auth.models import User
from django.db import models
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from linkcheck.core import urls
from linkcheck.service.models.jobs import Job, Lease


class Project(models.Model):
    class Schedule(models.TextChoices):
        NEVER = "never", "Only when I ask"
        DAILY = "daily"
        WEEKLY = "weekly"

    owner = models.ForeignKey(User, models.CASCADE)
    name = models.CharField(max_length=100, blank=True)
    start = models.CharField(max_length=2000)
    options = models.JSONField(
        default=dict, help_text="As texts, by name. Only those that are not the default."
    )
    rules = models.TextField(blank=True)
    sealed_parameters = models.TextField(
        blank=True, help_text="The secret ones of `start`, which hides them."
    )
    sealed_login = models.TextField(blank=True)
    sealed_header = models.TextField(blank=True)

    schedule = models.CharField(max_length=10, choices=Schedule, default=Schedule.NEVER)
    weekday = models.PositiveSmallIntegerField(choices=dict(enumerate(calendar.day_name, 1)), default=1)
    time = models.TimeField(default=datetime.time(3))
    time_zone = models.CharField(max_length=64, default="UTC")
    next_scan_at = models.DateTimeField(null=True, db_index=True)

    send_email = models.BooleanField(default=False)
    sealed_webhook = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name or self.start.partition("://")[2].removesuffix("/")

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])

    @property
    def site(self) -> str:
        return urls.site_of(self.start)

    @property
    def signs_in(self) -> bool:
        return bool(self.sealed_login or self.sealed_header)


@receiver(pre_delete, sender=Project)
def _lock_its_jobs(instance: Project, **_: object) -> None:
    """Locks the project's jobs first, as a node's calls do, to avoid a deadlock."""
    list(Job.objects.select_for_update(of=["self"]).filter(scan__project=instance, state__in=Job.ACTIVE))


class Scan(Job):
    project = models.ForeignKey(Project, models.CASCADE)
    options = models.JSONField(
        help_text="Fixed when it is queued, so that every node scans alike. No secrets."
    )
    signs_in = models.BooleanField(default=False, help_text="Its facts fit only a run that does the same.")
    has_facts = models.BooleanField(default=False)
    report = models.OneToOneField("Report", models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ("-pk",)

    def get_absolute_url(self) -> str:
        return reverse("scan", args=[self.pk])


class StoreBatch(models.Model):
    """A part of a project's store. Applied in id order, the batches rebuild it on any node."""

    project = models.ForeignKey(Project, models.CASCADE)
    # Parts of a whole store take the place of the others once their lease has sent them all.
    staged_by = models.ForeignKey(Lease, models.CASCADE, null=True)
    packed = models.BinaryField()


class Mark(models.Model):
    class State(models.TextChoices):
        CHECKED = "checked"  # holds while the row has the same reason
        IGNORED = "ignored"  # holds whatever the address does

    project = models.ForeignKey(Project, models.CASCADE)
    key = models.CharField(max_length=64)
    state = models.CharField(max_length=10, choices=State)
    reason = models.CharField(max_length=30)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["project", "key"], name="one_mark_an_address"),)


class Alerted(models.Model):
    """A confirmed failure that was alerted, and is not resolved yet."""

    project = models.ForeignKey(Project, models.CASCADE)
    key = models.CharField(max_length=64)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["project", "key"], name="one_alert_an_address"),)


class Notice(models.Model):
    """An e-mail or a webhook call. It is stored with its cause, so that a restart loses none."""

    class Channel(models.TextChoices):
        EMAIL = "email", "E-mail"
        WEBHOOK = "webhook"

    project = models.ForeignKey(Project, models.CASCADE)
    channel = models.CharField(max_length=10, choices=Channel)
    event = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.get_channel_display()} for {self.project}"
