"""No setting of Scrapy's is silently ignored."""

import re
from fnmatch import fnmatch

import pytest
from scrapy.settings import Settings, default_settings

from linkcheck.core.errors import ScanError
from linkcheck.options import Options
from linkcheck.spiders import scrapy_settings
from tests.support.scanner import ROOT

NAMES = [name for name in vars(default_settings) if name.isupper()]
# In full, so that a setting that a new Scrapy brings has to be thought about.
WORK = """
    ADDONS ASYNCIO_EVENT_LOOP AUTOTHROTTLE_DEBUG AUTOTHROTTLE_ENABLED AUTOTHROTTLE_MAX_DELAY
    AUTOTHROTTLE_START_DELAY AUTOTHROTTLE_TARGET_CONCURRENCY CLOSESPIDER_PAGECOUNT CLOSESPIDER_TIMEOUT
    CONCURRENT_ITEMS DEFAULT_DROPITEM_LOG_LEVEL DEFAULT_REQUEST_HEADERS DOWNLOAD_DELAY DOWNLOAD_DELAY_JITTER
    DOWNLOAD_SLOTS DOWNLOADER_MIDDLEWARES DUPEFILTER_CLASS DUPEFILTER_DEBUG EVENT_LOOP_LAG_THRESHOLD EXTENSIONS
    HTTPCACHE_ALWAYS_STORE HTTPCACHE_DBM_MODULE HTTPCACHE_DIR HTTPCACHE_ENABLED
    HTTPCACHE_EXPIRATION_SECS HTTPCACHE_GZIP HTTPCACHE_IGNORE_HTTP_CODES HTTPCACHE_IGNORE_MISSING
    HTTPCACHE_IGNORE_RESPONSE_CACHE_CONTROLS HTTPCACHE_IGNORE_SCHEMES HTTPCACHE_POLICY HTTPCACHE_SCOPE
    HTTPCACHE_STORAGE ITEM_PIPELINES MEMDEBUG_ENABLED MEMUSAGE_CHECK_INTERVAL_SECONDS MEMUSAGE_ENABLED
    MEMUSAGE_LIMIT_MB MEMUSAGE_NOTIFY_MAIL MEMUSAGE_WARNING_MB RANDOMIZE_DOWNLOAD_DELAY REACTOR_THREADPOOL_MAXSIZE
    SPIDER_MIDDLEWARES STATS_CLASS STATS_DUMP WARN_ON_GENERATOR_RETURN_VALUE
"""
# Feeds, logs, other commands, and components that only a user would add.
DO_NOT_CONCERN_THE_CRAWL = """
    AWS_* BOT_NAME COMMANDS_MODULE CRAWLSPIDER_FOLLOW_LINKS DEFAULT_ITEM_CLASS EDITOR FEEDS FEED_* FILES_STORE*
    GCS_PROJECT_ID IMAGES_STORE* LOG_* LOGSTATS_INTERVAL MAIL_* MEDIA_* NEWSPIDER_MODULE PERIODIC_LOG_*
    SPIDER_CONTRACTS* SPIDER_LOADER_* SPIDER_MODULES STATSMAILER_RCPTS TEMPLATES_DIR UPLOAD_TIMEOUT
"""


def installed(values):
    settings = Settings()
    settings.setdict(values, "project")
    scrapy_settings.install(settings)
    return settings


def refusal(values, **options):
    options = Options.parse({"start": "http://site.test/"} | options)
    try:
        scrapy_settings.require_supported(installed(values), options, under_scrapyd=False)
    except ScanError as error:
        return str(error)
    return ""


def is_refused(name):
    changed = {"parts.Mine": {}} if isinstance(vars(default_settings)[name], dict) else "12345"
    return refusal({name: changed}).startswith(f"The setting {name} cannot be used: ")


def test_each_setting_is_refused_or_known_to_be_harmless():
    patterns = [*WORK.split(), *DO_NOT_CONCERN_THE_CRAWL.split(), *scrapy_settings.AS_OPTIONS]
    harmless = {name for name in NAMES if any(fnmatch(name, pattern) for pattern in patterns)}
    assert {name for name in NAMES if not is_refused(name)} == harmless


def test_the_manuals_table_says_which_are_refused():
    rows = re.findall(
        r"^\| (`.*?) \| (.*) \|$", (ROOT / "docs/extending.md").read_text("utf-8"), re.MULTILINE
    )
    assert rows
    for patterns, effect in rows:
        for pattern in re.findall(r"`(.*?)`", patterns):
            verdicts = {is_refused(name) for name in NAMES if fnmatch(name, pattern)}
            assert verdicts == {effect.startswith("Refused")}, pattern


def test_to_ask_for_what_a_scan_does_anyway_is_no_error():
    assert refusal({"COOKIES_ENABLED": "0", "TELNETCONSOLE_ENABLED": False, "RETRY_TIMES": "2"}) == ""


@pytest.mark.parametrize(
    ("kind", "path", "order"),
    [
        ("EXTENSIONS", "scrapy.extensions.telnet.TelnetConsole", 0),
        ("DOWNLOADER_MIDDLEWARES", "scrapy.downloadermiddlewares.cookies.CookiesMiddleware", 700),
        ("DOWNLOADER_MIDDLEWARES", "linkcheck.signin.middleware.SignIn", None),
        ("SPIDER_MIDDLEWARES", "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware", 50),
        ("ITEM_PIPELINES", "linkcheck.pipelines.report_files.ReportFiles", 1),
    ],
)
def test_a_conflicting_component_is_refused_by_name(kind, path, order):
    assert f"{kind}[{path!r}] cannot be used" in refusal({kind: {path: order}})


def test_settings_that_would_spread_credentials_are_refused():
    assert "DEFAULT_REQUEST_HEADERS" in refusal({"DEFAULT_REQUEST_HEADERS": {"cookie": "a=1"}})
    assert "HTTPCACHE_ENABLED" in refusal({"HTTPCACHE_ENABLED": True}, header="Cookie: a=1")
    assert "HTTPCACHE_ENABLED" in refusal({"HTTPCACHE_ENABLED": True}, start="http://ann:pw@site.test/")


def test_settings_become_options():
    values = {"CONCURRENT_REQUESTS": 7, "DOWNLOAD_TIMEOUT": 2.5, "DEPTH_LIMIT": 0}
    options = Options.parse({"start": "http://site.test/"} | scrapy_settings.as_options(installed(values)))
    assert (options.concurrency, options.timeout, options.max_depth) == (7, 2.5, None)
    with pytest.raises(ScanError, match="The setting DOWNLOAD_TIMEOUT stands for the option timeout"):
        scrapy_settings.as_options(installed({"DOWNLOAD_TIMEOUT": "soon"}))
