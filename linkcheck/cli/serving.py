"""`linkcheck serve`, `linkcheck node` and `linkcheck manage`"""

import os
import shlex
import socket
import sys
from importlib.util import find_spec
from pathlib import Path

from linkcheck.core import urls
from linkcheck.core.errors import ScanError
from linkcheck.node import daemon

_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve(host: str, port: int, data: Path, slots: int | None, proxy: str) -> None:
    _require("django", "waitress", "scrapyd")
    from django.db import DatabaseError

    from linkcheck.service import launch

    listener = _listen(host, port)
    own_url = _url_of(_LOOPBACK_FOR.get(host, host), listener.getsockname()[1])
    if not os.environ.get("LINKCHECK_URL"):
        os.environ["LINKCHECK_URL"] = own_url
        if not urls.is_this_machine(host) or host in _LOOPBACK_FOR:
            os.environ.setdefault("LINKCHECK_OTHER_HOSTS", "*")
            print(
                "This is plain http, open to the network: see LINKCHECK_URL in docs/service.md.",
                file=sys.stderr,
            )
    own_host = own_url.removeprefix("http://").rpartition(":")[0]
    os.environ["LINKCHECK_OTHER_HOSTS"] = f"{os.environ.get('LINKCHECK_OTHER_HOSTS', '')} {own_host}"
    launch.set_up(data, create=True)
    from linkcheck.service import server

    first_account = shlex.join(["linkcheck", "manage", "--data", str(data), "createsuperuser"])
    try:
        server.serve(
            listener, own_url, daemon.default_slots() if slots is None else slots, proxy, first_account
        )
    except DatabaseError as error:
        cause = str(error).strip().partition("\n")[0]
        raise ScanError(f"Cannot use the database ({cause}): check DATABASE_URL, or {data}.") from None


def node(host: str, port: int, data: Path, slots: int | None) -> None:
    _require("scrapyd")
    _listen(host, port).close()
    slots = slots or daemon.default_slots()
    try:
        environment = daemon.prepare(data, host, port, slots)
    except OSError as error:
        raise ScanError(
            f"Cannot write to {data} ({error.strerror}): choose another folder with --data."
        ) from None
    address = _url_of(socket.gethostname() if host in _LOOPBACK_FOR else host, port)
    print(f"Add this node in the application's admin: address {address}/, {slots} slots,")
    print(f"user name {daemon.USERNAME}, and the password in {data / 'password'}", flush=True)
    os.chdir(data)
    os.execve(sys.executable, daemon.COMMAND, environment)


def manage(data: Path, words: list[str]) -> None:
    _require("django")
    from django.core.management import execute_from_command_line

    from linkcheck.service import launch

    launch.set_up(data, create=False)
    execute_from_command_line(["linkcheck manage", *words])


def _require(*modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise ScanError("The service needs more packages: in the clone, run pip install '.[service]'.")


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise ScanError(
            f"Cannot listen on {host}, port {port} ({cause}): choose another --host or --port."
        ) from None


def _url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
