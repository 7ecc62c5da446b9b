"""Links in Markdown and MDX.

markdown-it tells which lines are code. It gives no positions within a line, so those are found here.
"""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.helpers import parseLinkDestination

from linkcheck.fix.syntax import escapes, html
from linkcheck.fix.syntax.bare import BARE, trimmed
from linkcheck.fix.syntax.link import FRONT_MATTER, Link, Span, hide, hide_template_code, line_starts

# What is indented under an admonition, a tab or a footnote is text, as it is under a list item.
_LIKE_A_LIST_ITEM = re.compile(
    r"""^( *)(?:(?:!!!|\?\?\?\+?) +(?=\w)|===\+? +(?=")|\[\^[^\]\n]+\]: *)""", re.M
)
_AUTOLINK = r"<(?P<autolink>[a-zA-Z][a-zA-Z0-9+.-]+:[^\s<>]*)>"
_ATTRIBUTE = r"""\s+[a-zA-Z_:@][\w.:-]*+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'=<>`]++))?"""
_TAG = rf"</?[a-zA-Z][\w.:-]*+(?:{_ATTRIBUTE})*+\s*/?>"
_CODE_OR_TAG = re.compile(
    rf"(?P<code>\\[`<{{}}]|(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`))|\\.|`+|\]\(\s*<[^<>\n]*>|\]:\s*<[^<>\n]*>"
    rf"|{_AUTOLINK}|{_TAG}|<!--(?:(?!<!--).)*?-->|(?P<stray><)",
    re.DOTALL,
)
_ANGLED = re.compile(rf"(?<=\]\()\s*<[^<>\n]*>|(?<=\]:)\s*<[^<>\n]*>|{_AUTOLINK}")
_INLINE = re.compile(rf"\\.|{_AUTOLINK}|(?P<opens>\[)|(?P<closes>\])|(?P<bare>{BARE})")
_GAP = re.compile(r"[ \t]*(?:\n[ \t>]*)?")
_AFTER_DESTINATION = re.compile(
    r"""(?:\s[\s>]*(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\([^()]*\)))?[\s>]*\)"""
)
_LABEL = re.compile(r"\[(?:\\.|[^\]\\])*\]:")
_MODULE_CODE = re.compile(r"(import|export)\s")


def links(text: str) -> list[Link]:
    return _links(text, is_mdx=False)


def mdx_links(text: str) -> list[Link]:
    return _links(text, is_mdx=True)


@cache
def _block_parser(is_mdx: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"inline_definitions": True, "maxNesting": 100}).enable("table")
    return parser.disable(["inline", "text_join", *(("code", "html_block") if is_mdx else ())])


def _links(text: str, is_mdx: bool) -> list[Link]:
    text = hide(text, (match.span() for match in FRONT_MATTER.finditer(text)), " ")
    blocks = _blocks(text, is_mdx)
    code = [span for span, kind in blocks.items() if kind in ("fence", "code_block", "module")]
    prose = [span for span, kind in blocks.items() if kind in ("inline", "definition")]
    for span in prose:
        code += _inline_code(text, span, is_mdx)
    text = hide_template_code(hide(text, code))
    if is_mdx:
        text = hide(text, _expressions(text))

    angled = (match.span() for span in prose for match in _ANGLED.finditer(text, *span))
    markup = html.read(hide(text, angled), has_components=is_mdx)
    text = hide(text, markup.labels)
    text = hide(text, markup.taken, " ")
    found = markup.links
    for span in prose:
        found += _definition(text, span) if blocks[span] == "definition" else _inline_links(text, span)
    return found


def _blocks(text: str, is_mdx: bool) -> dict[Span, str]:
    """The cells of a table row share one span."""
    starts = line_starts(text)
    blocks = {}
    for token in _block_parser(is_mdx).parse(_LIKE_A_LIST_ITEM.sub(r"\1-   x ", text)):
        if token.map and token.type in ("fence", "code_block", "inline", "definition"):
            start, end = (min(starts[line], len(text)) for line in token.map)
            is_module = is_mdx and _MODULE_CODE.match(text, start)
            blocks[start, end] = "module" if is_module else token.type
    return blocks


def _inline_code(text: str, span: Span, is_mdx: bool) -> Iterator[Span]:
    """With each `<` that opens no tag. A JSX tag may go on past the paragraph, or hold expressions."""
    for match in _CODE_OR_TAG.finditer(text, *span):
        if match["code"] or (match["stray"] and not is_mdx):
            yield match.span()


def _expressions(text: str) -> Iterator[Span]:
    """MDX's JavaScript, which includes its comments."""
    opened = []
    for brace in re.finditer("[{}]", text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            yield opened.pop(), brace.end()


def _definition(text: str, span: Span) -> list[Link]:
    label = _LABEL.search(text, *span)
    destination = label and _destination(text, label.end(), span[1])
    return [destination[0]] if destination else []


def _inline_links(text: str, span: Span) -> list[Link]:
    position, end = span
    found: list[Link] = []
    bare: list[Link] = []
    opened: list[int] = []
    while match := _INLINE.search(text, position, end):
        position = match.end()
        if match["autolink"]:
            found.append(Link(*match.span("autolink"), match["autolink"], escapes.in_autolink))
        elif match["bare"]:
            address = trimmed(match["bare"])
            position = match.start() + len(address)
            bare.append(Link(match.start(), position, unescapeAll(address), escapes.in_running_text))
        elif match["opens"]:
            opened.append(position)
        elif match["closes"] and opened:
            label_start = opened.pop()
            while bare and bare[-1].start >= label_start:  # it is a link's text, or the name of a reference
                bare.pop()
            destination = text.startswith("(", position) and _destination(text, position + 1, end)
            if destination and (rest := _AFTER_DESTINATION.match(text, destination[1], end)):
                found.append(destination[0])
                position = rest.end()
    return found + bare


def _destination(text: str, position: int, end: int) -> tuple[Link, int] | None:
    """The link, and where the text goes on."""
    start = next(_GAP.finditer(text, position, end)).end()
    parsed = parseLinkDestination(text, start, end)
    if not parsed.ok:
        return None
    bracket = int(text[start] == "<")
    return Link(start + bracket, parsed.pos - bracket, parsed.str, escapes.in_markdown), parsed.pos
