"""The queue: jobs, the nodes that run them, and the leases between the two."""

import uuid
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone


class Node(models.Model):
    name = models.CharField(max_length=100, unique=True)
    url = models.CharField(
        "address", max_length=300, help_text="Of its Scrapyd, such as http://10.0.0.7:6800/"
    )
    username = models.CharField(max_length=100, blank=True, default="linkcheck")
    sealed_password = models.TextField(blank=True)
    callback = models.CharField(
        "way back",
        max_length=300,
        blank=True,
        help_text="The address at which it reaches this application, if not the public one.",
    )
    slots = models.PositiveSmallIntegerField(
        default=4, help_text="Jobs at once; no more than its own --slots."
    )
    is_enabled = models.BooleanField("takes new jobs", default=True)
    is_local = models.BooleanField(default=False, editable=False)
    seen_at = models.DateTimeField("last heartbeat", null=True, editable=False)
    trouble = models.TextField(blank=True, editable=False, help_text="Why the last heartbeat failed.")
    last_loss = models.TextField(blank=True, editable=False)
    rests_until = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.name

    @property
    def is_up(self) -> bool:
        lately = timezone.now() - timedelta(seconds=max(settings.LEASE_SECONDS, 30))
        return not self.trouble and self.seen_at is not None and self.seen_at > lately


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        CANCELLED = "cancelled"
        FAILED = "failed"

    ACTIVE = (State.QUEUED, State.RUNNING)

    owner = models.ForeignKey(User, models.SET_NULL, null=True)
    subject = models.CharField(max_length=300, help_text="What it is for. That has one active job at most.")
    site = models.CharField(max_length=300)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    queued_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    cancelled_at = models.DateTimeField(null=True)
    losses = models.PositiveSmallIntegerField(default=0, help_text="Leases that ran out.")
    progress = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["site"], condition=models.Q(state="running"), name="one_running_job_a_site"
            ),
            models.UniqueConstraint(
                fields=["subject"],
                condition=models.Q(state__in=["queued", "running"]),
                name="one_active_job_a_subject",
            ),
        )

    def __str__(self) -> str:
        return f"{self.site} ({self.pk})"

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    def end(self, state: str, error: str = "") -> None:
        self.state, self.error, self.ended_at = state, error, timezone.now()
        self.save()


class Lease(models.Model):
    """One node's right to run a job. It is changed only under the lock of its job."""

    # The id is the ticket with which a job claims the lease, once. It is also the job's id in Scrapyd.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    job = models.ForeignKey(Job, models.CASCADE)
    node = models.ForeignKey(Node, models.SET_NULL, null=True)
    token_digest = models.CharField(max_length=64, blank=True)
    granted_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    has_ended = models.BooleanField(default=False, db_index=True)
    batches = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["job"], condition=models.Q(has_ended=False), name="one_lease_a_job"
            ),
        )

    def __str__(self) -> str:
        return self.id.hex


class ArchiveLimit(models.Model):
    """When a scan may next ask the Wayback Machine. It has one row."""

    next_turn_at = models.DateTimeField(default=timezone.now)
    rests_until = models.DateTimeField(default=timezone.now)
