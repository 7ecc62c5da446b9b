"""Declares every option once: its name, type, default in each profile, and help."""

import difflib
import ipaddress
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Self, get_type_hints
from urllib.parse import unquote_to_bytes

from linkcheck import USER_AGENT
from linkcheck.core import urls
from linkcheck.core.errors import ScanError
from linkcheck.core.staging import Staging
from linkcheck.items import Summary
from linkcheck.signin.credentials import split_secrets
from linkcheck.signin.tokens import Token
from linkcheck.verdicts.failing import FAIL_ON

PROFILES = ("quick", "full", "sample")
_LIMITS = ("max_pages", "max_requests", "max_links", "max_depth", "max_variants", "deadline")
LIFTABLE = (*_LIMITS, "rate")
PATHS = ("out", "rules", "baseline", "junit", "markdown")
Given = Mapping[str, list[str]]
IpRange = ipaddress.IPv4Network | ipaddress.IPv6Network


@dataclass(frozen=True)
class Start:
    url: str
    login: bytes = field(default=b"", repr=False)  # user:password
    folder: Path | None = None  # a build folder; `url` is where it counts as published
    secrets: tuple[Token, ...] = field(default=(), repr=False)  # the parameters that are hidden in `url`


@dataclass(frozen=True)
class Option:
    parse: Callable[[str], Any]  # raises ValueError with what the value should be
    help: str
    default: str = "none"  # as a user would type it
    full: str | None = None  # the default in that profile, where it differs
    sample: str | None = None
    repeatable: bool = False
    placeholder: str = "N"  # for its value, in --help
    local: bool = False  # only for whoever runs the process: the service does not offer it

    @property
    def is_switch(self) -> bool:
        return self.parse is parse_switch

    def default_in(self, profile: str) -> str:
        return {"full": self.full, "sample": self.sample}.get(profile) or self.default


def _start(text: str) -> Start:
    folder = Path(os.path.expanduser(text))  # noqa: PTH111 - Path's own raises for an unknown user
    if "://" not in text and os.path.isdir(folder):  # noqa: PTH112 - Path's own raises for a long name
        if re.fullmatch(r"[\w-]+(\.[\w-]+)+", text):
            raise ValueError(f"either ./{text} or https://{text}, as it is both a folder and a host")
        return Start(urls.UNPUBLISHED, folder=folder)
    if text.lower().endswith((".html", ".htm")) and os.path.isfile(folder):  # noqa: PTH113 - likewise
        raise ValueError("the folder that the site is built into, rather than one file")
    if re.match(r"[.~]|/(?!/)|[A-Za-z]:\\", text):
        raise ValueError("a web address, or a folder that exists")
    return parse_address(text)


def _site_url(text: str) -> str | None:
    """Parses `site_url` as a folder, with or without its trailing slash."""
    url = parse_address(text).url.partition("?")[0]
    return urls.folder_of(url) if url.endswith((".html", ".htm")) else url.removesuffix("/") + "/"


def parse_address(text: str) -> Start:
    """Parses a web address, never a local folder. Raises ValueError with what it should be."""
    try:
        url = urls.complete_typed(text)
        if re.match(r"\s*(\.|/(?!/))", text):  # a path
            raise ValueError
    except ValueError:
        raise ValueError("a web address, such as https://example.com") from None
    if url.protocol not in ("http:", "https:"):
        raise ValueError("an http or https address")
    login = unquote_to_bytes(f"{url.username}:{url.password}") if url.username or url.password else b""
    address, secrets = split_secrets(urls.without_credentials(url.href.partition("#")[0]))
    return Start(address, login, secrets=secrets)


def _one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"{', '.join(choices[:-1])} or {choices[-1]}")
        return text.lower()

    return parse


def parse_switch(text: str) -> bool:
    if text.lower() in ("true", "yes", "on", "1"):
        return True
    if text.lower() in ("false", "no", "off", "0"):
        return False
    raise ValueError("true or false")


def _whole(text: str, least: int = 1) -> int:
    if not re.fullmatch(r"[0-9]{1,12}", text) or int(text) < least:
        raise ValueError(f"a whole number from {least} up")
    return int(text)


