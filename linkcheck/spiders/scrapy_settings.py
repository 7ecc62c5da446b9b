"""Applies Scrapy's settings to a scan, and refuses by name those that cannot work in one."""

import re
from collections.abc import Iterator
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings

from linkcheck.core.chains import MAX_HOPS
from linkcheck.core.content import MAX_BODY_BYTES
from linkcheck.core.errors import ScanError
from linkcheck.options import Options, parse_one
from linkcheck.settings import FEED_EXPORTERS, SCAN_COMPONENTS, SCAN_DEFAULTS

_ABOVE_ALL = 100  # as a setting's priority
AS_OPTIONS = {
    "USER_AGENT": "user_agent",
    "CONCURRENT_REQUESTS": "concurrency",
    "CONCURRENT_REQUESTS_PER_DOMAIN": "per_host",
    "DOWNLOAD_TIMEOUT": "timeout",
    "DEPTH_LIMIT": "max_depth",
    "ROBOTSTXT_OBEY": "robots",
}
# What a scan does, in Scrapy's terms. To ask for just that is no error.
_FIXED: dict[str, Any] = SCAN_COMPONENTS | {
    "COMPRESSION_ENABLED": True,
    "COOKIES_ENABLED": False,
    "DOWNLOAD_MAXSIZE": MAX_BODY_BYTES,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOADER_STATS": True,
    "HTTPERROR_ALLOW_ALL": True,
    "HTTPPROXY_ENABLED": True,
    "METAREFRESH_ENABLED": False,
    "REDIRECT_ENABLED": True,
    "REDIRECT_MAX_TIMES": MAX_HOPS,
    "REFERER_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "RETRY_ENABLED": True,
    "RETRY_TIMES": 2,
    "TELNETCONSOLE_ENABLED": False,
    "URLLENGTH_LIMIT": 0,
    "FORCE_CRAWLER_PROCESS": False,
    "TWISTED_REACTOR": default_settings.TWISTED_REACTOR,
    "TWISTED_REACTOR_ENABLED": True,  # without one, Scrapy puts in download handlers that have no guard
}
_WHY_REFUSED = {
    r"(TELNETCONSOLE|REMOTE_CONTROL)_\w+": "a scan listens on no port",
    r"TWISTED_REACTOR\w*|FORCE_CRAWLER_PROCESS": "a scan runs on Scrapy's default reactor",
    r"JOBDIR\w*": "a scan keeps its state in its store, and the option resume goes on from there",
    r"SCHEDULER\w*|DEPTH_(PRIORITY|STATS_VERBOSE)": "a scan has its own scheduler",
    r"(COOKIES|HTTPAUTH)_\w+": "credentials go in the option header or in the start address, "
    "which keeps them from other sites",
    r"CLOSESPIDER_(ITEMCOUNT|\w+_NO_ITEM)": "a scan's rows all come at its end",
    r"CLOSESPIDER_ERRORCOUNT": "the first error ends a scan",
    r"(RETRY|REDIRECT|METAREFRESH|HTTPERROR|JSONVALIDATION)_\w+|URLLENGTH_LIMIT": "a scan's verdicts rest on "
    "its own handling of failures and redirects",
    r"ROBOTSTXT_(PARSER|USER_AGENT)": "a scan reads robots.txt itself, as the agent linkcheck",
    r"HTTPPROXY_\w+": "a scan takes its proxy from the environment, or from a request's meta",
    r"REFERER_ENABLED|REFERRER_\w+|STICKY_META_KEYS": "a scan requests each address once, for all its links",
    r"DOWNLOADER|DOWNLOADER_(CLIENT\w+|STATS)|DOWNLOAD_(HANDLERS\w*|BIND_ADDRESS|FAIL_ON_DATALOSS|TLS_\w+)"
    r"|DOWNLOAD_(MAXSIZE|WARNSIZE|VERIFY_CERTIFICATES)|(COMPRESSION|HTTP2|HTTPX|CONNECTION)_\w+|(TWISTED_)?DNS\w+"
    r"|CONCURRENT_(CONNECTIONS_PER_HANDLER|REQUESTS_PER_IP)|FTP_\w+": "a scan has its own download handler, "
    "which guards addresses and secrets",
    r"RESPONSE_(MAX_ACTIVE|ROUGH)_SIZE|SCRAPER_SLOT_MAX_ACTIVE_SIZE": "a scan's scheduler bounds its memory",
    "|".join(SCAN_COMPONENTS): "a scan needs its own",
}
_COMPONENT_SETTINGS = ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "ITEM_PIPELINES", "EXTENSIONS")
_GROUPS = ("AFTER_LAST_TRY_MIDDLEWARES", "EACH_TRY_MIDDLEWARES")
_GROUPED = [path for group in _GROUPS for path in SCAN_COMPONENTS[group]]
_CONFLICTING = re.compile(
    r"scrapy\.(downloadermiddlewares\.(redirect|retry|robotstxt|cookies|httpauth|httpcompression|stats)"
    r"|spidermiddlewares\.httperror|extensions\.(telnet|remote_control|feedexport|spiderstate))\."
)
_SECRET_HEADERS = ("authorization", "cookie")


