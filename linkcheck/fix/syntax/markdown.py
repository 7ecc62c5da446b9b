"""Links in Markdown and MDX. markdown-it gives no positions within a line, so those are found here."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from markdown_it.common.utils import unescapeAll
from markdown_it.helpers import parseLinkDestination

from linkcheck.fix.syntax import escapes, html, templates
from linkcheck.fix.syntax.bare import BARE, trimmed
from linkcheck.fix.syntax.link import FRONT_MATTER, Link, Parsed, Span, hide
from linkcheck.fix.syntax.markdown_blocks import blocks_of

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
_SIZE = r"(?:\s+=[\d%]*x[\d%]*)?"  # of an image, in some dialects
_AFTER_DESTINATION = re.compile(
    rf"""{_SIZE}(?:\s[\s>]*(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\([^()]*\)){_SIZE})?[\s>]*\)"""
)
_LABEL = re.compile(r"\[(?:\\.|[^\]\\])*\]:")


def parse(text: str) -> Parsed:
    return _parse(text, is_mdx=False)


def parse_mdx(text: str) -> Parsed:
    return _parse(text, is_mdx=True)


def _parse(text: str, is_mdx: bool) -> Parsed:
    text = hide(text, (match.span() for match in FRONT_MATTER.finditer(text)), " ")
    blocks = blocks_of(text, is_mdx)
    prose = sorted(span for span, kind in blocks.items() if kind in ("text", "definition"))
    code = [span for span, kind in blocks.items() if kind == "code"]
    unread = [span for span, kind in blocks.items() if kind == "unknown"]
    for span in (span for span, kind in blocks.items() if kind == "html"):
        code += (match.span() for match in _CODE_OR_TAG.finditer(text, *span) if match["ticks"])
    for match in (match for span in prose for match in _CODE_OR_TAG.finditer(text, *span)):
        if match["code"]:
            code.append(match.span())
        elif match["stray"] and not is_mdx:  # a JSX tag may go on past the paragraph, or hold expressions
            unread.append(match.span())
    code += list(templates.code_in(text, hide(text, code + unread)))
    text = hide(text, code + unread)
    if is_mdx:
        text = hide(text, _expressions(text))
    text = hide(text, _after_unclosed_tags(text, prose))

    angled = (match.span() for span in prose for match in _ANGLED.finditer(text, *span))
    markup = html.read(hide(text, angled), has_components=is_mdx)
    text = hide(text, markup.labels)
    text = hide(text, markup.taken + markup.code, " ")
    found = markup.links
    for span in prose:
        found += _definition(text, span) if blocks[span] == "definition" else _inline_links(text, span)
    return Parsed(found, code + markup.code)


def _after_unclosed_tags(text: str, prose: list[Span]) -> Iterator[Span]:
    """Yields the rest of each paragraph after an unclosed tag such as <pre>, which ends there."""
    for start in html.unclosed(text):
        index = bisect_right(prose, start, key=lambda span: span[0])
        if index and start < prose[index - 1][1]:
            yield start, prose[index - 1][1]


def _expressions(text: str) -> Iterator[Span]:
    """Yields the spans of MDX's JavaScript expressions, which include its comments."""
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
    """Parses a link destination. Returns the link and the position after it."""
    start = next(_GAP.finditer(text, position, end)).end()
    parsed = parseLinkDestination(text, start, end)
    if not parsed.ok:
        return None
    bracket = int(text[start] == "<")
    return Link(start + bracket, parsed.pos - bracket, parsed.str, escapes.in_markdown), parsed.pos
