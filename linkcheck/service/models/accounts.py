"""What belongs to a user besides projects."""

import secrets

from django.contrib.auth.models import User
from django.core.validators import MinValueValidator
from django.db import models
from django.utils import timezone

from linkcheck.service.security import digest


class Limits(models.Model):
    """A user's usage limits. An empty field means no limit."""

    user = models.OneToOneField(User, models.CASCADE)
    pages_a_scan = models.PositiveIntegerField(null=True, blank=True, validators=[MinValueValidator(1)])
    scans_at_once = models.PositiveIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1)], help_text="Further scans wait their turn."
    )
    scans_a_day = models.PositiveIntegerField(
        null=True, blank=True, help_text="In any 24 hours. Resuming a scan counts as one."
    )

    class Meta:
        verbose_name = verbose_name_plural = "usage limits"

    def __str__(self) -> str:
        return f"Limits of {self.user}"

    @classmethod
    def of(cls, user: User) -> "Limits":
        return cls.objects.filter(user=user).first() or cls(user=user)


class Usage(models.Model):
    """A scan was started. It still counts when its project is deleted."""

    user = models.ForeignKey(User, models.CASCADE)
    at = models.DateTimeField(default=timezone.now)


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE)
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        """Creates a token and returns it. Only its digest is stored."""
        token = f"lc_{secrets.token_urlsafe(32)}"
        cls.objects.create(user=user, name=name, digest=digest(token))
        return token
