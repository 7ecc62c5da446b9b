"""What the downloader and its handlers share during one scan."""

import asyncio
from contextlib import suppress
from typing import Any, cast

from scrapy.crawler import Crawler

from linkcheck.build_folder.files import BuildFolder
from linkcheck.core.urls import Parts
from linkcheck.options import Options
from linkcheck.signin.credentials import Credentials
from linkcheck.throttle.hosts import Hosts
from linkcheck.transport.descriptors import affordable_connections
from linkcheck.transport.guard import Guard
from linkcheck.transport.proxies import Proxies
from linkcheck.transport.request_state import DownloadError
from linkcheck.transport.resolver import GuardedResolver
from linkcheck.transport.timeouts import Timeouts


class Network:
    def __init__(self, options: Options, has_users_middlewares: bool) -> None:
        self.options = options
        self.has_users_middlewares = has_users_middlewares  # which may make or change responses
        self.allowance = affordable_connections(options.concurrency)
        self.hosts = Hosts(options.per_host, options.rate)
        self.timeouts = Timeouts()
        start = options.start
        self.credentials = Credentials(start.url, start.login, options.header, start.secrets)
        self.folder = BuildFolder(start.folder, start.url) if start.folder else None
        self.staging = options.staging
        self.proxies = Proxies()
        guard = Guard(start.url if options.private_start else None, options.allow_networks)
        self.resolver = GuardedResolver(guard, options.timeout)
        self.requests_sent = 0

    @staticmethod
    def of(crawler: Crawler) -> "Network":
        return cast(Network, cast(Any, crawler.spider).scan.network)

    async def accepts_connections(self, origin: Parts) -> bool:
        """Whether the origin, or the proxy to it, can be looked up and connected to. Sends no request."""
        proxy = self.proxies.for_origin(origin)
        self.resolver.forget(origin)
        try:
            hosts = [proxy.host] if proxy else await self.resolver.vet(origin)
        except DownloadError:
            return False
        for host in hosts:
            with suppress(OSError):
                async with asyncio.timeout(self.options.timeout):
                    _, connection = await asyncio.open_connection(host, proxy.port if proxy else origin.port)
                connection.close()
                return True
        return False
