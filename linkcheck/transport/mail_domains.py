"""Asks DNS whether an e-mail domain exists.

getaddrinfo cannot tell: on some systems it fails alike for no domain and for one that has only MX records.
"""

import asyncio
from collections.abc import Collection, Iterable

import aiodns
from aiodns.error import ARES_ENODATA, ARES_ENOTFOUND, DNSError
from pycares import AresError

from linkcheck.transport.resolver import GuardedResolver

_AT_ONCE = 16
_SECONDS_A_TRY = 2.0
_SECONDS_IN_ALL = 60.0
_ALWAYS_THERE = "com"


async def look_up(
    domains: Collection[str], controls: Iterable[str], system: GuardedResolver
) -> dict[str, bool]:
    """Whether each domain exists. Those without a clear answer are left out.

    `controls` are public names that are known to exist. A resolver that knows none of them, as on a closed
    network, is not asked about the domains.
    """
    try:
        resolver = aiodns.DNSResolver(timeout=_SECONDS_A_TRY, tries=2)
    except AresError:  # it has no configuration
        return {}
    found: dict[str, bool] = {}
    waiting = iter(domains)

    async def work() -> None:
        for domain in waiting:
            exists = await _exists(resolver, domain)
            # The system may know more, through a VPN or its hosts file.
            if exists or (exists is False and await system.denies(domain)):
                found[domain] = exists

    try:
        async with asyncio.timeout(_SECONDS_IN_ALL):
            if any(await asyncio.gather(*(_exists(resolver, name) for name in (_ALWAYS_THERE, *controls)))):
                await asyncio.gather(*(work() for _ in range(_AT_ONCE)))
    except TimeoutError:
        pass
    finally:
        await resolver.close()
    return found


async def _exists(resolver: aiodns.DNSResolver, name: str) -> bool | None:
    try:
        await resolver.query_dns(name, "MX")
    except DNSError as error:
        # Without MX records, mail goes to the domain's own address. Only NXDOMAIN is proof.
        return {ARES_ENODATA: True, ARES_ENOTFOUND: False}.get(error.args[0])
    return True
