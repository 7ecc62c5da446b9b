"""The Django application."""

from django.apps import AppConfig


class ServiceConfig(AppConfig):
    name = "linkcheck.service"
    verbose_name = "linkcheck"
