"""The scheduler: background threads that poll the database, and keep no state of their own."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import monotonic

from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone

from linkcheck.service import notices, schedules
from linkcheck.service.models import Lease, Node
from linkcheck.service.queue import leases, scrapyd
from linkcheck.service.queue.scrapyd import NodeError

HEARTBEAT_SECONDS = 5
logger = logging.getLogger("linkcheck")
_has_work = threading.Event()


def wake() -> None:
    """Wakes the scheduler, because a job was queued or a slot is free."""
    _has_work.set()


def start() -> None:
    repeat(Launcher().run, 1, _has_work)
    repeat(take_heartbeats, HEARTBEAT_SECONDS)
    repeat(notices.send_due, 1)


def repeat(work: Callable[[], None], seconds: float, sooner: threading.Event | None = None) -> None:
    event = sooner or threading.Event()

    def loop() -> None:
        while True:
            try:
                work()
            except Exception:
                logger.exception("The scheduler will try again.")
                close_old_connections()
            event.wait(seconds)
            event.clear()

    threading.Thread(target=loop, daemon=True).start()


class Launcher:
    def __init__(self) -> None:
        self._last_ran: float | None = None
        self._killing = ThreadPoolExecutor(4)  # a call to a dead node blocks until it times out

    def run(self) -> None:
        was_down = self._last_ran is None or monotonic() - self._last_ran > max(settings.LEASE_SECONDS / 2, 2)
        if was_down:  # or its database was
            leases.renew_all()
        for lease in leases.take_back_overdue():
            if lease.node:
                self._killing.submit(_kill, lease.node, lease)
        self._last_ran = monotonic()
        schedules.queue_due_scans()
        for lease in leases.grant():
            _launch(lease)


def _launch(lease: Lease) -> None:
    node = lease.node
    assert node
    try:
        scrapyd.launch(node, lease)
    except NodeError as error:
        node.trouble = str(error)
        node.save(update_fields=["trouble"])
        with leases.locked(lease.id) as current:
            if not (current.has_ended or current.token_digest):  # it may have started all the same
                leases.release(current)


def _kill(node: Node, lease: Lease) -> None:
    """Kills a job, so that a hung one frees its slot. An unreachable one can write nothing anyway."""
    with suppress(NodeError):
        scrapyd.kill(node, lease)


def take_heartbeats() -> None:
    nodes = list(Node.objects.all())
    with ThreadPoolExecutor(32) as pool:
        for node, trouble in zip(nodes, pool.map(_trouble_of, nodes), strict=True):
            seen_at = node.seen_at if trouble else timezone.now()
            Node.objects.filter(pk=node.pk, url=node.url).update(trouble=trouble, seen_at=seen_at)


def _trouble_of(node: Node) -> str:
    try:
        scrapyd.ping(node)
    except NodeError as error:
        return str(error) or "It did not answer."
    return ""