def _positive(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or not 0 < float(text) < math.inf:
        raise ValueError("a number above 0, such as 2.5")
    return float(text)


def _or_none(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    def parse_or_none(text: str) -> Any:
        try:
            return None if text.lower() == "none" else parse(text)
        except ValueError as error:
            raise ValueError(f"{error}, or none") from None

    return parse_or_none


def _pattern(text: str) -> list[re.Pattern[str]]:
    try:
        return [re.compile(text)]
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"a regular expression ({error})") from None


def _networks(text: str) -> list[IpRange]:
    try:
        return [ipaddress.ip_network(word, strict=False) for word in re.findall(r"[^\s,;]+", text)]
    except ValueError:
        raise ValueError("address ranges, such as 10.0.0.0/8") from None


def _one_line(text: str) -> str:
    if not text.isprintable():
        raise ValueError("one line of text")
    return text


def _header(text: str) -> list[tuple[str, str]]:
    name, colon, value = (part.strip() for part in text.partition(":"))
    if not (colon and re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII) and value.isprintable()):
        raise ValueError("a name, a colon and a value, such as 'Cookie: session=1'")
    return [(name.title(), value)]


def _path(text: str) -> Path:
    try:
        return Path(_one_line(text)).expanduser()
    except RuntimeError:
        raise ValueError("a path") from None


_limit = _or_none(_whole)


