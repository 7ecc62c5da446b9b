"""Ranked sites, and the queue of disputes and removals."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from linkcheck.service.access import user_of
from linkcheck.service.admin.operations import ReadOnlyAdmin
from linkcheck.service.lifecycle import NotAllowedError
from linkcheck.service.models import RankedSite, Review
from linkcheck.service.ranking import measurements


def _measure_again(request: HttpRequest, sites: Iterable[RankedSite]) -> list[RankedSite]:
    """Queues a measurement of each site, and returns those that were queued."""
    queued = []
    for site in sites:
        try:
            queued.append(measurements.ask(user_of(request), site.record))
        except NotAllowedError as error:
            messages.warning(request, f"Not queued: {site}. {error}")
    messages.info(request, f"Measurements queued: {len(queued)}.")
    return queued


@admin.register(RankedSite)
class RankedSiteAdmin(ReadOnlyAdmin):
    list_display = fields = ("name", "score", "verified", "method", "is_listed", "is_removed")
    list_filter = ("method", "is_listed", "is_removed")
    search_fields = ("name",)
    actions = ("measure_again", "remove")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A removed site cannot be deleted, since its record is what keeps it out."""
        return not (obj and obj.is_removed) and super().has_delete_permission(request, obj)

    @admin.action(description="Measure these again", permissions=["delete"])
    def measure_again(self, request: HttpRequest, sites: QuerySet[RankedSite]) -> None:
        _measure_again(request, sites.filter(is_removed=False))

    @admin.action(description="Remove these permanently", permissions=["delete"])
    def remove(self, request: HttpRequest, sites: QuerySet[RankedSite]) -> None:
        for site in sites:
            measurements.remove(site)


@admin.register(Review)
class ReviewAdmin(ReadOnlyAdmin):
    list_display = ("ranked", "kind", "state", "link", "message", "email", "created_at")
    list_filter = ("state", "kind")
    actions = ("accept", "reject")

    @admin.action(description="Accept: remove the site, or measure it again", permissions=["delete"])
    def accept(self, request: HttpRequest, reviews: QuerySet[Review]) -> None:
        """Accepts open reviews. A dispute stays open if its site cannot be measured yet."""
        chosen = Review.objects.filter(
            pk__in=list(reviews.values_list("pk", flat=True)), state=Review.State.OPEN
        )
        for review in chosen.filter(kind=Review.Kind.REMOVAL):
            measurements.remove(review.ranked)
        disputed = {review.ranked for review in chosen.filter(kind=Review.Kind.DISPUTE)}
        queued = _measure_again(request, disputed) if disputed else []
        chosen.filter(Q(kind=Review.Kind.REMOVAL) | Q(ranked__in=queued)).update(state=Review.State.ACCEPTED)

    @admin.action(description="Reject", permissions=["delete"])
    def reject(self, request: HttpRequest, reviews: QuerySet[Review]) -> None:
        reviews.filter(state=Review.State.OPEN).update(state=Review.State.REJECTED)
