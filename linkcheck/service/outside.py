"""Addresses that users name, held to the same guard as the spider's requests."""

import asyncio
from typing import Any

import aiohttp
from django.conf import settings
from yarl import URL

from linkcheck.core import urls
from linkcheck.core.errors import ScanError
from linkcheck.core.facts import Fault
from linkcheck.transport import tls
from linkcheck.transport.connections import VettedResolver
from linkcheck.transport.guard import Guard
from linkcheck.transport.messages import ExchangeError
from linkcheck.transport.proxies import Proxies
from linkcheck.transport.resolver import GuardedResolver

PRIVATE = "This address is in a private network, which the operator has not allowed."
_LOOKUP_SECONDS, _POST_SECONDS = 3, 10


def is_private(url: str) -> bool:
    """Only for an early message, as a name may lead elsewhere tomorrow."""
    return asyncio.run(_fault_of(_resolver(), url)) is Fault.PRIVATE_ADDRESS


def post(url: str, value: Any) -> None:
    """As JSON. Raises ScanError, which never quotes the address: a webhook's is its password."""
    asyncio.run(_post(url, value))


async def _post(url: str, value: Any) -> None:
    resolver, address = _resolver(), urls.without_credentials(url)
    proxy = Proxies().for_origin(urls.parts_of(address))
    fault = await _fault_of(resolver, address)
    if fault is Fault.PRIVATE_ADDRESS or (fault and not proxy):
        raise ScanError(PRIVATE if fault is Fault.PRIVATE_ADDRESS else "Its host could not be looked up.")
    connector = aiohttp.TCPConnector(
        resolver=None if proxy else VettedResolver(resolver), ssl=tls.browser_like_context()
    )
    try:
        async with (
            aiohttp.ClientSession(
                connector=connector, timeout=aiohttp.ClientTimeout(_POST_SECONDS)
            ) as session,
            session.post(URL(url, encoded=True), json=value, allow_redirects=False, proxy=proxy) as reply,
        ):
            status = reply.status
    except (aiohttp.ClientError, OSError, LookupError) as error:
        raise ScanError(f"The request failed ({type(error).__name__}).") from None
    if not 200 <= status < 300:
        raise ScanError(f"It answered with status {status}.")


def _resolver() -> GuardedResolver:
    return GuardedResolver(Guard(None, settings.ALLOWED_NETWORKS), _LOOKUP_SECONDS)


async def _fault_of(resolver: GuardedResolver, url: str) -> Fault | None:
    try:
        await resolver.vet(urls.parts_of(url))
    except ExchangeError as error:
        return error.fault
    return None
