"""Tells a CDN that keeps scripts waiting from a server that hangs."""

import socket
from contextlib import suppress

from scrapy import Request
from scrapy.crawler import Crawler

from linkcheck.core.facts import Fault
from linkcheck.middlewares.base import ExchangeMiddleware
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import RequestState
from linkcheck.transport.threads import in_thread

# A CDN answers 504 for a server that hangs, so its own silence is a choice.
_CDNS = {"Akamai": (".akamaiedge.net", ".akamai.net", ".edgekey.net", ".edgesuite.net")}


class StallingCdn(ExchangeMiddleware):
    """Marks a time-out as a wall if the host accepted the connection, has never answered, and is a CDN's."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._cdns: dict[str, str | None] = {}  # by host; None also for one that has answered

    async def process_exchange(self, request: Request, state: RequestState, exchange: Exchange) -> None:
        result, host = exchange.result, state.origin.host
        if exchange.status:
            self._cdns[host] = None
        elif result.fault is Fault.TIMEOUT:
            if host not in self._cdns:
                self._cdns[host] = await in_thread(lambda: _cdn_of(host))
            if cdn := self._cdns[host]:
                result.fault, result.detail = Fault.BOT_WALL, f"{cdn}, which let every request wait"


def _cdn_of(host: str) -> str | None:
    with suppress(OSError):
        canonical = socket.getaddrinfo(host, None, flags=socket.AI_CANONNAME)[0][3].lower().removesuffix(".")
        return next((name for name, endings in _CDNS.items() if canonical.endswith(endings)), None)
    return None
