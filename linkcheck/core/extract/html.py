"""Links in HTML, as a browser's parser finds them."""

import re
from contextlib import suppress

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from linkcheck.core import urls
from linkcheck.core.content import XHTML, Kind, media_type
from linkcheck.core.extract.document import MAX_TEXT, Document, Links, Source, UnreadableError, tidy

MAX_TAGS = 2_000_000  # each costs the parser about 200 bytes
ANCHOR = Source("a", "href", Kind.PAGE)
_IMAGES = [Source("img", attribute, Kind.IMAGE) for attribute in ("src", "data-src")]
_EMPTY_XML_ELEMENT = re.compile(r"<(script|style|title|textarea|iframe|a)(\s[^<>]*)?/>")


def read_html(url: str, content_type: str, body: bytes) -> Document:
    if len(body) > MAX_TAGS and body.count(b"<") > MAX_TAGS:
        raise UnreadableError(f"more than {MAX_TAGS:,} tags")
    encoding, text = html_to_unicode(content_type, body, url=url)
    if media_type(content_type) == XHTML:
        # To an HTML parser, <script/> opens a script that swallows the rest of the page.
        text = _EMPTY_XML_ELEMENT.sub(r"<\1\2></\1>", text)
    tree = LexborHTMLParser(text, options=LexborDocumentOptions.WO_EVENTS)

    title = tree.head and tree.head.css_first("title")
    document = Document(url, _base(tree, url, encoding), encoding, tidy(title.text()) if title else "")
    _add_anchors(document, tree)
    for node in tree.tags("img"):
        attributes = node.attributes
        for source in _IMAGES:
            if (raw := attributes.get(source.attribute)) and raw.strip():
                document.add(source, raw, attributes.get("alt") or "")
    return document


def _base(tree: LexborHTMLParser, url: str, encoding: str) -> str:
    for node in tree.tags("base"):
        if "href" in node.attrs:
            with suppress(ValueError):
                return urls.resolve(node.attrs.get("href") or "", url, encoding) or url
            break
    return url


def _add_anchors(document: Document, tree: LexborHTMLParser) -> None:
    """Nearly all links are anchors, so this loop is kept free of calls of our own."""
    raws, texts = document.links[ANCHOR] = Links([], [])
    for node in tree.tags("a"):
        raw = node.attrs.get("href")
        if raw is not None:
            raws.append(raw)
            text = node.text()
            texts.append(text[: MAX_TEXT * 5] if text and not text.isspace() else _label(node))


def _label(anchor: LexborNode) -> str:
    """What stands for the text of a link that has none, such as an icon."""
    if label := anchor.attrs.get("aria-label") or anchor.attrs.get("title"):
        return label
    image = anchor.css_first("img[alt]") if anchor.child else None
    return (image.attrs.get("alt") if image else None) or ""
