"""Links in CSS."""

import re
from collections.abc import Iterator
from typing import Any

import tinycss2

from linkcheck.fix.syntax import escapes
from linkcheck.fix.syntax.link import Link, Parsed, line_starts

_MAY_LINK = re.compile(r"url\(|@import|image-set\(", re.IGNORECASE)
_UNQUOTED = re.compile(r"[^(]*\(\s*((?:\\[0-9a-fA-F]{1,6}\s?|\\.|[^\s)\\])*)")
_QUOTED = re.compile(r"""(?P<quote>["'])(?P<inside>(?:\\.|(?!(?P=quote))[^\\])*)""", re.DOTALL)
_TAKE_STRINGS = ("url", "image-set", "-webkit-image-set")
_NAME_NO_LINK = ("namespace", "document", "-moz-document")

Token = Any  # tinycss2 has no type annotations


def parse(text: str) -> Parsed:
    return Parsed(links(text), [])


def links(text: str) -> list[Link]:
    if not _MAY_LINK.search(text):
        return []
    text = text.replace("\f", "\n")  # tinycss2 counts it as a line end
    starts = line_starts(text)
    found = []
    for token in _addresses(tinycss2.parse_component_value_list(text, skip_comments=True)):
        position = starts[token.source_line - 1] + token.source_column - 1
        if token.type == "url" and (match := _UNQUOTED.match(text, position)):
            found.append(Link(*match.span(1), token.value, escapes.in_css))
        elif token.type == "string" and (match := _QUOTED.match(text, position)):
            found.append(Link(*match.span("inside"), token.value, escapes.in_css_string))
    return found


def _addresses(sheet: list[Token]) -> Iterator[Token]:
    groups = [(sheet, False)]
    for group, strings_are_addresses in groups:  # grows as it goes, so nesting needs no recursion
        rule, follows_import = "", False
        for token in group:
            if token.type == "whitespace":
                continue
            if token.type == "at-keyword":
                rule = token.lower_value
            elif token.type == "{} block":
                groups.append((token.content, False))
                rule = ""
            elif token == ";":
                rule = ""
            elif rule in _NAME_NO_LINK:
                continue
            elif token.type == "function":
                groups.append((token.arguments, token.lower_name in _TAKE_STRINGS))
            elif token.type == "url" or (
                token.type == "string" and (strings_are_addresses or follows_import)
            ):
                yield token
            follows_import = token.type == "at-keyword" and rule == "import"
