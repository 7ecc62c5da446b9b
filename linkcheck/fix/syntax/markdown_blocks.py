"""Splits Markdown into code and text blocks, with markdown-it extended for common dialects."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

from linkcheck.fix.syntax import directives
from linkcheck.fix.syntax.link import Span, line_starts

Kind = Literal["text", "definition", "html", "code", "unknown"]
_KINDS: dict[str, Kind] = {
    "inline": "text",
    "definition": "definition",
    "html_with_text": "html",
    "fence": "code",
    "code_block": "code",
}
# What is indented under an admonition, a tab or a footnote is text, as it is under a list item.
_LIKE_A_LIST_ITEM = re.compile(
    r"""^( *)(?:(?:!!!|\?\?\?\+?) +(?=\w)|===\+? +(?=")|\[\^[^\]\n]+\]: *)""", re.M
)
_MODULE_CODE = re.compile(r"import\s|export\s+(?:[{*]|(?:const|let|var|function|class|default|async)\b)")
_DIRECTIVE = re.compile(r"\s*\{([a-zA-Z][\w:-]*)\}")
_FENCE = re.compile(r"(`{3,}+(?!.*`)|~{3,}+(?![\^\s]*[\^~])|:{3,}(?=\s*\{[a-zA-Z][\w:-]*\}))(.*)")
_HOLDS_NO_TEXT = re.compile(r"<(?:[!?]|(?:script|pre|style|textarea)\b)", re.IGNORECASE)
_DEEPEST = 20  # directives within directives


def blocks_of(text: str, is_mdx: bool) -> dict[Span, Kind]:
    """The kind of each block. The cells of a table row share one span."""
    starts = line_starts(text)
    blocks: dict[Span, Kind] = {}
    for first, last, kind in _blocks(_LIKE_A_LIST_ITEM.sub(r"\1-   x ", text), is_mdx):
        start, end = min(starts[first], len(text)), min(starts[last], len(text))
        blocks[start, end] = "code" if is_mdx and _MODULE_CODE.match(text, start) else kind
    return blocks


def _blocks(text: str, is_mdx: bool, offset: int = 0, depth: int = 0) -> Iterator[tuple[int, int, Kind]]:
    for token in _parser(is_mdx).parse(text):
        if not (token.map and token.type in _KINDS):
            continue
        first, last = (offset + line for line in token.map)
        directive = _DIRECTIVE.match(token.info)
        name = directive[1].lower() if directive else ""
        if not name or directives.HOLDS_CODE.fullmatch(name):
            yield first, last, _KINDS[token.type]
        elif directives.HOLDS_TEXT.fullmatch(name) and depth < _DEEPEST:
            yield first, first + 1, "code" if directives.HAS_SIGNATURE.fullmatch(name) else "text"
            yield from _blocks(token.content, is_mdx, first + 1, depth + 1)
        else:
            yield first, last, "unknown"


@cache
def _parser(is_mdx: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"inline_definitions": True, "maxNesting": 100}).enable("table")
    interrupts = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.at("html_block", _html_with_fences, {"alt": interrupts})
    parser.block.ruler.before("fence", "colon_fence", _colon_fence, {"alt": [*interrupts, "list"]})
    return parser.disable(["inline", "text_join", *(("code", "html_block") if is_mdx else ())])


def _colon_fence(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """The block rule for MyST's `:::{name}`."""
    line = _line(state, first)
    opening = _FENCE.match(line) if line.startswith(":") else None
    if not opening or state.is_code_block(first):
        return False
    if not silent:
        state.line = _add_fence(state, opening, first, limit)
    return True


def _html_with_fences(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """The block rule for HTML, with fences inside.

    CommonMark sees no fence in HTML before a blank line, but authors and other dialects do.
    """
    if not html_block(state, first, limit, silent):
        return False
    if silent or _HOLDS_NO_TEXT.match(_line(state, first)):
        return True
    state.tokens.pop()
    start, number = first, first + 1
    while number < limit and not state.isEmpty(number) and state.sCount[number] >= state.blkIndent:
        if opening := _FENCE.match(_line(state, number)):
            _add(state, "html_with_text", start, number)
            start = number = _add_fence(state, opening, number, limit)
        else:
            number += 1
    _add(state, "html_with_text", start, number)
    state.line = number
    return True


def _add_fence(state: StateBlock, opening: re.Match[str], first: int, limit: int) -> int:
    """Adds a fence token, and returns the line after it."""
    marker, info = opening.groups()
    last = end = limit
    for number in range(first + 1, limit):
        line = _line(state, number)
        if line and state.sCount[number] < state.blkIndent:
            last = end = number
            break
        is_in_line = state.sCount[number] - state.sCount[first] < 4
        if is_in_line and line.startswith(marker) and not line.strip(marker[0]):
            last, end = number, number + 1
            break
    token = _add(state, "fence", first, end)
    token.info, token.content = info, state.getLines(first + 1, last, state.sCount[first], True)
    return end


def _add(state: StateBlock, kind: str, first: int, end: int) -> Token:
    token = state.push(kind, "", 0)
    token.map = [first, end]
    return token


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()
