"""Refuses markup that would take a parser far more time or memory than its size suggests."""

import re
from collections import Counter

from linkcheck.core.extract.document import UnreadableError

MAX_TAGS = 2_000_000  # each costs a parser about 200 bytes
MAX_NESTING = 20_000  # parsing time grows with its square
_TAG = re.compile(rb"<(/?)([a-z][a-z0-9]{0,12})([^<>]{0,200})")
# A parser copies each of these that is left open into every later paragraph, if their attributes differ.
_FORMATTING = frozenset(b"b big code em font i nobr s small strike strong tt u".split())
_BLOCKS = frozenset(
    b"article aside blockquote center div dl figure main nav ol section span table ul".split()
)


def refuse_too_many_tags(body: bytes) -> int:
    tags = body.count(b"<")
    if tags > MAX_TAGS:
        raise UnreadableError(f"more than {MAX_TAGS:,} tags")
    return tags


def refuse_runaway_html(body: bytes) -> None:
    tags = refuse_too_many_tags(body)
    if tags * tags <= MAX_TAGS or (tags - 2 * body.count(b"</")) * tags <= MAX_TAGS:
        return
    left_open: Counter[bytes] = Counter()
    forms: dict[bytes, set[bytes]] = {name: set() for name in _FORMATTING}
    for tag in _TAG.finditer(body.lower()):
        closes, name, attributes = tag.groups()
        left_open[name] += -1 if closes else 1
        if name in forms:
            forms[name].add(attributes)
    if sum(max(left_open[name], 0) for name in _BLOCKS) > MAX_NESTING:
        raise UnreadableError(f"more than {MAX_NESTING:,} nested elements")
    copied = sum(max(min(left_open[name], 3 * len(forms[name])), 0) for name in _FORMATTING)
    if copied > 100 and copied * tags > MAX_TAGS:
        raise UnreadableError(f"{copied:,} formatting elements are never closed")
