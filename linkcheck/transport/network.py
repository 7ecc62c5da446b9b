"""What the downloader and its handlers share during one scan."""

from typing import Any, cast

from scrapy.crawler import Crawler

from linkcheck.options import Options
from linkcheck.transport.guard import Guard
from linkcheck.transport.hosts import Hosts
from linkcheck.transport.patience import Patience
from linkcheck.transport.proxies import Proxies
from linkcheck.transport.resolver import GuardedResolver


class Network:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.hosts = Hosts(options.per_host, options.rate)
        self.patience = Patience(options.timeout)
        self.proxies = Proxies()
        self.resolver = GuardedResolver(Guard(options.start.url, options.allow_networks), options.timeout)
        self.requests_sent = 0
        self.requests_unsent = 0  # they reached the downloader, which had no need to ask

    @staticmethod
    def of(crawler: Crawler) -> "Network":
        return cast(Network, cast(Any, crawler.spider).scan.network)
