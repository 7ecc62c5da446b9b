"""The routes that a running job calls, authenticated only by its lease's token."""

from base64 import b64encode
from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseGone
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.csrf import csrf_exempt

from linkcheck import __version__
from linkcheck.core.errors import ScanError
from linkcheck.node import wire
from linkcheck.service.models import Job, Lease, Node, StoreBatch
from linkcheck.service.queue import archive_turns, intake, leases, scheduler
from linkcheck.service.queue.orders import orders_for
from linkcheck.service.ranking import measurements
from linkcheck.service.security import digest

_BYTES_AN_ANSWER = 4 * 2**20
_GONE = "This lease has ended, or is another job's."


def _route(view: Callable[..., bytes | None]) -> Callable[..., HttpResponseBase]:
    """Authenticates a route. `view` gets the locked lease and the body, and returns None for a 410."""

    @login_not_required
    @csrf_exempt
    @wraps(view)
    def with_lease(request: HttpRequest, lease_id: UUID, **arguments: Any) -> HttpResponseBase:
        token = digest(request.headers.get("Authorization", ""))
        try:
            with leases.locked(lease_id) as lease:
                if not lease.token_digest and view.__name__ == "claim" and request.method == "POST":
                    lease.token_digest = token
                if not constant_time_compare(lease.token_digest, token):
                    return HttpResponseGone(_GONE)
                answer = view(lease, request.read(wire.MAX_BATCH_BYTES), **arguments)
                if answer is not None and not lease.has_ended:
                    lease.expires_at = leases.new_expiry()
                    lease.save()
        except ObjectDoesNotExist:  # its project was deleted
            return HttpResponseGone(_GONE)
        if lease.has_ended:
            scheduler.wake()
        return HttpResponseGone(_GONE) if answer is None else HttpResponse(answer, "application/octet-stream")

    return with_lease


@_route
def claim(lease: Lease, body: bytes) -> bytes | None:
    if lease.has_ended:
        return None
    if (version := wire.unpack(body)["version"]) != __version__:
        Node.objects.filter(pk=lease.node_id or 0).update(
            last_loss=f"{timezone.now():%Y-%m-%d %H:%M} UTC: it runs linkcheck {version}, not {__version__}.",
            rests_until=leases.new_expiry(),
        )
        leases.release(lease)
        return None
    try:
        return wire.pack(orders_for(lease.job))
    except ScanError as error:
        leases.fail(lease, str(error))
        return None


@_route
def store(lease: Lease, _: bytes, after: int) -> bytes | None:
    """The next few megabytes of batches, each with its id."""
    if lease.has_ended:
        return None
    later = StoreBatch.objects.filter(project=lease.job.scan.project, staged_by=None, pk__gt=after).order_by(
        "pk"
    )
    batches, size = [], 0
    for number, packed in later.values_list("pk", "packed")[:1000].iterator(10):
        batches.append((number, b64encode(packed).decode()))
        if (size := size + len(packed)) > _BYTES_AN_ANSWER:
            break
    return wire.pack(batches)


@_route
def site(lease: Lease, body: bytes) -> bytes | None:
    """Asks whether a measurement may continue on the other site that its home page redirects to."""
    return None if lease.has_ended else wire.pack(measurements.move(lease.job.measurement, wire.unpack(body)))


@_route
def archive(lease: Lease, body: bytes) -> bytes | None:
    """Asks for a turn at the Wayback Machine, or reports that it has refused a request."""
    if lease.has_ended:
        return None
    if wire.unpack(body)["was_refused"]:
        archive_turns.rest()
    return wire.pack(archive_turns.take())


@_route
def progress(lease: Lease, body: bytes) -> bytes | None:
    if lease.has_ended:
        return None
    Job.objects.filter(pk=lease.job_id).update(progress=wire.unpack(body))
    return wire.pack({"cancel": lease.job.cancelled_at is not None})


@_route
def batch(lease: Lease, body: bytes, number: int, kind: str) -> bytes | None:
    """Stores a batch. A repeated one is only acknowledged, as the first response may have been lost."""
    if number > lease.batches:
        if lease.has_ended or number != lease.batches + 1 or kind not in list(wire.Kind):
            return None
        lease.batches = number
        intake.take(lease, wire.Kind(kind), body)
    return wire.pack({"has_ended": lease.has_ended})
