"""A link in a source file, and what the readers share."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import accumulate

Span = tuple[int, int]
HIDDEN = "\x01"  # stands in for text that a reader is not to look into
_NOT_A_LINE_END = re.compile(r"[^\n]")
_TEMPLATE_CODE = re.compile(
    r"\{%-?\s*(highlight|raw|codeblock|comment)\b.*?(?:\{%-?\s*end\1\b|\Z)"
    r"|\{\{[<%]\s*(highlight)\b.*?(?:\{\{[<%]\s*/\s*\2\b|\Z)",
    re.DOTALL,
)
FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n.*?^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Link:
    start: int
    end: int
    value: str  # the address, with the syntax's escapes undone
    escape: Callable[[str], str]  # writes another address so that it can stand here
    base: str = ""  # of the document, if it names one
    obstacle: str = ""  # why it must stay as it is
    cell: Span | None = None  # the table cell whose width must be kept
    room: int | None = None  # by how much its line may grow

    def shifted(self, offset: int) -> "Link":
        return replace(self, start=self.start + offset, end=self.end + offset)


def hide(text: str, spans: Iterable[Span], filler: str = HIDDEN) -> str:
    """Positions and lines stay as they are. The spans may overlap."""
    pieces, position = [], 0
    for start, end in sorted(spans):
        if end > position:
            start = max(start, position)
            pieces += [text[position:start], _NOT_A_LINE_END.sub(filler, text[start:end])]
            position = end
    return "".join([*pieces, text[position:]])


def hide_template_code(text: str) -> str:
    """The code blocks and comments of Liquid, Jinja and Hugo."""
    return hide(text, (match.span() for match in _TEMPLATE_CODE.finditer(text)))


def line_starts(text: str) -> list[int]:
    """With one more, for where the last line ends."""
    return [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
