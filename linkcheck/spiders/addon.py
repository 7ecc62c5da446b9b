"""The add-on that opens a spider's scan. It runs after users' add-ons, when the settings are final."""

from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.settings import Settings

from linkcheck.core.errors import ScanError
from linkcheck.options import Options
from linkcheck.scan import Customisation, Scan
from linkcheck.scheduler.resume import restore_limits
from linkcheck.spiders import scrapy_settings


class OpenScan:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def update_settings(self, settings: Settings) -> None:
        """Raises ScanError."""
        spider: Any = self._crawler.spider
        options = spider.front.options or Options.parse(
            scrapy_settings.as_options(settings) | spider.arguments
        )
        scrapy_settings.require_supported(settings, options, under_scrapyd=spider.is_a_scrapyd_job)
        if getattr(spider, "allowed_domains", None) or spider.start_urls:
            raise ScanError(
                "A scan takes no allowed_domains or start_urls: use the options start, exclude and external."
            )
        scrapy_settings.apply_options(settings, options)
        if options.render:
            from linkcheck.rendering import launch

            launch.configure(settings, options.per_host)
        spider.scan = scan = Scan(options, spider.front, _customisation(self._crawler))
        # Requests that Scrapy has spaced out must not bunch up again while they wait for a connection.
        delay, jitter = settings.getfloat("DOWNLOAD_DELAY"), settings.getfloat("DOWNLOAD_DELAY_JITTER")
        if not settings.getdict("DOWNLOAD_SLOTS"):  # which may give some hosts less
            scan.network.hosts.least_interval = max(scan.network.hosts.least_interval, delay * (1 - jitter))
        if scan.store.resumed:
            restore_limits(scan)


def users_modules(crawler: Crawler) -> frozenset[str]:
    """The modules that hold a user's spider and components."""
    components = scrapy_settings.users_components(crawler.settings)
    return frozenset({*_subclass_modules(crawler), *(path.rpartition(".")[0] for path in components)})


def _subclass_modules(crawler: Crawler) -> list[str]:
    modules = (each.__module__ for each in crawler.spidercls.__mro__)
    return [name for name in modules if name.partition(".")[0] not in ("linkcheck", "scrapy", "builtins")]


def _customisation(crawler: Crawler) -> Customisation:
    settings = crawler.settings
    middlewares = scrapy_settings.users_components(settings, "DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES")
    sees_responses = _subclass_modules(crawler) or middlewares or settings.getbool("HTTPCACHE_ENABLED")
    return Customisation(users_modules(crawler), bool(sees_responses))
