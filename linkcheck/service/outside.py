"""Requests to URLs that users name, behind the same SSRF guard as the spider's requests.

Errors never quote the URL, since a webhook's URL is its password.
"""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import aiohttp
from yarl import URL

from linkcheck.core import urls
from linkcheck.core.chains import MANY_HOPS, REDIRECT_STATUSES
from linkcheck.core.errors import ScanError
from linkcheck.core.facts import Fault
from linkcheck.options import OPTIONS, IpRange
from linkcheck.transport import tls
from linkcheck.transport.aiohttp_internals import VettedResolver
from linkcheck.transport.guard import Guard
from linkcheck.transport.proxies import Proxies
from linkcheck.transport.request_state import DownloadError
from linkcheck.transport.resolver import GuardedResolver

PRIVATE = "This address is in a private network, which the operator has not allowed."
_LOOKUP_SECONDS, _SECONDS = 3, 10
_MOST_BYTES = 4096
T = TypeVar("T")


def is_private(url: str, allowed: list[IpRange]) -> bool:
    """Whether the URL resolves to a private network. Only for an early message, as DNS may change."""
    return asyncio.run(_fault_of(_resolver(allowed), url)) is Fault.PRIVATE_ADDRESS


def post(url: str, value: Any, allowed: list[IpRange]) -> None:
    """Posts JSON, following no redirect. Raises ScanError."""

    async def send() -> None:
        async with _exchange("POST", url, allowed, value) as reply:
            _require_success(reply.status)

    _in_time(send())


def read(url: str, allowed: list[IpRange]) -> bytes:
    """Reads the beginning of a file, following redirects within its site. Raises ScanError."""

    async def fetch(address: str, hops: int) -> bytes:
        async with _exchange("GET", address, allowed) as reply:
            if (
                reply.status in REDIRECT_STATUSES
                and hops < MANY_HOPS
                and (target := _target_of(reply, address))
            ):
                return await fetch(target, hops + 1)
            _require_success(reply.status)
            try:
                return await reply.content.readexactly(_MOST_BYTES)
            except asyncio.IncompleteReadError as short:
                return short.partial

    return _in_time(fetch(url, 0))


def _target_of(reply: aiohttp.ClientResponse, address: str) -> str | None:
    with suppress(ValueError):
        target = urls.resolve(urls.escape_bytes(reply.headers.get("Location", "")), address)
        if target and urls.site_of(target) == urls.site_of(address):
            return target
    return None


def _require_success(status: int) -> None:
    if not 200 <= status < 300:
        raise ScanError(f"It answered with status {status}.")


def _in_time(work: Coroutine[Any, Any, T]) -> T:
    try:
        return asyncio.run(asyncio.wait_for(work, _SECONDS))
    except (aiohttp.ClientError, OSError, LookupError, ValueError) as error:
        raise ScanError(f"The request failed ({type(error).__name__}).") from None


@asynccontextmanager
async def _exchange(
    method: str, url: str, allowed: list[IpRange], value: Any = None
) -> AsyncIterator[aiohttp.ClientResponse]:
    resolver, address = _resolver(allowed), urls.without_credentials(url)
    proxy = Proxies().for_origin(urls.parts_of(address))
    fault = await _fault_of(resolver, address)
    if fault is Fault.PRIVATE_ADDRESS or (fault and not proxy):
        raise ScanError(PRIVATE if fault is Fault.PRIVATE_ADDRESS else "Its host could not be looked up.")
    connector = aiohttp.TCPConnector(
        resolver=None if proxy else VettedResolver(resolver), ssl=tls.browser_like_context()
    )
    async with (
        aiohttp.ClientSession(
            connector=connector, headers={"User-Agent": OPTIONS["user_agent"].default}
        ) as session,
        session.request(
            method, URL(url, encoded=True), json=value, allow_redirects=False, proxy=proxy
        ) as reply,
    ):
        yield reply


def _resolver(allowed: list[IpRange]) -> GuardedResolver:
    return GuardedResolver(Guard(None, allowed), _LOOKUP_SECONDS)


async def _fault_of(resolver: GuardedResolver, url: str) -> Fault | None:
    try:
        await resolver.vet(urls.parts_of(url))
    except DownloadError as error:
        return error.fault
    return None
