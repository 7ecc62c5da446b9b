"""What a node is told when it claims a lease."""

import json
import math
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from linkcheck.options import OPTIONS, IpRange, parse_one
from linkcheck.ranking import method
from linkcheck.ranking.records import Attempt
from linkcheck.service.models import Job, Limits, Measurement, Scan
from linkcheck.service.security import unseal
from linkcheck.signin.credentials import with_secrets


def orders_for(job: Job) -> dict[str, Any]:
    """The job's options and secrets. Raises ScanError."""
    return _for_measurement(job.measurement) if hasattr(job, "measurement") else _for_scan(job.scan)


def _for_measurement(measurement: Measurement) -> dict[str, Any]:
    record = measurement.ranked.record
    options = (
        {"start": record.start, "profile": method.PROFILE} | _agent() | _guard(settings.RANKING_NETWORKS)
    )
    return {"options": options, "attempt": asdict(Attempt(method.reusable_sample(record, timezone.now())))}


def _for_scan(scan: Scan) -> dict[str, Any]:
    project = scan.project
    options = (
        _agent() | scan.options | {"resume": scan.has_facts, "keep": 2} | _guard(settings.ALLOWED_NETWORKS)
    )
    deadline = options.get("deadline") or OPTIONS["deadline"].default_in(options["profile"])
    options["deadline"] = min(parse_one("deadline", deadline) or math.inf, settings.MOST_HOURS * 3600)
    options["total_pages"] = Limits.of(project.owner).pages_a_scan
    if not settings.ALLOW_RENDER:
        options["render"] = False
    if parameters := unseal(project.sealed_parameters):
        options["start"] = with_secrets(options["start"], json.loads(parameters))
    if login := unseal(project.sealed_login):
        options["start"] = options["start"].replace("://", f"://{quote(login, safe=':')}@", 1)
    if header := unseal(project.sealed_header):
        options["header"] = header
    return {"options": options, "rules": project.rules}


def _guard(networks: list[IpRange]) -> dict[str, Any]:
    return {"allow_networks": list(map(str, networks)), "private_start": False}


def user_agent() -> str:
    return OPTIONS["user_agent"].default.replace(")", f"; +{settings.PUBLIC_URL}{reverse('bot')})")


def _agent() -> dict[str, Any]:
    """The `user_agent` option with the bot page's URL, only if the service has public pages."""
    return {"user_agent": user_agent()} if settings.RANKING else {}
