"""Links in reStructuredText. docutils gives no columns, and drops what Sphinx's directives hold."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from linkcheck.fix.syntax import escapes, html
from linkcheck.fix.syntax.bare import BARE, trimmed
from linkcheck.fix.syntax.link import Link, Span, hide, line_starts

# Any other directive may hold code, and is left alone.
_HOLDS_TEXT = re.compile(
    r"admonition|attention|caution|danger|error|hint|important|note|tip|warning|seealso|todo|image|figure"
    r"|topic|sidebar|rubric|epigraph|highlights|pull-quote|compound|container|(rst-)?class|replace|only"
    r"|ifconfig|centered|hlist|glossary|(list-)?table|toctree|header|footer|version(added|changed|removed)"
    r"|deprecated(-removed)?|tabs?|tab-(set|item)|group-tab|dropdown|card|grid(-item(-card)?)?|button-link"
    r"|(py|c|cpp|js|std|rst|http):\w+|module|(coroutine|class|static|abstract)?(function|method)"
    r"|attribute|property|data|exception|decorator|describe|object|(cmd)?option|envvar|confval"
)
_MARKERS = re.compile(r"\s*(?:(?:[-*+•]|\(?(?:\d+|#|[a-zA-Z])[.)])\s+)*")
_FIELD = re.compile(r":[^:`]+:\s+")
_DIRECTIVE = re.compile(r"\.\.\s+(?:\|[^|]+\|\s+)?([\w:.+-]+?) ?::(?:\s+(.*)|$)")
_COMMENT = re.compile(r"\.\.($|\s+(?![_\[]))")
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1{2,}\s*")
_GRID_BORDER = re.compile(r"\s*\+[-=]+(\+[-=]+)*\+\s*")
_SIMPLE_BORDER = re.compile(r"\s*=+( +=+)+\s*")
_WITHIN_PARAGRAPH = r"(?:[^`\n]|\n(?![ \t]*\n))"
_LINK = re.compile(
    rf"""\\.
    |(?<!\w)``(?=\S)(?:{_WITHIN_PARAGRAPH}|`)+?``(?!`)
    |(?:\.\.\ +_(?:`[^`\n]+`|[^:\n]{{1,300}}):|^[ ]*__(?=\s)
        |\.\.\ +(?:\|[^|\n]+\|\ +)?(?:image|figure)::|:target:)
        (?:\ +|\ *\n\ +)(?P<target>[^\s`]+)
    |(?P<role>:)?`(?P<quoted>{_WITHIN_PARAGRAPH}+)`(?P<refers>_)?
    |<(?P<angled>https?://[^\s<>]+)>
    |(?P<bare>{BARE})""",
    re.VERBOSE | re.MULTILINE,
)
_EMBEDDED = re.compile(r"(?:(?<=`)|(?<=\s))<([^<>]+)>$")


def links(text: str) -> list[Link]:
    lines, starts = text.split("\n"), line_starts(text)
    found: list[Link] = []
    code = []
    for first, last, is_html in _code_blocks(lines):
        start, end = starts[first], min(starts[last], len(text))
        code.append((start, end))
        if is_html:
            found += [link.shifted(start) for link in html.links(text[start:end])]
    tables = _tables(lines)
    for link in _inline_links(hide(text, code)):
        number = bisect_right(starts, link.start) - 1
        if table := tables.get(number):
            found.append(_in_table(link, lines[number], starts[number], lines[table.start : table.stop]))
        elif number + 1 < len(lines) and _ADORNMENT.fullmatch(lines[number + 1]):
            found.append(replace(link, room=len(lines[number + 1].rstrip()) - len(lines[number].rstrip())))
        else:
            found.append(link)
    return found


def _inline_links(text: str) -> Iterator[Link]:
    for match in _LINK.finditer(text):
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


def _code_blocks(lines: list[str]) -> Iterator[tuple[int, int, bool]]:
    """The lines of each literal block, comment and directive with code, and whether it is raw HTML."""
    lines = [line.expandtabs().rstrip() for line in lines]
    number = 0
    while number < len(lines):
        line = lines[number]
        column = next(_MARKERS.finditer(line)).end()
        rest = line[column:]
        first = end = number + 1
        directive = _DIRECTIVE.match(rest)
        is_html = False
        if directive and not _HOLDS_TEXT.fullmatch(directive[1].lower()):
            first, end = number, _end_of_block(lines, first, column)
            is_html = directive[1].lower() == "raw" and directive[2] == "html"
        elif not directive and _COMMENT.match(rest):
            is_empty = rest == ".." and not any(lines[first : first + 1])
            first, end = number, end if is_empty else _end_of_block(lines, first, column)
        elif rest.startswith(">>>"):
            first, end = number, _end_of_paragraph(lines, number)
        elif rest.endswith("::") and not (directive and not directive[2]) and not _ADORNMENT.fullmatch(rest):
            end = _end_of_literal(lines, first, column, hangs=bool(directive or _FIELD.match(rest)))
        if end > first:
            yield first, end, is_html
        number = end


def _end_of_literal(lines: list[str], first: int, column: int, hangs: bool) -> int:
    start = next((number for number in range(first, len(lines)) if lines[number]), None)
    if start is None:
        return first
    indent = _indent(lines[start])
    if indent > column:
        # After `.. note:: Such as::`, the note's own text may go on, indented less than the code.
        return _end_of_block(lines, first, min(indent - 1, column + 3) if hangs else column)
    is_quoted = start > first and indent == column and not lines[start][indent].isalnum()
    return _end_of_paragraph(lines, start) if is_quoted else first


def _end_of_block(lines: list[str], first: int, column: int) -> int:
    outside = (n for n in range(first, len(lines)) if lines[n] and _indent(lines[n]) <= column)
    return next(outside, len(lines))


def _end_of_paragraph(lines: list[str], first: int) -> int:
    return next((number for number in range(first, len(lines)) if not lines[number]), len(lines))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _tables(lines: list[str]) -> dict[int, range]:
    """For each line of a table, all of its lines."""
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
        return replace(link, obstacle="its table may hold code")
    if "\t" in line:
        return replace(link, obstacle="its table is laid out with tabs")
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
        return replace(link, obstacle="the width of its table cell is not clear")
    return replace(link, cell=(line_start + cell[0], line_start + cell[1]))