@dataclass(frozen=True)
class Options:
    start: Annotated[Start, Option(_start, "The address to start from, or a build folder.", "required")]
    profile: Annotated[
        str,
        Option(
            _one_of(*PROFILES),
            "`quick`, `full` or `sample`.",
            "`full` for this machine, else `quick`",
            placeholder="NAME",
        ),
    ]
    out: Annotated[
        Path,
        Option(
            _path,
            "The folder for the reports and the store.",
            "`reports/SITE`",
            placeholder="FOLDER",
            local=True,
        ),
    ]

    site_url: Annotated[
        str | None,
        Option(
            _or_none(_site_url),
            "Where the start will be published. Links to there are checked against the start.",
            placeholder="URL",
        ),
    ]

    max_pages: Annotated[int | None, Option(_limit, "Pages to read.", "100", full="none")]
    total_pages: Annotated[
        int | None,
        Option(
            _limit,
            "Pages to read over a scan and all its resumes. The report calls this limit `max_pages` too.",
            local=True,
        ),
    ]
    max_requests: Annotated[
        int | None, Option(_limit, "Requests to send.", "600", full="none", sample="none")
    ]
    max_links: Annotated[int | None, Option(_limit, "Different addresses to queue.", sample="1500")]
    max_depth: Annotated[
        int | None,
        Option(
            _or_none(lambda text: _whole(text, least=0)),
            "Clicks from the start page within which pages are read.",
            sample="2",
        ),
    ]
    max_variants: Annotated[
        int | None, Option(_limit, "Query strings to try for each of the site's pages.", "5", full="1000")
    ]
    max_trap_pages: Annotated[
        int | None,
        Option(_limit, "Pages that bring nothing new, after which an endless space is cut off.", "100"),
    ]
    deadline: Annotated[
        float | None,
        Option(_or_none(_positive), "Seconds for the whole scan.", sample="250", placeholder="SECONDS"),
    ]
    per_host: Annotated[int, Option(_whole, "Connections to one host.", "4", sample="2")]
    rate: Annotated[float | None, Option(_or_none(_positive), "Requests a second to one host.", sample="5")]
    concurrency: Annotated[int, Option(_whole, "Requests at once, over all hosts.", "128", local=True)]
    timeout: Annotated[
        float, Option(_positive, "Seconds to wait for an answer's headers.", "6", placeholder="SECONDS")
    ]

    external: Annotated[bool, Option(parse_switch, "Test links to other sites.", "true")]
    exclude: Annotated[
        tuple[re.Pattern[str], ...],
        Option(
            _pattern,
            "Do not request addresses that this regular expression finds.",
            repeatable=True,
            placeholder="REGEX",
        ),
    ]
    include: Annotated[
        tuple[re.Pattern[str], ...],
        Option(
            _pattern,
            "Read only the start page and pages that this regular expression finds. Others are still tested.",
            repeatable=True,
            placeholder="REGEX",
        ),
    ]
    robots: Annotated[bool, Option(parse_switch, "Obey the site's robots.txt.", "true")]
    sitemap: Annotated[bool, Option(parse_switch, "Also check what the site's sitemaps list.", "true")]
    fragments: Annotated[bool, Option(parse_switch, "Check the `#anchor` of each link.", "false")]
    pdf: Annotated[bool, Option(parse_switch, "Check the links inside the site's own PDFs.", "false")]
    inspect: Annotated[
        bool,
        Option(
            parse_switch, "Read the start of other sites' pages, for soft 404s and parked domains.", "false"
        ),
    ]
    render: Annotated[
        bool,
        Option(parse_switch, "Read the site's pages in Chromium, for links that JavaScript makes.", "false"),
    ]
    header: Annotated[
        tuple[tuple[str, str], ...],
        Option(
            _header,
            "`Name: value`, sent to the start's origin only and never written down.",
            repeatable=True,
            placeholder="TEXT",
        ),
    ] = field(repr=False)
    trust: Annotated[
        tuple[re.Pattern[str], ...],
        Option(
            _pattern,
            "Addresses that this regular expression finds are plain pages, and get the sign-in.",
            repeatable=True,
            placeholder="REGEX",
        ),
    ]
    allow_networks: Annotated[
        tuple[IpRange, ...],
        Option(
            _networks,
            "Private address ranges that links may lead to, in CIDR form.",
            repeatable=True,
            placeholder="RANGES",
            local=True,
        ),
    ]
    private_start: Annotated[
        bool,
        Option(parse_switch, "Reach the start's own site even at a private address.", "true", local=True),
    ]
    user_agent: Annotated[
        str,
        Option(
            _one_line,
            "The User-Agent header. robots.txt is always matched on `linkcheck`.",
            USER_AGENT,
            placeholder="TEXT",
        ),
    ]
    rules: Annotated[
        Path | None,
        Option(
            _or_none(_path),
            "A file of sites that have moved, and of soft 404s.",
            placeholder="FILE",
            local=True,
        ),
    ]
    archive: Annotated[
        bool, Option(parse_switch, "Ask the Wayback Machine for copies of dead outside links.", "false")
    ]
    resume: Annotated[
        bool,
        Option(
            parse_switch, "Go on with the unfinished scan in `out`, if there is one.", "false", local=True
        ),
    ]
    cache_days: Annotated[
        float,
        Option(
            lambda text: 0 if text == "0" else _positive(text),
            "Days for which other sites' healthy links are not tested again.",
            "0",
        ),
    ]
    keep: Annotated[int, Option(_whole, "Scans to keep in the store.", "30", local=True)]
    feed: Annotated[
        str,
        Option(
            _one_of("rows", "all"),
            "What Scrapy's feeds get: the four lists' `rows`, or `all`.",
            "rows",
            placeholder="WHICH",
            local=True,
        ),
    ]

    fail_on: Annotated[
        str,
        Option(
            _one_of(*FAIL_ON),
            "Which rows fail a run: `broken`, `own`, `new`, `any` or `never`.",
            "broken",
            placeholder="WHICH",
            local=True,
        ),
    ]
    baseline: Annotated[
        Path | None,
        Option(
            _or_none(_path),
            "A file of known failures, which do not fail a run.",
            placeholder="FILE",
            local=True,
        ),
    ]
    update_baseline: Annotated[
        bool, Option(parse_switch, "Write this scan's failures into `baseline`.", "false", local=True)
    ]
    junit: Annotated[
        Path | None, Option(_or_none(_path), "Also write JUnit XML.", placeholder="FILE", local=True)
    ]
    markdown: Annotated[
        Path | None, Option(_or_none(_path), "Also write a Markdown summary.", placeholder="FILE", local=True)
    ]

    @property
    def mode(self) -> list[str]:
        """The enabled options that change what a scan sees in the same site."""
        on = {
            "folder": self.start.folder,
            "fragments": self.fragments,
            "header": self.header or self.start.login,
            "inspect": self.inspect,
            "pdf": self.pdf,
            "render": self.render,
        }
        return [name for name, is_on in on.items() if is_on]

    @property
    def staging(self) -> Staging | None:
        """Maps `site_url` to the start. A build folder needs this too, for that URL's other spellings."""
        return Staging(self.site_url, urls.folder_of(self.start.url)) if self.site_url else None

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> Self:
        """Parses names and values as users give them. Raises ScanError, naming the option at fault."""
        values = {name: _parse(name, value) for name, value in given.items() if value is not None}
        if "start" not in values:
            raise ScanError("There is no start address: give one, such as example.com or ./public.")
        if values.get("update_baseline") and not values.get("baseline"):
            raise ScanError("The option update_baseline needs a file: name it with baseline.")
        files = [path.resolve() for name in ("baseline", "junit", "markdown") if (path := values.get(name))]
        if len(set(files)) < len(files):
            raise ScanError("Two of baseline, junit and markdown name the same file: give each its own.")

        start: Start = values["start"]
        is_local = urls.is_this_machine(urls.parts_of(start.url).host)
        values.setdefault("profile", "full" if is_local else "quick")
        values.setdefault("out", Path("reports", _folder_name(start)))
        if start.folder:
            values["start"] = replace(start, url=values.get("site_url") or start.url)
            values.setdefault("max_variants", None)  # a folder has no endless URL space
        for name, option in OPTIONS.items():
            if name not in values:
                values[name] = () if option.repeatable else option.parse(option.default_in(values["profile"]))
        if total := values["total_pages"]:
            values["max_pages"] = min(values["max_pages"] or total, total)
        return cls(**values)


