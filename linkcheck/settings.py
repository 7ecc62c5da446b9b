"""Scrapy's settings: the parts of a scan, in order. What users choose is in options.py."""

import sys

BOT_NAME = "linkcheck"
SPIDER_MODULES = ["linkcheck.spiders"]
COMMANDS_MODULE = "linkcheck.commands"

# A request passes these from top to bottom, and its reply from bottom to top.
DOWNLOADER_MIDDLEWARES = {
    "linkcheck.robots.middleware.RobotsTxt": 100,
    "linkcheck.middlewares.variants.QueryVariants": 200,
    "linkcheck.middlewares.redirects.Redirects": 300,
    "linkcheck.middlewares.network_outage.NetworkOutage": 400,
    "linkcheck.middlewares.budget.Budget": 500,
    "linkcheck.throttle.overload.RecheckAlone": 550,
    "linkcheck.middlewares.retry.Retry": 600,
    "linkcheck.middlewares.site_outage.SiteOutage": 630,
    "linkcheck.throttle.overload.NoteOverload": 660,
    "linkcheck.middlewares.head_first.HeadFirst": 700,
    "linkcheck.throttle.implicit_limits.ImplicitRateLimits": 750,
    "linkcheck.throttle.rate_limits.RateLimits": 800,
    "linkcheck.throttle.slow_down.SlowDownOnRefusal": 850,
    "linkcheck.signin.middleware.SignIn": 875,
    "linkcheck.middlewares.bot_walls.BotWalls": 900,
    "linkcheck.middlewares.revalidate.Revalidate": 1000,
}
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True
DOWNLOADER = "linkcheck.transport.downloader.HostQueueDownloader"
DOWNLOAD_HANDLERS = {
    "http": "linkcheck.transport.http.HttpHandler",  # for https too
    "folder": "linkcheck.transport.folder.FolderHandler",
}

ITEM_PIPELINES = {
    "linkcheck.scheduler.recorder.Occurrences": 100,
    "linkcheck.pipelines.reports.Reports": 200,
}
EXTENSIONS = {"scrapy.extensions.feedexport.FeedExporter": 0}

# None of Scrapy's other stock parts: they misjudge links, read file: addresses or listen on ports.
DOWNLOADER_MIDDLEWARES_BASE: dict[str, int] = {}
DOWNLOAD_HANDLERS_BASE: dict[str, str] = {}
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
EXTENSIONS_BASE: dict[str, int] = {}
SCHEDULER_PRIORITY_QUEUE = "scrapy.pqueues.ScrapyPriorityQueue"  # the default needs the stock downloader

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
