"""URLs, resolved and serialised as a browser does it (the WHATWG URL standard).

Throughout linkcheck, an *address* is an absolute http(s) URL in that form, without fragment or password.
"""

import codecs
import ipaddress
import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote

from ada_url import URL, join_url

UNPUBLISHED = "http://build.localhost/"  # stands for a build folder that has no `site_url`
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):", re.IGNORECASE)
_IGNORED_BY_BROWSERS = re.compile(r"^[\x00-\x20]+|[\t\n\r]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_ESCAPES_OF_NOT_ASCII = re.compile(r"(%[89a-f][0-9a-f])+", re.IGNORECASE)
_LOGIN = re.compile(r"(https?:[/\\]*|(\w+:)?[/\\]{2,})[^/\\?#]*@", re.IGNORECASE)
_PASSWORD = re.compile(r"^(\s*(?:\w+:)?//[^/?#:]*:)[^/?#]*@")


class Parts(NamedTuple):
    origin: str
    scheme: str
    host: str  # an IPv6 address has no brackets
    port: int
    authority: str  # the host, and the port unless it is the scheme's default


def resolve(raw: str, base: str, encoding: str = "utf-8") -> str | None:
    """The address that `raw` means on a page at `base`; None if its scheme is not http(s).

    Raises ValueError if it is not an address at all.
    """
    if not raw.isascii():
        raw = _encode_query(raw, encoding)
    return _join(_deciding_part(base, raw), raw)


def normalise(url: str) -> str | None:
    """The URL as a browser would send it, or None unless it is an absolute http(s) URL."""
    try:
        return _join(url, url)
    except ValueError:
        return None


def _deciding_part(base: str, raw: str) -> str:
    """As little of `base` as `raw` depends on, so that pages share the cached result."""
    if raw.startswith(("/", "http://", "https://")):
        return origin_of(base)
    if raw.startswith(".") or (raw[:1].isalnum() and ":" not in raw):
        return folder_of(base)
    return base


@lru_cache(maxsize=32_768)
def _join(base: str, raw: str) -> str | None:
    try:
        url = join_url(base, raw)
    except ValueError:
        scheme = _SCHEME.match(_IGNORED_BY_BROWSERS.sub("", raw))
        if scheme and scheme[1].lower() not in ("http", "https"):
            return None
        raise
    if not url.startswith(("http://", "https://")):
        return None
    return without_credentials(url.partition("#")[0])


def _encode_query(raw: str, encoding: str) -> str:
    """Encodes the query in the page's encoding, as browsers do. The rest of a URL is always UTF-8."""
    if codecs.lookup(encoding).name.startswith("utf"):
        return raw

    def escape(match: re.Match[str]) -> str:
        return quote(match[0].encode(encoding, "xmlcharrefreplace"), safe="")

    before, mark, query = raw.partition("?")
    return before + mark + _NOT_ASCII.sub(escape, query)


def without_credentials(url: str) -> str:
    if "@" not in url:
        return url
    parsed = URL(url)
    parsed.username = parsed.password = ""
    return parsed.href


def has_login(link: str) -> bool:
    return bool(_LOGIN.match(_IGNORED_BY_BROWSERS.sub("", link)))


def hide_password(text: str) -> str:
    """Masks any password in a link as written."""
    return _PASSWORD.sub(r"\1***@", text)


def escape_bytes(text: str) -> str:
    """Percent-escape all that is not ASCII, with bytes that are not UTF-8 as they are."""
    return text if text.isascii() else quote(text, bytes(range(128)), errors="surrogateescape")


def readable(url: str) -> str:
    """Decodes non-ASCII escapes, as a browser's address bar does: café for caf%C3%A9."""
    return _ESCAPES_OF_NOT_ASCII.sub(lambda escapes: unquote(escapes[0], errors="surrogateescape"), url)


def matches_any(patterns: tuple[re.Pattern[str], ...], url: str) -> bool:
    """Whether any pattern matches the URL, either percent-encoded or decoded."""
    return any(pattern.search(spelling) for pattern in patterns for spelling in {url, readable(url)})


def in_lower_case(url: str) -> str:
    if "%" not in url:
        return url.lower()
    return escape_bytes(
        re.sub(r"%..|[^%]+", lambda part: part[0] if "%" in part[0] else part[0].lower(), readable(url))
    )


def is_address(text: str) -> bool:
    """Whether the text is a normalised URL, and not the raw text of an invalid link."""
    try:
        return resolve(text, UNPUBLISHED) == text
    except ValueError:
        return False


def names_host(text: str, host: str) -> bool:
    """Whether the text mentions the host or one of its subdomains."""
    return bool(re.search(rf"(?<![\w-]){re.escape(host)}(?![\w-]|\.\w)", text, re.IGNORECASE))


def origin_of(url: str) -> str:
    return url[: url.index("/", len("https://"))]


def target_of(url: str) -> str:
    """The path and the query."""
    return url[url.index("/", len("https://")) :]


def path_of(url: str) -> str:
    return target_of(url).partition("?")[0]


def query_of(url: str) -> list[tuple[str, str]]:
    return parse_qsl(url.partition("?")[2], keep_blank_values=True) if "?" in url else []


def folder_of(url: str) -> str:
    without_query = url.partition("?")[0]
    return without_query[: without_query.rindex("/") + 1]


def top_folder_of(url: str) -> str:
    """The path's first folder, as /docs/ in /docs/a/b. It is / for an address in no folder."""
    path = path_of(url)
    return path[: max(path.find("/", 1), 0) + 1]


def parts_of(url: str) -> Parts:
    return _split_origin(origin_of(url))


@lru_cache(maxsize=4096)
def _split_origin(origin: str) -> Parts:
    scheme, _, authority = origin.partition("://")
    host, colon, port = authority.rpartition(":")
    if not colon or authority.endswith("]"):
        host, port = authority, "443" if scheme == "https" else "80"
    return Parts(origin, scheme, host.strip("[]"), int(port), authority)


def site_of(url: str) -> str:
    """The site's key: its host and port, ignoring `www.` and the scheme."""
    return parts_of(url).authority.removeprefix("www.")


def host_of(url: str) -> str:
    """Like `site_of`, but ignoring the port too."""
    return parts_of(url).host.removeprefix("www.").removesuffix(".")


@lru_cache(maxsize=16)
def spellings_of(folder: str) -> tuple[str, ...]:
    """The folder's address with or without `www.`, over http or https."""
    return tuple(
        f"{scheme}://{www}{site_of(folder)}{path_of(folder)}"
        for scheme in ("https", "http")
        for www in ("", "www.")
    )


def is_within(url: str, folder: str) -> bool:
    """Whether the URL is in the folder, as /docs, /docs?a and /docs/b are in /docs/."""
    return url.startswith(spellings_of(folder)) or (url.partition("?")[0] + "/") in spellings_of(folder)


def as_ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def fits_dns(host: str) -> bool:
    return all(0 < len(label) < 64 for label in host.removesuffix(".").split("."))


def is_localhost(host: str) -> bool:
    return f".{host.rstrip('.')}".endswith(".localhost")


def is_this_machine(host: str) -> bool:
    ip = as_ip(host)
    return ip.is_loopback or ip.is_unspecified if ip else is_localhost(host)


def complete_typed(text: str) -> URL:
    """Parse an address that a person typed, perhaps without its scheme. Raises ValueError."""
    text = text.strip()
    scheme = _SCHEME.match(text)
    # In "localhost:8000", what looks like a scheme is the host.
    if scheme and not re.match(r"\d+($|[/?#])", text[scheme.end() :]):
        return URL(text)
    host = URL(f"http://{text}").hostname.strip("[]")
    return URL(f"{'http' if as_ip(host) or is_localhost(host) else 'https'}://{text}")
