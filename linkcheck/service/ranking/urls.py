"""The ranking's routes."""

from django.urls import include, path

from linkcheck.service.models import Review
from linkcheck.service.ranking import views

_of_site = [
    path("", views.site, name="ranked_site"),
    path("progress/", views.progress, name="ranked_progress"),
    path("badge.svg", views.badge, name="badge"),
    path("measure/", views.measure, name="measure"),
    path("dispute/", views.ask_for_review, {"kind": Review.Kind.DISPUTE}, name="dispute"),
    path("remove/", views.ask_for_review, {"kind": Review.Kind.REMOVAL}, name="removal"),
]

urlpatterns = [
    path("ranking/", views.ranking, name="ranking"),
    path("ranking.json", views.download, {"form": "json"}, name="ranking_json"),
    path("ranking.csv", views.download, {"form": "csv"}, name="ranking_csv"),
    path("ranking/method/", views.show_method, name="method"),
    path("ranking/sites/<name>/", include(_of_site)),
    path("bot/", views.bot, name="bot"),
]
