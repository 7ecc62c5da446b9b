"""Links in reStructuredText. docutils gives no columns, and drops what Sphinx's directives hold."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from typing import Literal, NamedTuple

from linkcheck.fix.syntax import directives, escapes, html
from linkcheck.fix.syntax.bare import BARE, trimmed
from linkcheck.fix.syntax.link import Link, Parsed, Span, hide, line_starts

_MARKERS = re.compile(r"\s*(?:(?:[-*+•]|\(?(?:\d+|#|[a-zA-Z])[.)])\s+)*")
# A field, a footnote, an option or an admonition: its body begins on the same line, and hangs below.
_LEAD = re.compile(
    rf"(?:(?::[^:`]+:|\.\.\s+\[[^\]\s]+\]|--?\w\S*(?: \S+)? |\.\.\s+(?:{directives.ADMONITIONS})::)"
    rf"\s{_MARKERS.pattern})*"
)
_DIRECTIVE = re.compile(r"\.\.\s+(?:\|[^|]+\|\s+)?([\w:.+-]+?) ?::(?:\s+(.*)|$)")
_COMMENT = re.compile(r"\.\.($|\s+(?![_\[]))")
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1{2,}\s*")
_GRID_BORDER = re.compile(r"\s*\+[-=]+(\+[-=]+)*\+\s*")
_SIMPLE_BORDER = re.compile(r"\s*=+( +=+)+\s*")
_WITHIN_PARAGRAPH = r"(?:[^`\n]|\n(?![ \t]*\n))"
_LINK = re.compile(
    rf"""\\.
    |(?P<literal>(?<!\w)``(?=\S)(?:{_WITHIN_PARAGRAPH}|`)+?``(?!`)
        |:(?:code|samp|literal|file|command|kbd|math):`{_WITHIN_PARAGRAPH}+`)
    |(?:\.\.\ +_(?:`[^`\n]+`|[^:\n]{{1,300}}):|^[ ]*__(?=\s)
        |\.\.\ +(?:\|[^|\n]+\|\ +)?(?:image|figure)::|:target:)
        (?:\ +|\ *\n\ +)(?P<target>[^\s`]+)
    |(?P<role>:)?`(?P<quoted>{_WITHIN_PARAGRAPH}+)`(?P<refers>_)?
    |<(?P<angled>https?://[^\s<>]+)>
    |(?P<bare>{BARE})""",
    re.VERBOSE | re.MULTILINE,
)
_EMBEDDED = re.compile(r"(?:(?<=`)|(?<=\s))<([^<>]+)>$")
_CSV_BEYOND_TEXT = re.compile(r"::|>>>|:(?:delim|quote|escape):")


class _Block(NamedTuple):
    first: int  # line
    end: int
    kind: Literal["code", "html", "csv", "unknown"]


def parse(text: str) -> Parsed:
    lines, starts = text.split("\n"), line_starts(text)
    parsed = Parsed([], [])
    not_text: list[Span] = []
    csv_lines: set[int] = set()
    for block in _blocks(lines):
        start, end = starts[block.first], min(starts[block.end], len(text))
        if block.kind == "csv":
            csv_lines.update(range(block.first, block.end))
            continue
        not_text.append((start, end))
        if block.kind == "code":
            parsed.code.append((start, end))
        elif block.kind == "html":
            raw = html.parse(text[start:end])
            parsed.links.extend(link.shifted(start) for link in raw.links)
            parsed.code.extend((start + left, start + right) for left, right in raw.code)
    matches = list(_LINK.finditer(hide(text, not_text)))
    parsed.code.extend(match.span() for match in matches if match["literal"])
    found, tables = parsed.links, _tables(lines)
    for link in _inline_links(matches):
        number = bisect_right(starts, link.start) - 1
        if table := tables.get(number):
            found.append(_in_table(link, lines[number], starts[number], lines[table.start : table.stop]))
        elif number in csv_lines:
            found.append(link._replace(escape=partial(escapes.in_csv, link.escape)))
        elif number + 1 < len(lines) and _ADORNMENT.fullmatch(lines[number + 1]):
            found.append(link._replace(room=len(lines[number + 1].rstrip()) - len(lines[number].rstrip())))
        else:
            found.append(link)
    return parsed


def _inline_links(matches: list[re.Match[str]]) -> Iterator[Link]:
    for match in matches:
        text = match.string
        if match["target"]:
            is_whole = not _goes_on(text, match)
            obstacle = "" if is_whole else "the address goes on after a space or on the next line"
            yield Link(*match.span("target"), match["target"], escapes.in_rst, obstacle=obstacle)
        elif match["refers"] and not match["role"]:
            if embedded := _EMBEDDED.search(text, *match.span("quoted")):
                yield Link(*embedded.span(1), "".join(embedded[1].split()), escapes.in_rst)
        elif match["angled"]:
            yield Link(*match.span("angled"), match["angled"], escapes.in_rst_text)
        elif match["bare"]:
            address = trimmed(match["bare"].removesuffix("\\"))  # it escapes the space after it
            if not match["bare"].startswith("_", len(address)):  # which would make it a reference's name
                yield Link(match.start(), match.start() + len(address), address, escapes.in_rst_text)


def _goes_on(text: str, target: re.Match[str]) -> bool:
    column = target.start() - text.rfind("\n", 0, target.start()) - 1
    more = re.compile(rf" [^\s|]| *\n {{{column + 1},}}[^\s:]")
    return bool(more.match(text, target.end()))


def _blocks(lines: list[str]) -> Iterator[_Block]:
    """Yields the blocks that are not plain text."""
    lines = [line.expandtabs().rstrip() for line in lines]
    number = 0
    while number < len(lines):
        block = _block_at(lines, number)
        if block:
            yield block
        number = block.end if block else number + 1


def _block_at(lines: list[str], number: int) -> _Block | None:
    """The block that this line begins or introduces, if any."""
    line, below = lines[number], number + 1
    column = next(_MARKERS.finditer(line)).end()
    inner = next(_LEAD.finditer(line, column)).end()
    rest = line[inner:]
    directive = _DIRECTIVE.match(rest)
    name = directive[1].lower() if directive else ""
    if directives.HAS_SIGNATURE.fullmatch(name):
        end = min(_end_of_paragraph(lines, number), _end_of_block(lines, below, column))
        return _Block(number, end, "code")
    if directive and not directives.HOLDS_TEXT.fullmatch(name):
        end = _end_of_hanging(lines, below, column, inner)
        if name == "raw" and directive[2] == "html":
            return _Block(number, end, "html")
        if name == "csv-table" and not any(map(_CSV_BEYOND_TEXT.search, lines[below:end])):
            return _Block(number, end, "csv")
        return _Block(number, end, "code" if directives.HOLDS_CODE.fullmatch(name) else "unknown")
    if not directive and _COMMENT.match(rest):
        is_empty = rest == ".." and not any(lines[below : below + 1])
        return _Block(number, below if is_empty else _end_of_hanging(lines, below, column, inner), "unknown")
    if rest.startswith(">>>"):
        return _Block(number, _end_of_paragraph(lines, number), "code")
    if rest.endswith("::") and not (directive and not directive[2]) and not _ADORNMENT.fullmatch(rest):
        return _Block(below, _end_of_literal(lines, below, column, bool(directive) or inner > column), "code")
    return None


def _end_of_literal(lines: list[str], first: int, column: int, hangs: bool) -> int:
    start = _next_filled(lines, first)
    if start is None:
        return first
    indent = _indent(lines[start])
    if indent > column:
        return _end_of_hanging(lines, first, column, column + 3 if hangs else column)
    is_quoted = start > first and indent == column and not lines[start][indent].isalnum()
    return _end_of_paragraph(lines, start) if is_quoted else first


def _end_of_hanging(lines: list[str], first: int, column: int, inner: int) -> int:
    """Where an indented block ends.

    After `.. note:: Such as::`, the note's own text may continue, indented less than the code.
    """
    start = _next_filled(lines, first)
    indent = 0 if start is None else _indent(lines[start])
    return _end_of_block(lines, first, max(column, min(indent - 1, inner)))


def _next_filled(lines: list[str], first: int) -> int | None:
    return next((number for number in range(first, len(lines)) if lines[number]), None)


def _end_of_block(lines: list[str], first: int, column: int) -> int:
    outside = (n for n in range(first, len(lines)) if lines[n] and _indent(lines[n]) <= column)
    return next(outside, len(lines))


def _end_of_paragraph(lines: list[str], first: int) -> int:
    return next((number for number in range(first, len(lines)) if not lines[number]), len(lines))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _tables(lines: list[str]) -> dict[int, range]:
    """Maps each line of a table to the table's range of lines."""
    tables: dict[int, range] = {}
    blank = [not line.strip() for line in lines] + [True]
    for first, line in enumerate(lines):
        if first in tables:
            continue
        if _GRID_BORDER.fullmatch(line):
            end = blank.index(True, first)
        elif _SIMPLE_BORDER.fullmatch(line):
            bottoms = (
                n for n in range(first + 1, len(lines)) if blank[n + 1] and _SIMPLE_BORDER.fullmatch(lines[n])
            )
            end = next(bottoms, first) + 1
        else:
            continue
        tables |= dict.fromkeys(range(first, end), range(first, end))
    return tables


def _in_table(link: Link, line: str, line_start: int, table: list[str]) -> Link:
    if any("::" in each or ">>>" in each for each in table):
        return link._replace(obstacle="its table may hold code")
    if "\t" in line:
        return link._replace(obstacle="its table is laid out with tabs")
    start, end = link.start - line_start, link.end - line_start
    cell: Span
    if _GRID_BORDER.fullmatch(table[0]):
        cell = line.rfind("|", 0, start), line.find("|", end)
        # Only spaces may stand between the text and the border, and a substitution has bars too.
        fits = cell[1] > 0 and any(each[cell[1] : cell[1] + 1] == "+" for each in table)
    else:
        columns = [column.span() for column in re.finditer("=+", table[0])]
        cell = next((column for column in reversed(columns) if column[0] <= start), columns[0])
        if cell == columns[-1]:
            return link  # the last column has no limit
        fits = end <= cell[1] and line.isascii() and not line[cell[1] : cell[1] + 1].strip()
        cell = cell[0], min(cell[1], len(line.rstrip()))
    if not fits:
        return link._replace(obstacle="the width of its table cell is not clear")
    return link._replace(cell=(line_start + cell[0], line_start + cell[1]))