_LOGIN = re.compile(r"^(\s*(?:\w+://)?)[^/?#]*@")
_HINTS = get_type_hints(Options, include_extras=True)
OPTIONS: dict[str, Option] = {each.name: _HINTS[each.name].__metadata__[0] for each in fields(Options)}


def resume_options(given: Given, options: Options, summary: Summary) -> list[tuple[str, str]]:
    """The options that resume a scan, as the user typed them. Secrets are masked."""
    kept, stopped_by = {**given, "resume": ["true"]}, summary.stopped_by
    if summary.traps:
        kept["exclude"] = [*given.get("exclude", ()), *(trap["exclude"] for trap in summary.traps)]
    if stopped_by in _LIMITS:
        kept["profile"] = ["full"]
        for name in _LIMITS:
            option, value = OPTIONS[name], getattr(options, name)
            kept.pop(name, None)
            if value is not None and value != option.parse(option.default_in(options.profile)):
                kept[name] = [option.default_in("full")]  # it may have come from a file
        if stopped_by == "max_pages" and options.total_pages and options.total_pages == options.max_pages:
            kept["total_pages"] = ["none"]
        if stopped_by == "max_variants" and (options.max_variants or 0) >= 1000:
            kept["max_variants"] = [str(10 * (options.max_variants or 1))]
    hidden: dict[str, Callable[[str], str]] = {
        "start": partial(_without_secrets, options.start),
        "header": lambda header: f"{header.partition(':')[0]}: ***",
    }
    return [(name, hidden.get(name, str)(value)) for name, values in kept.items() for value in values]


def _without_secrets(start: Start, typed: str) -> str:
    for name, _ in start.secrets:
        typed = re.sub(
            rf"(?<=[?&;]){re.escape(name)}=[^&;#]*", lambda each: each[0].split("=")[0] + "=***", typed
        )
    return _LOGIN.sub(r"\1***@", typed) if start.login else typed  # a user name alone may be a token


def _folder_name(start: Start) -> str:
    """A name that is safe on every file system, from the host, port and path."""
    name = urls.parts_of(start.url).authority + urls.path_of(start.url)
    if start.folder:
        name = os.path.relpath(start.folder).strip("./") or start.folder.resolve().name
    return re.sub(r"[^\w.-]+", "_", name)[:120].strip("_.") or "site"


def _parse(name: str, value: object) -> Any:
    option = _option(name)
    texts = [str(each) for each in value] if isinstance(value, list | tuple) else [str(value)]
    if option.repeatable:
        lines: Iterable[str] = (line.strip() for text in texts for line in text.splitlines())
        return tuple(each for line in lines if line for each in parse_one(name, line))
    if len(set(texts)) != 1:
        raise ScanError(f"The option {name} takes one value, but has {len(texts)}.")
    if not texts[0].strip():
        raise ScanError(f"The option {name} is empty: give it a value.")
    return parse_one(name, texts[0].strip())


def parse_one(name: str, text: str) -> Any:
    try:
        return _option(name).parse(text.strip())
    except ValueError as error:
        may_hold_a_secret = name == "header" or (name in ("start", "site_url") and re.search("[@?]", text))
        quoted = "" if may_hold_a_secret else f", not {text[:80]!r}"
        raise ScanError(f"The option {name} must be {error}{quoted}.") from None


def _option(name: str) -> Option:
    if name in OPTIONS:
        return OPTIONS[name]
    close = difflib.get_close_matches(name.lower(), OPTIONS, n=1)
    hint = f"did you mean {close[0]}?" if close else f"the options are {', '.join(OPTIONS)}."
    raise ScanError(f"There is no option {name[:40]!r}: {hint}")
