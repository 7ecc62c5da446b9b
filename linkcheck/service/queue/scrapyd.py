"""Scrapyd's API."""

import json
from base64 import b64encode
from http.client import HTTPException
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from django.conf import settings
from django.urls import reverse

from linkcheck.core.errors import ScanError
from linkcheck.node.wire import PROJECT
from linkcheck.service.models import Lease, Node
from linkcheck.service.security import unseal

_TIMEOUT_SECONDS = 10


class NodeError(Exception):
    """A call to Scrapyd failed. The message is for the admin."""


def ping(node: Node) -> None:
    """Checks that the node is up, accepts the password, and has the project. Raises NodeError."""
    if "site" not in _call(node, f"listspiders.json?project={PROJECT}").get("spiders", ()):
        raise NodeError(f"The project {PROJECT} is not deployed there.")


def launch(node: Node, lease: Lease) -> None:
    """Schedules the lease's job on the node. Raises NodeError."""
    path = reverse("lease_claim", args=[lease.id]).removesuffix("claim")
    address = (node.callback.rstrip("/") or settings.PUBLIC_URL) + path
    _call(node, "schedule.json", project=PROJECT, spider="site", jobid=lease.id.hex, lease=address)


def kill(node: Node, lease: Lease) -> None:
    """Kills the lease's job on the node. Raises NodeError."""
    _call(node, "cancel.json", project=PROJECT, job=lease.id.hex, signal="KILL")


def _call(node: Node, path: str, **form: str) -> dict[str, Any]:
    try:
        login = b64encode(f"{node.username}:{unseal(node.sealed_password)}".encode()).decode()
        request = Request(f"{node.url.rstrip('/')}/{path}", urlencode(form).encode() or None)
        request.add_unredirected_header("Authorization", f"Basic {login}")
        with build_opener(ProxyHandler({})).open(request, timeout=_TIMEOUT_SECONDS) as reply:
            answer = json.load(reply)
    except (OSError, HTTPException, ScanError) as error:
        raise NodeError(str(getattr(error, "reason", error))) from None
    except ValueError:
        answer = None
    if not isinstance(answer, dict):
        raise NodeError("What answers there is not Scrapyd.")
    if answer.get("status") != "ok":
        raise NodeError(str(answer.get("message"))[-500:])
    return answer
