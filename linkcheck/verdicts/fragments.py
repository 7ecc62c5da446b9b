"""Whether the part after # leads anywhere."""

import re
from enum import Enum, auto
from urllib.parse import unquote

from ada_url import join_url

from linkcheck.core.page_anchors import PageAnchors, gist

USER_CONTENT = "user-content-"  # forges put it before an author's anchors, and a script finds them without it
# Empty, the top, routes, text directives, and state such as #page=2 that only a script gives meaning to.
_ALWAYS_FINE = re.compile(r"$|top$|[/!]|.*(:~:|=)", re.IGNORECASE | re.DOTALL)
_LINE_RANGE = re.compile(r"(\D{0,30})(\d+)[-:]\1?(\d+)")
# GitHub, and GitLab on any host.
_FORGE = re.compile(
    r"https://(gist\.github|github|gitlab)\.com/|.*/-/(blob|tree|commit|issues|merge_requests|wikis|work_items)/"
)
_THREAD = re.compile(r"/(issues|pull|discussions|commit|compare|merge_requests|work_items)/")
_SCRIPTED_ON_FORGES = re.compile(
    r"L\d+|readme$|.*-ov-file$|file-|(issuecomment|gistcomment|note|diff|discussion|event|commitcomment)[-_]"
)


class Presence(Enum):
    THERE = auto()
    UNKNOWN = auto()  # the markup is no evidence either way
    DOUBTFUL = auto()  # it is not in the markup, but a script may well make it
    MISSING = auto()


def to_check(raw: str) -> str:
    """A link's fragment, if it has one that can be missing."""
    fragment = raw.partition("#")[2].rstrip(" \t\n\r\f")
    return "" if _ALWAYS_FINE.match(fragment) else fragment


def presence(fragment: str, page: PageAnchors, url: str, is_rendered: bool = False) -> Presence:
    """Whether the page at `url` has the anchor. In a rendered page, the scripts have made theirs."""
    name = unquote(as_sent(fragment))
    spellings = {
        prefix + each for each in (fragment, as_sent(fragment), name) for prefix in ("", USER_CONTENT)
    }
    if not spellings.isdisjoint(page.names) or (page.scripted and _is_a_line_range(name, page)):
        return Presence.THERE
    if not (is_rendered or spellings.isdisjoint(page.in_scripts)):
        return Presence.THERE
    if _FORGE.match(url):
        return _on_a_forge(name, page, url)
    if is_rendered:
        return Presence.MISSING
    if page.loading_impls and name.startswith(("impl-", "method.", "associatedtype.", "associatedconstant.")):
        return Presence.UNKNOWN
    if gist(name) in page.bare_headings or gist(re.sub(r"[-_]\d+$", "", name)) in page.bare_headings:
        return Presence.THERE if page.naming_headings else Presence.DOUBTFUL
    return Presence.DOUBTFUL if page.naming_headings and page.bare_headings else Presence.MISSING


def _is_a_line_range(name: str, page: PageAnchors) -> bool:
    """Such as 10-15 or L10-L15, where each line has an anchor."""
    match = _LINE_RANGE.fullmatch(name)
    return bool(match and {match[1] + match[2], match[1] + match[3]} <= page.names)


def _on_a_forge(name: str, page: PageAnchors, url: str) -> Presence:
    authors = {each.lower() for each in page.names | page.in_scripts if each.startswith(USER_CONTENT)}
    if USER_CONTENT + name.lower() in authors or _SCRIPTED_ON_FORGES.match(name):
        return Presence.THERE
    # Without any of the author's anchors, the text is yet to be fetched. A thread comes in parts.
    return Presence.MISSING if authors and not _THREAD.search(url) else Presence.UNKNOWN


def as_sent(fragment: str) -> str:
    """The fragment, percent-encoded as a browser does it."""
    return join_url("http://a/", f"#{fragment}").partition("#")[2]
