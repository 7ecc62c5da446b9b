"""Refuses markup that would take a parser far more time or memory than its size suggests."""

import re
from collections import Counter

from linkcheck.core.extract.document import UnreadableError

MAX_TAGS = 2_000_000  # each costs a parser about 200 bytes
MAX_NESTING = 20_000  # parsing time grows with its square
MAX_OPEN_FORMATTING = 100
# A parser copies each of these that is left open into every later paragraph, up to three of a form.
_FORMATTING = "b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u"
_FORMATTING_FORM = re.compile(rf"<(?:{_FORMATTING})[\s/][^<>]*".encode(), re.IGNORECASE)
_FORMATTING_TAG = re.compile(rf"<(/?)({_FORMATTING})[\s/>]".encode())
_BLOCK_TAG = re.compile(rb"<(/?)(article|aside|blockquote|center|div|dl|nav|ol|section|span|table|ul)[\s/>]")


def refuse_too_many_tags(markup: bytes) -> int:
    tags = markup.count(b"<")
    if tags > MAX_TAGS:
        raise UnreadableError(f"more than {MAX_TAGS:,} tags")
    return tags


def refuse_runaway_html(markup: bytes) -> None:
    """The exact counts are slow, so each has a quick test before it."""
    tags = refuse_too_many_tags(markup)
    seems_deep = tags > MAX_NESTING and tags - 2 * markup.count(b"</") > MAX_NESTING
    if seems_deep and _most_open(_BLOCK_TAG, markup) > MAX_NESTING:
        raise UnreadableError(f"more than {MAX_NESTING:,} nested elements")
    if (
        tags * tags > MAX_TAGS
        and (copies := 3 * len(set(_FORMATTING_FORM.findall(markup)))) * tags > MAX_TAGS
    ):
        copies = min(copies, _most_open(_FORMATTING_TAG, markup)) if copies > MAX_OPEN_FORMATTING else 0
        if copies > MAX_OPEN_FORMATTING and copies * tags > MAX_TAGS:
            raise UnreadableError(f"{copies:,} formatting elements are never closed")


def _most_open(tag: re.Pattern[bytes], markup: bytes) -> int:
    left_open: Counter[bytes] = Counter()
    now = most = 0
    for closes, name in tag.findall(markup.lower()):
        step = -min(left_open[name], 1) if closes else 1
        left_open[name] += step
        now += step
        most = max(most, now)
    return most
