"""Finds what looks like a URL outside code and outside the links that a parser found."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from linkcheck.fix.syntax import escapes
from linkcheck.fix.syntax.bare import WIDE_PUNCTUATION, trimmed
from linkcheck.fix.syntax.link import HIDDEN, Link, Parsed

_REST = rf"""(?:[^\s"'<>`()\[\]{{}}|\\{WIDE_PUNCTUATION}]|\([^\s()]*\))++(?!\{{\{{)"""
# It begins with the slash, which makes the search quick. </a> is a tag, but for reStructuredText's </a>`_.
_FROM_A_SLASH = rf"/(?<![a-zA-Z0-9/.%~]/)(?:(?<!</)|(?=[^\s<>]*>`)){_REST}"
_RELATIVE = rf"(?<![\w/.%~-])(?=[\w%~-]++[./]|\.){_REST}"
_IN_MARKUP = re.compile(_FROM_A_SLASH)
_IN_PROSE = re.compile(f"{_FROM_A_SLASH}|{_RELATIVE}")
_SCHEME = re.compile(r"https?:\Z", re.IGNORECASE)
_COMPUTED = re.compile(f"[^#]*[{{<{HIDDEN}]")  # a template or an expression, which may hold an address
_ENTITY = re.compile(r"&#?\w+;")


def mentions_in(text: str, parsed: Parsed, is_prose: bool) -> Iterator[Link]:
    links = [(link.start, link.end) for link in parsed.links if not _COMPUTED.match(link.value)]
    known = sorted(parsed.code + links)
    starts = [start for start, _ in known]
    reach = [0, *accumulate((end for _, end in known), max)]
    for match in (_IN_PROSE if is_prose else _IN_MARKUP).finditer(text):
        start = match.start()
        if start < reach[bisect_right(starts, start)] or not any(map(str.isalnum, match[0])):
            continue
        if scheme := _SCHEME.search(text, max(start - len("https:"), 0), start):
            start = scheme.start()
        written = trimmed(text[start : match.end()])
        address = _ENTITY.sub(lambda entity: html.unescape(entity[0]), written)
        yield Link(start, start + len(written), address, escapes.anywhere)
