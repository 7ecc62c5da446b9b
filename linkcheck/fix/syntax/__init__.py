"""Parsers that locate the links in each kind of source file."""

from collections.abc import Callable
from pathlib import PurePath

from linkcheck.fix.syntax import css, html, markdown, rst
from linkcheck.fix.syntax.link import Link, Parsed

HTML_ENDINGS = (".html", ".htm", ".xhtml")
MARKDOWN_ENDINGS = (".md", ".markdown", ".mdown", ".mkd")
PROSE_ENDINGS = (*MARKDOWN_ENDINGS, ".mdx", ".rst", ".rest")
READERS: dict[str, Callable[[str], Parsed]] = {
    **dict.fromkeys(HTML_ENDINGS, html.parse),
    **dict.fromkeys(MARKDOWN_ENDINGS, markdown.parse),
    ".mdx": markdown.parse_mdx,
    ".rst": rst.parse,
    ".rest": rst.parse,
    ".css": css.parse,
}


def parse(name: PurePath, text: str) -> Parsed:
    """Parses a file by its extension. The links are in text order."""
    # Normalise line endings without moving any character.
    parsed = READERS[name.suffix.lower()](text.replace("\r\n", " \n").replace("\r", "\n"))
    parsed.links.sort(key=lambda link: link.start)
    return parsed


def links_in(name: PurePath, text: str) -> list[Link]:
    return parse(name, text).links
