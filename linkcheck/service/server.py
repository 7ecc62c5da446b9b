"""`linkcheck serve`: the web server, the scheduler and a local Scrapyd."""

import fcntl
import signal
import socket
import sys
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from linkcheck.core.errors import ScanError
from linkcheck.node.wire import MAX_BATCH_BYTES
from linkcheck.service.models import Node
from linkcheck.service.queue import scheduler
from linkcheck.service.queue.local_node import LocalNode

_THREADS = 8


def serve(listener: socket.socket, own_url: str, slots: int, proxy: str, first_account: str) -> None:
    """Serves until stopped. `first_account` is the command that creates one. Raises ScanError."""
    with (Path(settings.DATA) / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ScanError(f"Another linkcheck serve is using {settings.DATA}: stop it first.") from None
        call_command("migrate", verbosity=0)
        call_command("clearsessions")
        server = create_server(get_wsgi_application(), sockets=[listener], **_server_options(proxy))
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        local = LocalNode(own_url, slots) if slots else None
        try:
            if local:
                local.keep_running()
                scheduler.repeat(local.keep_running, scheduler.HEARTBEAT_SECONDS)
            else:
                Node.objects.filter(is_local=True).delete()
            scheduler.start()
            print(f"linkcheck is at {settings.PUBLIC_URL}/ and keeps its data in {settings.DATA}", flush=True)
            if not User.objects.exists():
                print(f"Create the first account with: {first_account}", flush=True)
            server.run()
        finally:
            if local:
                local.stop()


def _server_options(proxy: str) -> dict[str, Any]:
    options = {"threads": _THREADS, "max_request_body_size": MAX_BATCH_BYTES, "connection_limit": 500}
    if not settings.BEHIND_HTTPS:
        return options
    return options | {
        "trusted_proxy": proxy,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }
