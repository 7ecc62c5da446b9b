"""The cookies of one chain of redirects, kept as browsers keep them (RFC 6265).

Python's cookie jars drop a cookie that has an odd attribute, which makes a cookie check look like a loop.
"""

import re
from datetime import datetime
from typing import NamedTuple

from linkcheck.core import urls
from linkcheck.throttle.pace import http_date

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


class _Place(NamedTuple):
    name: str
    domain: str  # begins with a dot if it takes in subdomains
    path: str


class Jar:
    def __init__(self) -> None:
        self._cookies: dict[_Place, tuple[str, bool]] = {}  # as sent, and whether only over https

    def keep(self, url: str, set_cookie: str, now: datetime) -> None:
        pair, *rest = set_cookie.split(";")
        attributes = {
            name.strip().lower(): value.strip() for name, _, value in (each.partition("=") for each in rest)
        }
        host = urls.parts_of(url).host
        domain = attributes.get("domain", "").lstrip(".").lower()
        if _CONTROL.search(set_cookie) or not pair.strip() or (domain and not _is_within(host, f".{domain}")):
            return
        path = attributes.get("path", "")
        if not path.startswith("/"):
            path = urls.path_of(url).rpartition("/")[0] or "/"
        name, equals, value = (part.strip() for part in pair.partition("="))
        place = _Place(name if equals else "", f".{domain}" if domain else host, path)
        if _is_deletion(attributes, now):
            self._cookies.pop(place, None)
        else:
            self._cookies[place] = (name + equals + value, "secure" in attributes)

    def header_for(self, url: str) -> str:
        origin, path = urls.parts_of(url), urls.path_of(url)
        is_secure = origin.scheme == "https" or urls.is_this_machine(origin.host)
        return "; ".join(
            cookie
            for place, (cookie, secure_only) in self._cookies.items()
            if _is_within(origin.host, place.domain)
            and f"{path}/".startswith(place.path.removesuffix("/") + "/")
            and (is_secure or not secure_only)
        )


def _is_within(host: str, domain: str) -> bool:
    return f".{host}".endswith(domain) if domain.startswith(".") else host == domain


def _is_deletion(attributes: dict[str, str], now: datetime) -> bool:
    """A chain lasts seconds, so only an expiry that is meant to delete matters."""
    if re.fullmatch(r"-?\d+", max_age := attributes.get("max-age", "")):
        return max_age.startswith("-") or not max_age.strip("0")
    expires = http_date(attributes.get("expires", ""))
    return expires is not None and expires <= now
