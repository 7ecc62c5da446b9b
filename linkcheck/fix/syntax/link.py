"""A link in a source file, and helpers that the parsers share."""

import re
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple

Span = tuple[int, int]
HIDDEN = "\x01"  # masks text that a parser must not look into
_NOT_A_LINE_END = re.compile(r"[^\n]")
FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n.*?^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)


class Link(NamedTuple):
    start: int
    end: int
    value: str  # the address, with the syntax's escapes undone
    escape: Callable[[str], str]  # escapes a new URL for this position
    base: str = ""  # of the document, if it names one
    obstacle: str = ""  # why it must stay as it is
    cell: Span | None = None  # the table cell whose width must be kept
    room: int | None = None  # by how much its line may grow

    def shifted(self, offset: int) -> "Link":
        return Link(self.start + offset, self.end + offset, *self[2:])


class Parsed(NamedTuple):
    links: list[Link]
    code: list[Span]  # known to be code, as opposed to merely not understood


def hide(text: str, spans: Iterable[Span], filler: str = HIDDEN) -> str:
    """Masks the spans, which may overlap, keeping positions and line breaks."""
    pieces, position = [], 0
    for start, end in sorted(spans):
        if end > position:
            start = max(start, position)
            pieces += [text[position:start], _NOT_A_LINE_END.sub(filler, text[start:end])]
            position = end
    return "".join([*pieces, text[position:]])


def line_starts(text: str) -> list[int]:
    """The offset of each line, plus one for the end of the last."""
    return [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
