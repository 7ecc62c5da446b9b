"""Links in HTML, and in the tags that Markdown and MDX may hold.

The scan's parser gives no positions, and html.parser none for attributes, so tags are cut out here.
"""

import html
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from html.entities import html5
from typing import NamedTuple

from linkcheck.extract import elements
from linkcheck.fix.syntax import css, escapes, templates
from linkcheck.fix.syntax.link import Link, Parsed, Span, hide

IN_CODE = "it is in a code sample"
_MARKUP = re.compile(
    r"""<(?!  # most tags in a manual, and of no interest
        /?(?:span|em|strong|p|div|section|li|[uod]l|d[td]|t[rdh])(?:\ (?:class|id)="[\w\ .-]*+")*+>)
    (?:!--(?:-?>|.*?(?:--!?>|\Z))|!\[CDATA\[.*?(?:\]\]>|\Z)|\?.*?(?:>|\Z)
    |(?P<closes>/?)(?P<name>[a-zA-Z][^\s/>]*+)(?P<rest>(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+)(?:>|\Z))""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([^\s/=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
_MAY_LINK = re.compile(r"href|src|style|data|poster|content|background|to\s*=")
_ENTITY = re.compile(r"&(?:#[0-9]{1,8};?|#[xX][0-9a-fA-F]{1,8};?|[a-zA-Z0-9]+;)")
_HOLD_PLAIN_TEXT = ("script", "style", "textarea", "title", "xmp", "iframe", "noembed", "noframes")
_ENDS = {name: re.compile(rf"</{name}[\s/>]|\Z", re.IGNORECASE) for name in _HOLD_PLAIN_TEXT}
_CODE = ("pre", "code", "samp", "kbd", "listing", "codeblock")
_HIDES_ITS_TEXT = re.compile(rf"<(/?)({'|'.join((*_CODE, *_HOLD_PLAIN_TEXT))})(?=[\s>])", re.IGNORECASE)
_COMPONENT_LINKS = ("href", "to", "src")


class Markup(NamedTuple):
    links: list[Link]
    taken: list[Span]  # tags, comments and plain text
    labels: list[Span]  # the text of anchors
    code: list[Span]


class _Value(NamedTuple):
    """An attribute's value."""

    written: str
    start: int

    @property
    def text(self) -> str:
        return _ENTITY.sub(_character, self.written)

    def position(self, index: int) -> int:
        """The source position of a character of `text`."""
        for entity in _ENTITY.finditer(self.written):
            if entity.start() >= index:
                break
            index += len(entity[0]) - len(_character(entity))
        return self.start + index

    def link(self, start: int, end: int, address: str, escape: Callable[[str], str]) -> Link:
        if "&" in self.written and "&amp;" not in self.written:
            escape = partial(_with_plain_ampersands, escape)
        return Link(self.position(start), self.position(end), address, escape)


def parse(text: str) -> Parsed:
    code = list(templates.code_in(text, text))
    markup = read(hide(text, code))
    return Parsed(markup.links, code + markup.code)


def unclosed(text: str) -> list[int]:
    """The positions of unclosed tags that would turn all the rest into code or plain text."""
    opened: dict[str, list[int]] = {}
    for tag in _HIDES_ITS_TEXT.finditer(text):
        starts = opened.setdefault(tag[2].lower(), [])
        if tag[1]:
            del starts[-1:]
        elif text.startswith(">", tag.end()):
            starts.append(tag.start())
        else:
            starts.append(-1)  # with attributes, it is meant as a tag
    return [start for starts in opened.values() for start in starts if start >= 0]


def read(text: str, has_components: bool = False) -> Markup:
    markup = Markup([], [], [], [])
    base: str | None = None
    player = ""  # what a <source> belongs to
    open_code: list[tuple[str, int]] = []
    label_start: int | None = None
    position = 0
    while tag := _MARKUP.search(text, position):
        position = tag.end()
        markup.taken.append(tag.span())
        name = (tag["name"] or "").lower()
        if tag["closes"]:
            while name in _CODE and any(name == opened for opened, _ in open_code):
                markup.code.append((open_code.pop()[1], position))
            if label_start is not None and name in ("a", "link"):
                markup.labels.append((label_start, position))
                label_start = None
            continue
        if not name:
            continue
        is_component = has_components and tag["name"][0].isupper()
        if tag["rest"]:
            if name == "base" and base is None and (href := _attributes(tag["rest"]).get("href")):
                base = href.text.strip()
            for link in _tag_links(name, tag["rest"], player, is_component):
                placed = link.shifted(tag.start("rest"))
                markup.links.append(placed._replace(obstacle=IN_CODE) if open_code else placed)
        is_empty = tag["rest"].endswith("/") and (has_components or name != "a")
        if name in ("picture", "video", "audio"):
            player = name
        elif is_empty:
            continue
        elif name == "a" or (is_component and name == "link"):
            label_start = position
        elif name in _CODE:
            open_code.append((name, position))
        elif name in _HOLD_PLAIN_TEXT and not is_component:
            end = next(_ENDS[name].finditer(text, position)).start()
            if name == "style" and not open_code:
                markup.links.extend(link.shifted(position) for link in css.links(text[position:end]))
            (markup.code if name in ("script", "textarea", "xmp") else markup.taken).append((position, end))
            position = end
    markup.code.extend((start, len(text)) for _, start in open_code)
    return markup._replace(links=[link._replace(base=base) for link in markup.links]) if base else markup


@lru_cache(maxsize=2**15)  # pages share their navigation, and an edited file is read again
def _tag_links(element: str, attributes: str, player: str, is_component: bool) -> tuple[Link, ...]:
    if not _MAY_LINK.search(attributes.lower()):
        return ()
    return tuple(_element_links(element, _attributes(attributes), player, is_component))


def _attributes(text: str) -> dict[str, _Value]:
    values: dict[str, _Value] = {}
    for match in _ATTRIBUTE.finditer(text):
        group = match.lastindex or 1
        values.setdefault(match[1].lower(), _Value(match[group] if group > 1 else "", match.start(group)))
    return values


def _element_links(
    element: str, values: dict[str, _Value], player: str, is_component: bool
) -> Iterator[Link]:
    texts = {name: value.text for name, value in values.items()}
    if is_component or element == "a":
        names = _COMPONENT_LINKS if is_component else ("href", "xlink:href")
        found = [(name, texts[name]) for name in names if name in texts]
    else:
        found = [(name, raw) for name, _, raw in elements.references(element, texts, player)]
    searched: dict[str, int] = {}  # a srcset has several, in their order
    for name, raw in [*found, *elements.backgrounds(element, texts)]:
        address, text = raw.strip(), texts[name]
        start = (
            text.rindex(address) if name == "content" else _find_whole(text, address, searched.get(name, 0))
        )
        searched[name] = end = start + len(address)
        escape = escapes.in_srcset if name.endswith("srcset") else escapes.in_attribute
        yield values[name].link(start, end, address, escape)
    for link in css.links(texts.get("style", "")):
        yield values["style"].link(link.start, link.end, link.value, partial(_in_style, link.escape))


def _find_whole(text: str, address: str, start: int) -> int:
    """The index of the next URL. In a srcset, `2x` may be a URL or the previous one's descriptor."""
    return text.index(address, start and text.index(",", start))


def _in_style(in_css: Callable[[str], str], address: str) -> str:
    return escapes.in_attribute(in_css(address))


def _with_plain_ampersands(escape: Callable[[str], str], address: str) -> str:
    """Escapes, but keeps a plain & as the author did, unless a browser could take it for an entity."""
    return escape(address).replace("&amp;", "&") if html.unescape(address) == address else escape(address)


def _character(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]) if entity[0][1] == "#" else html5.get(entity[0][1:], entity[0])
