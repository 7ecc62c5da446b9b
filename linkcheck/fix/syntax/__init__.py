"""Where each kind of source file has its links."""

from collections.abc import Callable
from pathlib import PurePath

from linkcheck.fix.syntax import css, html, markdown, rst
from linkcheck.fix.syntax.link import Link

HTML_ENDINGS = (".html", ".htm", ".xhtml")
MARKDOWN_ENDINGS = (".md", ".markdown", ".mdown", ".mkd")
PROSE_ENDINGS = (*MARKDOWN_ENDINGS, ".mdx", ".rst", ".rest")
READERS: dict[str, Callable[[str], list[Link]]] = {
    **dict.fromkeys(HTML_ENDINGS, html.links),
    **dict.fromkeys(MARKDOWN_ENDINGS, markdown.links),
    ".mdx": markdown.mdx_links,
    ".rst": rst.links,
    ".rest": rst.links,
    ".css": css.links,
}


def links_in(name: PurePath, text: str) -> list[Link]:
    """In the order of the text."""
    # The readers see one kind of line end, with every character still in its place.
    text = text.replace("\r\n", " \n").replace("\r", "\n")
    return sorted(READERS[name.suffix.lower()](text), key=lambda link: link.start)
