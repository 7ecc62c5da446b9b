"""Scrapy's settings, and the parts of a scan in their order. What users choose is in options.py."""

import sys
from typing import Any

import linkcheck

BOT_NAME = "linkcheck"
USER_AGENT = linkcheck.USER_AGENT
SPIDER_MODULES = ["linkcheck.spiders"]
COMMANDS_MODULE = "linkcheck.commands"

# SiteSpider installs these in place of Scrapy's defaults. So DOWNLOADER_MIDDLEWARES and the like are free for
# users' own parts, and other spiders, `scrapy fetch` and `scrapy shell` get the stock ones.
SCAN_COMPONENTS: dict[str, Any] = {
    "SCHEDULER": "linkcheck.scheduler.scheduler.FrontierScheduler",
    # A request passes these from top to bottom, and its response or failure from bottom to top.
    "DOWNLOADER_MIDDLEWARES_BASE": {
        "linkcheck.middlewares.tracking.TrackRequests": -1_000_000,
        "linkcheck.middlewares.recent_results.RecentResults": 50,
        "linkcheck.robots.middleware.RobotsTxt": 100,
        "linkcheck.middlewares.groups.AfterLastTry": 300,
        "linkcheck.middlewares.budget.Budget": 500,
        "linkcheck.middlewares.groups.EachTry": 550,
        "linkcheck.middlewares.revalidate.Revalidate": 1000,
        "linkcheck.build_folder.middleware.ServeBuildFolder": 1100,
        "scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware": 1200,
    },
    # The members of those two groups, likewise.
    "AFTER_LAST_TRY_MIDDLEWARES": [
        "linkcheck.middlewares.redirects.Redirects",
        "linkcheck.subresources.hotlinking.Hotlinking",
        "linkcheck.bot_walls.stalling.StallingCdn",
        "linkcheck.middlewares.network_outage.NetworkOutage",
    ],
    "EACH_TRY_MIDDLEWARES": [
        "linkcheck.throttle.overload.RecheckAlone",
        "linkcheck.middlewares.retry.Retry",
        "linkcheck.middlewares.site_outage.SiteOutage",
        "linkcheck.throttle.overload.NoteOverload",
        "linkcheck.middlewares.head_first.HeadFirst",
        "linkcheck.throttle.implicit_limits.ImplicitRateLimits",
        "linkcheck.throttle.rate_limits.RateLimits",
        "linkcheck.throttle.slow_down.SlowDownOnRefusal",
        "linkcheck.signin.middleware.SignIn",
        "linkcheck.bot_walls.middleware.BotWalls",
    ],
    "DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS": True,
    # Scrapy's own handlers reject responses that browsers accept, and would let a link read a local file.
    "DOWNLOAD_HANDLERS_BASE": {
        "http": "linkcheck.transport.http.HttpHandler",  # for https too
        "data": "scrapy.core.downloader.handlers.datauri.DataURIDownloadHandler",
    },
    # The stock ones drop error responses and long addresses without a trace.
    "SPIDER_MIDDLEWARES_BASE": {},
    "ITEM_PIPELINES_BASE": {"linkcheck.pipelines.report_files.ReportFiles": -1_000_000},
    "ITEM_PROCESSOR": "linkcheck.pipelines.early_close.RowsAfterEarlyClose",
    "EXTENSIONS_BASE": {
        "linkcheck.extensions.checkpoints.Checkpoints": 0,
        "linkcheck.extensions.shutdown.Shutdown": 0,
        "linkcheck.extensions.feeds.CheckedFeedExporter": 0,
        "linkcheck.extensions.parsers.EarlyParser": 0,
        "linkcheck.rendering.extension.Browser": 0,
        "scrapy.extensions.closespider.CloseSpider": 0,
        "linkcheck.extensions.stats.FastCoreStats": 0,
        "scrapy.extensions.logcount.LogCount": 0,
        "scrapy.extensions.logstats.LogStats": 0,
        "scrapy.extensions.memdebug.MemoryDebugger": 0,
        "scrapy.extensions.memusage.MemoryUsage": 0,
        "scrapy.extensions.throttle.AutoThrottle": 0,
        "scrapy.extensions.event_loop_lag.EventLoopLagMonitor": 0,
    },
    "REQUEST_FINGERPRINTER_CLASS": "linkcheck.middlewares.http_cache.ReadingAwareFingerprinter",
    "RESPONSE_MAX_ACTIVE_SIZE": 0,  # the scheduler bounds the responses in hand
}

# A scan's defaults for settings that users may change.
SCAN_DEFAULTS: dict[str, Any] = {
    "DEFAULT_REQUEST_HEADERS": {
        "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,*/*;q=0.8",
        "Accept-Language": "en-US,en;q=0.9,*;q=0.5",
    },
    "HTTPCACHE_IGNORE_HTTP_CODES": [403, 408, 429, 430, *range(500, 600)],  # or a retry would get the same
    "STATS_CLASS": "linkcheck.extensions.stats.FastStatsCollector",
    "EVENT_LOOP_LAG_THRESHOLD": 0,  # a large report holds the loop up, and harms nothing by it
    "WARN_ON_GENERATOR_RETURN_VALUE": False,  # it reads and parses each callback's source
}

# Both would listen on a port, and run the code that they are sent.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

FEED_EXPORTERS = {
    "csv": "linkcheck.formats.feed_exporters.SafeCsvExporter",
    "xml": "linkcheck.formats.feed_exporters.SafeXmlExporter",
}
FEED_EXPORT_ENCODING = "utf-8"
FEED_MODE = "append"

LOG_LEVEL = "WARNING"
LOG_LEVELS = {"scrapy-playwright": "CRITICAL"}  # it logs addresses with any secrets in them
LOG_FORMATTER = "linkcheck.logs.QuietFormatter"
LOG_VERSIONS: list[str] = []
ASYNCIO_EVENT_LOOP = None if sys.platform == "win32" else "uvloop.Loop"