def install(settings: BaseSettings) -> None:
    """Adds the scan's components, with the lowest priority, so that a user's settings stand out."""
    for name, value in (_FIXED | SCAN_DEFAULTS).items():
        if not _is_set(settings, name):
            settings.set(name, value, "default")
    settings["FEED_EXPORTERS_BASE"].update(FEED_EXPORTERS)  # in a project with other settings too
    settings["ADDONS"].set("linkcheck.spiders.addon.OpenScan", 1_000_000, _ABOVE_ALL)


def as_options(settings: BaseSettings) -> dict[str, str]:
    """The options that the user has given as settings. Raises ScanError."""
    given = {}
    for name, option in AS_OPTIONS.items():
        if _is_set(settings, name) and settings[name] is not None:
            text = str(settings[name])
            given[option] = "none" if (name, text) == ("DEPTH_LIMIT", "0") else text
            try:
                parse_one(option, given[option])
            except ScanError as error:
                raise ScanError(f"The setting {name} stands for the option {option}. {error}") from None
    return given


def apply_options(settings: BaseSettings, options: Options) -> None:
    settings.set("CONCURRENT_REQUESTS_PER_DOMAIN", options.per_host, _ABOVE_ALL)
    # Scrapy would count the requests that wait for a slow host. The download handler keeps the limit.
    settings.set("CONCURRENT_REQUESTS", 0, _ABOVE_ALL)


def require_supported(settings: BaseSettings, options: Options, under_scrapyd: bool) -> None:
    """Raises ScanError for the first setting that cannot work."""
    for name, why in _problems(settings, options):
        if not (under_scrapyd and name == "JOBDIR"):  # its `jobs_dir` sets that for every job, unasked
            raise refusal(name, why)


def refusal(name: str, why: str | None = None) -> ScanError:
    return ScanError(f"The setting {name} cannot be used: {why or why_refused(name)}. Remove it.")


def why_refused(name: str) -> str | None:
    return next((why for names, why in _WHY_REFUSED.items() if re.fullmatch(names, name)), None)


def users_components(settings: BaseSettings, *kinds: str) -> list[str]:
    """The import paths of the parts that the user has added under these settings, or under any."""
    return [
        _path_of(component)
        for kind in kinds or _COMPONENT_SETTINGS
        for component, order in settings.getdict(kind).items()
        if order is not None
    ]


def _problems(settings: BaseSettings, options: Options) -> Iterator[tuple[str, str]]:
    for name in map(str, settings):
        is_known = name in vars(default_settings) or name in ("CONCURRENT_REQUESTS_PER_IP", *_GROUPS)
        if is_known and _is_changed(settings, name) and (why := why_refused(name)):
            yield name, why
    for kind in _COMPONENT_SETTINGS:
        for component, order in settings.getdict(kind).items():
            path = _path_of(component)
            if path.startswith("linkcheck.") and path in (*SCAN_COMPONENTS[f"{kind}_BASE"], *_GROUPED):
                yield f"{kind}[{path!r}]", "a scan needs its own parts, in their order"
            elif order is not None and _CONFLICTING.match(path):
                yield f"{kind}[{path!r}]", "a scan has a part of its own for that, or must not have one"
    if any(
        slot.get("concurrency", 0) > options.per_host for slot in settings.getdict("DOWNLOAD_SLOTS").values()
    ):
        yield (
            "DOWNLOAD_SLOTS",
            "its concurrency for a host is above the option per_host, which no host exceeds",
        )
    if any(name.lower() in _SECRET_HEADERS for name in settings.getdict("DEFAULT_REQUEST_HEADERS")):
        yield "DEFAULT_REQUEST_HEADERS", "its credentials would go to every site, unlike the option header's"
    if settings.getbool("HTTPCACHE_ENABLED") and (
        options.header or options.start.login or options.start.secrets
    ):
        yield "HTTPCACHE_ENABLED", "the cache would write a signed-in scan's secrets to the disk"


def _is_changed(settings: BaseSettings, name: str) -> bool:
    value, expected = settings[name], _FIXED.get(name, vars(default_settings).get(name))
    if isinstance(value, BaseSettings):  # an add-on changes these in place
        return value.copy_to_dict() != expected
    if not _is_set(settings, name):
        return False
    if isinstance(expected, bool):
        return str(value).lower() not in (str(expected).lower(), str(int(expected)))
    return name not in _FIXED or str(value) != str(expected)


def _is_set(settings: BaseSettings, name: str) -> bool:
    return (settings.getpriority(name) or 0) > SETTINGS_PRIORITIES["default"]


def _path_of(component: Any) -> str:
    return component if isinstance(component, str) else f"{component.__module__}.{component.__qualname__}"
