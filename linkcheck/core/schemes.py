"""Tells a link that no browser can open from one that is meant for another program."""

import re
from enum import Enum, auto
from functools import lru_cache

from linkcheck.core import mail
from linkcheck.core.spelling import one_edit_apart

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):", re.IGNORECASE)
_LOCAL_FILE = re.compile(r"file:|[a-z]:([/\\]|%5c)", re.IGNORECASE)
# To a browser, the host is the scheme. Apps have dotted schemes too, but no port after them.
_HOST_AND_PORT = re.compile(r"(localhost|[a-z0-9-]+(\.[a-z0-9-]+)+):\d{2,5}($|[/?#])", re.IGNORECASE)
_REAL_LOOKALIKES = frozenset({"shttp", "httpu", "httpm", "htcp"})


class Flaw(Enum):
    LOCAL_FILE = auto()
    MISTYPED_SCHEME = auto()
    NO_SCHEME = auto()
    MALFORMED_MAIL = auto()


def flaw_of(link: str) -> Flaw | None:
    """Why a link with a scheme other than http(s) can never work, if so."""
    if _LOCAL_FILE.match(link):
        return Flaw.LOCAL_FILE
    if mail.is_mail(link):
        return Flaw.MALFORMED_MAIL if mail.domains_of(mail.without_fields(link)) is None else None
    if _HOST_AND_PORT.match(link):
        return Flaw.NO_SCHEME
    return Flaw.MISTYPED_SCHEME if with_scheme_corrected(link) else None


def with_scheme_corrected(link: str) -> str | None:
    """The link with the scheme that was meant, if its own is mistyped."""
    written = _SCHEME.match(link)
    meant = written and _meant_by(written[1].lower())
    if not (written and meant):
        return None
    rest = link[written.end() :]
    if meant == "mailto":
        return mail.SCHEME + rest if "@" in rest else None
    return f"{meant}://{rest.lstrip('/')}"


@lru_cache(maxsize=256)
def _meant_by(scheme: str) -> str | None:
    if scheme in ("http", "https", "mailto") or scheme in _REAL_LOOKALIKES:
        return None
    if scheme in ("mail", "email", "e-mail") or one_edit_apart(scheme, "mailto"):
        return "mailto"
    if one_edit_apart(scheme, "https") or re.fullmatch("(https?){2}", scheme):
        return "https"
    return "http" if one_edit_apart(scheme, "http") else None
