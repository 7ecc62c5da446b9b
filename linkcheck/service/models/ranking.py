"""The public ranking. Nothing here refers to a project, so none can be published."""

from dataclasses import asdict

from django.db import models
from django.urls import reverse
from django.utils import timezone

from linkcheck.core import urls
from linkcheck.ranking.records import SiteRecord
from linkcheck.service.models.jobs import Job


class RankedSite(models.Model):
    name = models.CharField(max_length=300, unique=True)
    host = models.CharField(
        max_length=300, db_index=True, help_text="Without www. and port. A removal is of a host."
    )
    stored = models.JSONField(help_text="Its SiteRecord.")
    # The list is drawn from these, which follow from the record.
    measured_site = models.CharField(
        max_length=300, blank=True, db_index=True, help_text="Where its home page is."
    )
    score = models.FloatField(null=True)
    verified = models.PositiveIntegerField(default=0)
    method = models.PositiveIntegerField(null=True)
    is_listed = models.BooleanField(default=False)
    is_removed = models.BooleanField(default=False)

    class Meta:
        ordering = (models.F("score").desc(nulls_last=True), "-verified", "name")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("ranked_site", args=[self.name])

    @property
    def record(self) -> SiteRecord:
        return SiteRecord.of(self.stored)

    def keep(self, record: SiteRecord, was_reached: bool = False) -> None:
        result, self.stored = record.result, asdict(record)
        self.score, self.method = (result.score, result.method) if result else (None, None)
        self.measured_site = urls.site_of(result.home) if result else ""
        self.verified = result.healthy + result.broken if result else 0
        self.is_listed = bool(result or was_reached)  # a mistyped name is not listed
        self.save()


class Measurement(Job):
    ranked = models.ForeignKey(RankedSite, models.CASCADE)
    has_crawled = models.BooleanField(default=False, help_text="It got past the home page.")


class Review(models.Model):
    """A request from the public, for an admin to decide."""

    class Kind(models.TextChoices):
        DISPUTE = "dispute"
        REMOVAL = "removal"  # its proof of control has been checked

    class State(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        REJECTED = "rejected"

    ranked = models.ForeignKey(RankedSite, models.CASCADE, verbose_name="site")
    kind = models.CharField(max_length=10, choices=Kind)
    link = models.TextField(blank=True)
    message = models.TextField(blank=True)
    email = models.EmailField(blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.get_kind_display()} for {self.ranked}"
