"""`mailto:` links: their recipients and domains, read as leniently as mail programs read them."""

import re
from functools import lru_cache
from urllib.parse import unquote

from ada_url import idna_to_ascii

from linkcheck.core import urls
from linkcheck.core.facts import Fault, Result

SCHEME = "mailto:"
_LOOKED_UP = "MX"  # as a result's method
_LONGEST = 2000
_QUOTED = re.compile(r'"[^"]*"')
_RECIPIENT = re.compile(r"(?:[^<>@]*<)?[^\s@<>:\\]+@([^\s@<>]+)>?")
_DOMAIN = re.compile(r"([a-z0-9_-]+\.)+[a-z][a-z0-9-]+")
# Written so against spam. A script or the visitor puts it right.
_DISGUISED = re.compile(r"[\W_](at|dot)[\W_]|no.?spam|remove.?(this|me)", re.IGNORECASE)


def is_mail(link: str) -> bool:
    return link[: len(SCHEME)].lower() == SCHEME


def without_fields(link: str) -> str:
    """The link without its subject, body and the like, which differ from page to page."""
    return SCHEME + re.split(r"[?#]", link[len(SCHEME) :], maxsplit=1)[0].strip()


@lru_cache(maxsize=4096)
def domains_of(address: str) -> tuple[str, ...] | None:
    """The domains to look up for a link without fields, or None if a recipient is malformed."""
    recipients = unquote(address[len(SCHEME) :])
    if len(recipients) > _LONGEST or _DISGUISED.search(recipients):
        return ()
    domains = []
    for recipient in filter(None, map(str.strip, re.split("[,;]", _QUOTED.sub("name", recipients)))):
        match = _RECIPIENT.fullmatch(recipient)
        if not match:
            return None
        if match[1].startswith("[") or urls.is_localhost(match[1]):
            continue
        domain = match[1].lower() if match[1].isascii() else idna_to_ascii(match[1]).decode()
        if not (_DOMAIN.fullmatch(domain) and urls.fits_dns(domain)):
            return None
        domains.append(domain)
    return tuple(dict.fromkeys(domains))


def looked_up(address: str, missing_domain: str) -> Result:
    """The result of a look-up. Like any address that cannot be requested, it has the fault INVALID_URL."""
    return Result(address, fault=Fault.INVALID_URL, detail=missing_domain, method=_LOOKED_UP)


def was_looked_up(result: Result) -> bool:
    return result.method == _LOOKED_UP


def domains_exist(result: Result) -> bool:
    return was_looked_up(result) and not result.detail
