"""The Scrapyd that `linkcheck serve` runs beside the application."""

import os
import signal
import socket
import subprocess
import threading
import time
from contextlib import suppress

from django.conf import settings
from django.utils import timezone

from linkcheck.core.errors import ScanError
from linkcheck.node import daemon
from linkcheck.service.models import Lease, Node
from linkcheck.service.queue import leases, scrapyd
from linkcheck.service.queue.scrapyd import NodeError
from linkcheck.service.security import seal

_START_SECONDS = 60


class LocalNode:
    """The local Scrapyd. It and its scans outlive a killed application, and the next one takes over."""

    def __init__(self, callback: str, slots: int) -> None:
        self._folder = settings.DATA / "node"
        self._pid_file = self._folder / daemon.PID_FILE
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._has_stopped = False
        self._node = Node.objects.filter(is_local=True).first() or Node(name="this machine", is_local=True)
        self._node.callback, self._node.slots = callback, slots
        self._node.sealed_password = seal(daemon.password_of(self._folder))
        self._is_running = bool(self._node.url) and self._answers()
        self._node.save()

    def keep_running(self) -> None:
        """Starts Scrapyd unless it is running. Raises ScanError."""
        with self._lock:
            if not (self._has_stopped or self._is_alive()):
                self._kill()  # its jobs may have outlived it
                self._start()

    def stop(self) -> None:
        """Stops Scrapyd. Its jobs are requeued, and resume from the facts that they have sent."""
        with self._lock:
            self._has_stopped = True
            self._kill()
            Node.objects.filter(is_local=True).update(trouble="It was stopped with the application.")

    def _is_alive(self) -> bool:
        if self._process:
            return self._process.poll() is None
        return self._is_running and any(self._answers() for _ in range(3))

    def _answers(self) -> bool:
        with suppress(NodeError):
            scrapyd.ping(self._node)
            return True
        return False

    def _kill(self) -> None:
        # After a reboot the file may name another process, so it counts only if that Scrapyd has answered.
        if self._is_running:
            with suppress(OSError, ValueError):
                os.killpg(int(self._pid_file.read_text()), signal.SIGKILL)
        if self._process:
            self._process.wait()
        self._is_running = False
        for lease_id in Lease.objects.filter(node=self._node, has_ended=False).values_list("pk", flat=True):
            with leases.locked(lease_id) as lease:
                if not lease.has_ended:
                    leases.release(lease)

    def _start(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        environment = daemon.prepare(self._folder, "127.0.0.1", port, self._node.slots)
        with (self._folder / "start.log").open("w") as log:
            self._process = subprocess.Popen(
                daemon.COMMAND,
                cwd=self._folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._pid_file.write_text(str(self._process.pid))
        self._is_running, self._node.url = True, f"http://127.0.0.1:{port}/"
        Node.objects.filter(is_local=True).update(url=self._node.url)
        deadline = time.monotonic() + _START_SECONDS
        while not self._answers():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise ScanError(f"The local Scrapyd did not start: see the logs in {self._folder}.")
            time.sleep(0.1)
        Node.objects.filter(is_local=True).update(trouble="", seen_at=timezone.now())
