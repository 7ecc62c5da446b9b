"""Whether the part after # leads anywhere."""

import re
from collections.abc import Set
from urllib.parse import unquote

from ada_url import join_url

# Empty, the top, routes, text directives, and state such as #page=2 that only a script gives meaning to.
_ALWAYS_FINE = re.compile(r"$|top$|[/!]|.*(:~:|=)", re.IGNORECASE | re.DOTALL)
_SCRIPTED_ON_FORGES = re.compile(r"L\d+|readme$|(issuecomment|note|diff|discussion|event|commitcomment)[-_]")
_FORGES = ("https://github.com/", "https://gitlab.com/", "https://gist.github.com/")


def to_check(raw: str) -> str:
    """A link's fragment, if it has one that can be missing."""
    fragment = raw.partition("#")[2].rstrip(" \t\n\r\f")
    return "" if _ALWAYS_FINE.match(fragment) else fragment


def exists(fragment: str, anchors: Set[str], page: str) -> bool:
    if fragment in anchors:
        return True
    names = (as_sent(fragment), unquote(as_sent(fragment)))
    if any(prefix + name in anchors for name in names for prefix in ("", "user-content-")):
        return True
    return page.startswith(_FORGES) and bool(_SCRIPTED_ON_FORGES.match(fragment))


def as_sent(fragment: str) -> str:
    """The fragment, percent-encoded as a browser does it."""
    return join_url("http://a/", f"#{fragment}").partition("#")[2]
