"""What a node is told when it claims a lease."""

from typing import Any
from urllib.parse import quote

from django.conf import settings

from linkcheck.service.models import Job, StoreBatch
from linkcheck.service.security import unseal


def orders_for(job: Job) -> dict[str, Any]:
    """Raises ScanError."""
    scan, project = job.scan, job.scan.project
    options = scan.options | {"resume": scan.has_facts, "keep": 2} | _operators_options()
    if login := unseal(project.sealed_login):
        options["start"] = options["start"].replace("://", f"://{quote(login, safe=':')}@", 1)
    if header := unseal(project.sealed_header):
        options["header"] = header
    store = StoreBatch.objects.filter(project=project, staged_by=None).order_by("pk")
    return {"options": options, "rules": project.rules, "store": list(store.values_list("pk", flat=True))}


def _operators_options() -> dict[str, Any]:
    networks = {"allow_networks": list(map(str, settings.ALLOWED_NETWORKS)), "private_start": False}
    return networks if settings.ALLOW_RENDER else networks | {"render": False}
