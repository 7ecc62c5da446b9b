"""DNS through the system's resolver, with the guard applied to every result."""

import asyncio
import socket
from time import monotonic

from linkcheck.core import urls
from linkcheck.core.facts import Fault
from linkcheck.transport.guard import Guard, is_public
from linkcheck.transport.request_state import DownloadError
from linkcheck.transport.threads import in_thread

_KEEP_SECONDS = 300
_NO_SUCH_NAME = {socket.EAI_NONAME, getattr(socket, "EAI_NODATA", socket.EAI_NONAME)}


class GuardedResolver:
    """Connections go only to addresses that `vet` has passed, so a second look-up cannot swap them."""

    def __init__(self, guard: Guard, timeout: float) -> None:
        self._guard = guard
        self._timeout = timeout
        self._lookups: dict[str, asyncio.Future[list[str] | Fault]] = {}
        self._vetted: dict[tuple[str, int], list[str]] = {}
        self._good_until: dict[str, float] = {}

    async def vet(self, origin: urls.Parts) -> list[str]:
        """The addresses to connect to. Raises DownloadError if there are none."""
        key = (origin.host, origin.port)
        if self._good_until.get(origin.origin, 0) < monotonic():
            ips = await self._look_up(origin.host)
            permitted = self._guard.permitted(origin, ips)
            if not permitted:
                raise DownloadError(Fault.PRIVATE_ADDRESS, ips[0])
            self._vetted[key] = permitted
            self._good_until[origin.origin] = monotonic() + _KEEP_SECONDS
        return self._vetted[key]

    async def is_on_an_intranet(self, host: str) -> bool:
        """Whether the name leads to a private network. Loopback does not count: it may be a local mirror."""
        try:
            ips = await self._look_up(host)
        except DownloadError:
            return False
        return not all(is_public(ip) or urls.is_this_machine(ip) for ip in ips)

    async def denies(self, host: str) -> bool:
        """Whether the system says that the name has no address."""
        try:
            await self._look_up(host)
        except DownloadError as error:
            return error.fault is Fault.NO_SUCH_DOMAIN
        return False

    def forget(self, origin: urls.Parts) -> None:
        self._good_until.pop(origin.origin, None)

    async def _look_up(self, host: str) -> list[str]:
        if urls.as_ip(host):
            return [host]
        if not urls.fits_dns(host):
            raise DownloadError(Fault.NO_SUCH_DOMAIN)
        lookup = self._lookups.get(host)
        if lookup is None:
            lookup = self._lookups[host] = in_thread(lambda: _ask_system(host))
            lookup.add_done_callback(lambda _: self._lookups.pop(host))
        await asyncio.wait([lookup], timeout=self._timeout)
        result = lookup.result() if lookup.done() else Fault.RESOLVER_FAILED
        if isinstance(result, Fault):
            raise DownloadError(result)
        return result

    def vetted(self, host: str, port: int) -> list[str]:
        return self._vetted[host, port]


def _ask_system(host: str) -> list[str] | Fault:
    if urls.is_localhost(host):  # browsers answer for these names themselves
        return ["127.0.0.1", "::1"]
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError as error:
        missing = isinstance(error, socket.gaierror) and error.errno in _NO_SUCH_NAME
        return Fault.NO_SUCH_DOMAIN if missing else Fault.RESOLVER_FAILED
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))
