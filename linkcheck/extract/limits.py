"""Rejects markup that would take a parser too much time or memory."""

import re
from collections import Counter

from linkcheck.extract.document import UnreadableError

MAX_TAGS = 2_000_000  # each costs a parser about 200 bytes
MAX_NESTING = 20_000  # parsing time grows with its square
_BLOCK_TAG = re.compile(rb"<(/?)(article|aside|blockquote|center|div|dl|nav|ol|section|span|table|ul)[\s/>]")


def refuse_too_many_tags(markup: bytes) -> int:
    tags = markup.count(b"<")
    if tags > MAX_TAGS:
        raise UnreadableError(f"more than {MAX_TAGS:,} tags")
    return tags


def refuse_runaway_html(markup: bytes) -> None:
    if len(markup) < 5 * MAX_NESTING:
        return
    tags = refuse_too_many_tags(markup)
    seems_deep = tags > MAX_NESTING and tags - 2 * markup.count(b"</") > MAX_NESTING
    if seems_deep and _deepest(markup) > MAX_NESTING:
        raise UnreadableError(f"more than {MAX_NESTING:,} nested elements")


def _deepest(markup: bytes) -> int:
    left_open: Counter[bytes] = Counter()
    now = most = 0
    for closes, name in _BLOCK_TAG.findall(markup.lower()):
        step = -min(left_open[name], 1) if closes else 1
        left_open[name] += step
        now += step
        most = max(most, now)
    return most
