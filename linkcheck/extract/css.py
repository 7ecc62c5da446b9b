"""Links in CSS."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import tinycss2
from tinycss2.bytes import decode_stylesheet_bytes
from w3lib.encoding import http_content_type_encoding

from linkcheck.core.content import Kind
from linkcheck.extract.document import Document, Source, UnreadableError

MAX_MEGABYTES = 8  # parsing takes about a second and 60 MB for each
_MAY_LINK = re.compile(r"url\(|@import|image-set\(|\\[0-9a-f]{2}", re.IGNORECASE)
_NEVER_FETCHED_PROPERTIES = ("behavior", "-ms-behavior", "-moz-binding")
_NEVER_FETCHED_FONTS = re.compile(r"\.(eot|svg)($|[?#])", re.IGNORECASE)
_ROOTED = re.compile(r"/|https?:", re.IGNORECASE)

Token = Any  # tinycss2 has no type annotations


def read_css(url: str, content_type: str, body: bytes) -> Document:
    text, _ = decode_stylesheet_bytes(body, http_content_type_encoding(content_type))
    document = Document(url, url)
    for how, kind, raw in _links(text):
        document.add(Source("css", how, kind), raw)
    return document


def add_css(document: Document, text: str, element: str, attribute: str | None = None) -> None:
    """Adds the links in a style element or, if `attribute` is given, a style attribute."""
    links = _remembered_links(text) if len(text) < 500_000 else _links(text)
    for how, kind, raw in links:
        if not (attribute and how == "@import"):
            document.add(Source(element, attribute or how, kind), raw)


@lru_cache(maxsize=64)  # sites repeat the same large style element on every page
def _remembered_links(text: str) -> list[tuple[str, Kind, str]]:
    return _links(text)


def _links(text: str) -> list[tuple[str, Kind, str]]:
    if not _MAY_LINK.search(text):
        return []
    if len(text) > MAX_MEGABYTES * 2**20:
        raise UnreadableError(f"over {MAX_MEGABYTES} MB of CSS")
    found = []
    used_here = set(re.findall(r"var\(\s*(--[\w-]+)", text.lower()))
    for rule, property_name, raw in _references(
        tinycss2.parse_component_value_list(text, skip_comments=True)
    ):
        raw = raw.strip().encode(errors="replace").decode()  # an escape can name a surrogate
        if not raw or raw.startswith(("#", "data:")) or property_name in _NEVER_FETCHED_PROPERTIES:
            continue
        # A variable's address is relative to the stylesheet that uses it, which may be another.
        if property_name.startswith("--") and property_name not in used_here and not _ROOTED.match(raw):
            continue
        if rule == "import":
            found.append(("@import", Kind.STYLESHEET, raw))
        elif property_name in ("filter", "clip-path"):  # they name an element of any document
            found.append(("url", Kind.FILE, raw))
        elif rule != "font-face":
            found.append(("url", Kind.IMAGE, raw))
        elif not _NEVER_FETCHED_FONTS.search(raw):
            found.append(("url", Kind.FONT, raw))
    return found


def _references(sheet: list[Token]) -> Iterator[tuple[str, str, str]]:
    """Yields the enclosing at-rule, the property and the URL of each reference."""
    blocks = [("", sheet)]
    for enclosing_rule, block in blocks:  # grows as it goes, so nesting needs no recursion
        for statement in _without_overridden(list(_statements(block))):
            first, last = statement[0], statement[-1]
            rule = first.lower_value if first.type == "at-keyword" else ""
            if last.type == "{} block":
                blocks.append((rule, last.content))
            elif rule == "import" and len(statement) > 1 and block is sheet:
                yield from (("import", "", raw) for raw in _addresses(statement[1:2], strings_too=True))
            elif first.type == "ident":
                yield from ((enclosing_rule, first.lower_value, raw) for raw in _addresses(statement))


def _without_overridden(statements: list[list[Token]]) -> list[list[Token]]:
    """Leaves out the fallbacks for old browsers: a property that its block declares again."""
    names = [
        each[0].lower_value if each[0].type == "ident" and each[-1].type != "{} block" else ""
        for each in statements
    ]
    last = {
        name: index
        for index, name in enumerate(names)
        if name and not _is_for_another_browser(statements[index])
    }
    return [
        statement
        for index, (name, statement) in enumerate(zip(names, statements, strict=True))
        if last.get(name, index) <= index or getattr(statement[-1], "lower_value", "") == "important"
    ]


def _is_for_another_browser(declaration: list[Token]) -> bool:
    functions = (token.lower_name for token in declaration if token.type == "function")
    return any(name.startswith(("-moz-", "-o-", "-ms-")) for name in functions)


def _statements(block: list[Token]) -> Iterator[list[Token]]:
    statement = []
    for token in block:
        ends = token.type == "literal" and token.value == ";"
        if not ends and token.type != "whitespace" and token not in ("<!--", "-->"):
            statement.append(token)
        if statement and (ends or token.type == "{} block"):
            yield statement
            statement = []
    if statement:
        yield statement


def _addresses(tokens: list[Token], strings_too: bool = False) -> Iterator[str]:
    groups = [(tokens, strings_too)]
    for group, strings_are_addresses in groups:
        for token in group:
            if token.type == "url" or (token.type == "string" and strings_are_addresses):
                yield token.value
            elif token.type == "function":
                groups.append(
                    (token.arguments, token.lower_name in ("url", "image-set", "-webkit-image-set"))
                )
