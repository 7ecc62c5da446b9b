"""Links in HTML, as a browser's parser finds them."""

import re
from collections import deque
from contextlib import suppress

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from linkcheck.core import urls
from linkcheck.core.content import XHTML, Kind, media_type
from linkcheck.core.extract import elements
from linkcheck.core.extract.css import add_css
from linkcheck.core.extract.document import MAX_TEXT, Document, Links, Source, tidy
from linkcheck.core.extract.limits import refuse_runaway_html
from linkcheck.core.extract.text import is_app_shell, page_text, says_not_found
from linkcheck.core.facts import Need

ANCHOR = Source("a", "href", Kind.PAGE)
_ACTION = ANCHOR._replace(acts=True)
_EMPTY_XML_ELEMENT = re.compile(r"<(script|style|title|textarea|iframe|a)(\s[^<>]*)?/>")
# Ruling out the commonest elements first halves the time that the selector takes.
_LOADING = (
    f":not(span,a,p,code,li,div,td,em,dd,dt):is({','.join(elements.ELEMENTS)},style,template[shadowrootmode])"
)
_STYLED = ",".join(['[style*="("]', *(f"[{name}]" for name in elements.BACKGROUNDS)])
_PLAIN = frozenset({"href", "class", "title", "id", "rel", "target", "accesskey"})
_METHOD_ATTRIBUTES = ("data-method", "data-turbo-method", "data-ajax-method")
_UNSAFE_METHODS = ("post", "put", "patch", "delete")

Root = LexborHTMLParser | LexborNode


def read_html(
    url: str, content_type: str, body: bytes, needs: int = Need.PAGE, signed_in: bool = False
) -> Document:
    encoding, markup = html_to_unicode(content_type, body, url=url)
    if media_type(content_type) == XHTML:
        # To an HTML parser, <script/> opens a script that swallows the rest of the page.
        markup = _EMPTY_XML_ELEMENT.sub(r"<\1\2></\1>", markup)
    tree = _parse(markup)

    title = tree.head and tree.head.css_first("title")
    document = Document(url, url, encoding, tidy(title.text()) if title else "")
    if needs & Need.PAGE:
        document.base = _base(tree, url, encoding)
        _add_links(document, tree, signed_in)
        heading = tree.css_first("h1")
        document.says_not_found = says_not_found(
            f"{document.title} {heading.text()[:200] if heading else ''}"
        )
    if needs & Need.ANCHORS:
        document.anchors = _anchors(tree)
    if needs & Need.TEXT or document.says_not_found:
        document.text = page_text(tree, markup, document.title)  # last, as it takes the tree apart
    return document


def _parse(markup: str) -> LexborHTMLParser:
    encoded = markup.encode(errors="replace")
    refuse_runaway_html(encoded)
    return LexborHTMLParser(encoded, options=LexborDocumentOptions.WO_EVENTS)


def _base(tree: LexborHTMLParser, url: str, encoding: str) -> str:
    for node in tree.tags("base"):
        if "href" in node.attrs:
            with suppress(ValueError):
                return urls.resolve(node.attrs.get("href") or "", url, encoding) or url
            break
    return url


def _add_links(document: Document, tree: LexborHTMLParser, signed_in: bool) -> None:
    document.links[ANCHOR] = Links([], [])
    roots: deque[Root] = deque([tree])
    while roots:
        root = roots.popleft()
        _add_anchors(document, root, signed_in)
        for node in root.css(_LOADING):
            roots += _add_element(document, node)
        for node in {node.mem_id: node for node in root.css(_STYLED)}.values():
            _add_styles(document, node)


def _add_anchors(document: Document, root: Root, signed_in: bool) -> None:
    """Nearly all links are anchors, so the plain ones take the shortest way."""
    raws, texts = document.links[ANCHOR]
    for node in root.tags("a") if isinstance(root, LexborHTMLParser) else root.css("a"):
        attributes = node.attributes
        raw = attributes["href"] or "" if "href" in attributes else attributes.get("xlink:href")
        if raw is None:
            continue
        text = node.text()
        text = text[: MAX_TEXT * 5] if text and not text.isspace() else _label(node)
        if not _PLAIN.issuperset(attributes) and _acts(attributes, signed_in):
            document.add(_ACTION, raw, text)
        else:
            raws.append(raw)
            texts.append(text)


def _acts(attributes: elements.Attributes, signed_in: bool) -> bool:
    """Whether a script turns a click into something other than a GET, or asks before it lets it through."""
    method = next(filter(None, map(attributes.get, _METHOD_ATTRIBUTES)), "")
    if method.lower() in _UNSAFE_METHODS or any(f"hx-{method}" in attributes for method in _UNSAFE_METHODS):
        return True
    asks = "data-confirm" in attributes or "data-turbo-confirm" in attributes
    return signed_in and (asks or "confirm(" in (attributes.get("onclick") or ""))


def _label(anchor: LexborNode) -> str:
    """What stands for the text of a link that has none, such as an icon."""
    if label := anchor.attrs.get("aria-label") or anchor.attrs.get("title"):
        return label
    image = anchor.css_first("img[alt]") if anchor.child else None
    return (image.attrs.get("alt") if image else None) or ""


def _add_element(document: Document, node: LexborNode) -> list[Root]:
    """Returns the documents within the element, which selectors do not reach."""
    element, attributes = node.tag or "", node.attributes
    if element == "template":
        return [*node.template_fragments()[:1]]
    if element == "style" and (attributes.get("type") or "text/css").lower() == "text/css":
        add_css(document, node.text(), element)
    parent = (node.parent and node.parent.tag) or "" if element == "source" else ""
    for name, kind, raw in elements.references(element, attributes, parent):
        document.add(Source(element, name, kind), raw, attributes.get("alt") or attributes.get("title") or "")
    inner = attributes.get("srcdoc") if element == "iframe" else None
    return [_parse(inner)] if inner else []


def _add_styles(document: Document, node: LexborNode) -> None:
    element, attributes = node.tag or "", node.attributes
    add_css(document, attributes.get("style") or "", element, "style")
    for name, raw in elements.backgrounds(element, attributes):
        document.add(Source(element, name, Kind.IMAGE), raw)


def _anchors(tree: LexborHTMLParser) -> list[str] | None:
    """None if the markup cannot tell: scripts draw the page, or it sends visitors on."""
    refreshes = tree.css("meta[http-equiv=refresh i]")
    if is_app_shell(tree) or any(
        elements.refresh_target(meta.attrs.get("content") or "") for meta in refreshes
    ):
        return None
    names = [node.id for node in tree.css("[id]")] + [node.attrs.get("name") for node in tree.css("a[name]")]
    return [name for name in names if name]
