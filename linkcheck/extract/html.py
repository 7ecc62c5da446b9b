"""Links in HTML, as a browser's parser finds them."""

import re
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, SelectolaxError
from w3lib.encoding import html_to_unicode

from linkcheck.core import urls
from linkcheck.core.content import XHTML, Kind, media_type
from linkcheck.core.facts import Need
from linkcheck.extract import elements
from linkcheck.extract.anchors import read_anchors
from linkcheck.extract.css import add_css
from linkcheck.extract.document import ANCHOR, MAX_TEXT, MAX_UNTIDY_TEXT, Document, Links, Source
from linkcheck.extract.limits import refuse_runaway_html
from linkcheck.extract.text import demands_sign_in, page_text, says_not_found

_ACTION = ANCHOR._replace(acts=True)
_BUTTON = ANCHOR._replace(is_button=True)
_UNWRITTEN = ANCHOR._replace(is_unwritten=True)
_EMPTY_XML_ELEMENT = re.compile(r"<(script|style|title|textarea|iframe|a)(\s[^<>]*)?/>")
# Ruling out the commonest elements first halves the time that the selector takes.
_LOADING = (
    f":not(span,a,p,code,li,div,td,em,dd,dt):is({','.join(elements.ELEMENTS)},style,template[shadowrootmode])"
)
_STYLING = ("style", *elements.BACKGROUNDS)
_METHOD_ATTRIBUTES = ("data-method", "data-turbo-method", "data-ajax-method")
_UNSAFE_METHODS = ("post", "put", "patch", "delete")
_CONFIRMING = (
    "data-confirm",
    "data-turbo-confirm",
    "data-ajax-confirm",
    "data-confirm-message",
    "hx-confirm",
)
_MAY_ACT = "a:is({})".format(
    ",".join(
        f"[{name}]"
        for name in (*_METHOD_ATTRIBUTES, *_CONFIRMING, "onclick", *(f"hx-{m}" for m in _UNSAFE_METHODS))
    )
)
# The exceptions mark links that visitors have written.
_NOT_TO_FOLLOW = (
    "a[rel~=nofollow i]:not([rel~=ugc i], [rel~=external i], [rel~=noopener i], [rel~=noreferrer i])"
)
_LIKE_A_BUTTON = "a:is([role=button], [onclick], [data-remote], [data-action], [hx-get], [class*=danger])"
# How wikis mark a link to a missing page.
_MARKED_UNWRITTEN = """:is(
    a[href*="redlink=1"], a.new[href*="wpDestFile="],
    a.wikilink2:not(.media), a.missing.wiki, a.wiki-page.new, a.nonexistent,
    a.createlink, a.createlinktext, a.internal.absent, a.is-invalid-page,
    .wikicreatelink > a, .foswikiNewLink > a
)"""
# No author has written these: editors' names, and the tab for a page's discussion.
_UNWRITTEN_TOOL_LINKS = f"{_MARKED_UNWRITTEN}[href]:is([class*=user], [rel=discussion], [id^=ca-] a)"
# The older doctypes give quirks mode, unless they are strict or name their DTD's address.
_STANDARD_DOCTYPE = re.compile(rb'<!doctype\s+html\s*(?:>|system|[^>]*(?:xhtml|4\.01//|4\.01[^>]*"http))')
_ASKS_FIRST = re.compile(r"confirm\w*\s*\(", re.IGNORECASE)

Root = LexborHTMLParser | LexborNode


class _Markup:
    """A parsed document with its source, which is far quicker to search for a name than the tree."""

    def __init__(self, text: str) -> None:
        encoded = text.encode(errors="replace")
        refuse_runaway_html(encoded)
        try:
            self.tree = LexborHTMLParser(encoded, options=LexborDocumentOptions.WO_EVENTS)
        except SelectolaxError:  # it accepts any markup, so only memory can have run out
            raise MemoryError from None
        self._source = encoded.lower()

    def has_standard_doctype(self) -> bool:
        return bool(_STANDARD_DOCTYPE.search(self._source, 0, 4096))

    def mentions(self, name: str) -> bool:
        return name.encode() in self._source


def read_html(
    url: str, content_type: str, body: bytes, needs: int = Need.PAGE, hide: Callable[[str], str] | None = None
) -> Document:
    """Parses a page. In a signed-in scan, `hide` replaces the user's secrets."""
    encoding, text = html_to_unicode(content_type, body, url=url)
    if media_type(content_type) == XHTML:
        # To an HTML parser, <script/> opens a script that swallows the rest of the page.
        text = _EMPTY_XML_ELEMENT.sub(r"<\1\2></\1>", text)
    markup = _Markup(text)
    tree = markup.tree

    title = tree.head and tree.head.css_first("title")
    document = Document(url, url, encoding, hide=hide or str)
    document.title = document.cut(" ".join(title.text().split()), MAX_TEXT) if title else ""
    base = _base(tree, url, encoding) if markup.mentions("<base") else url
    if needs & Need.PAGE:
        document.base = base
        _add_links(document, markup, signed_in=hide is not None)
        _read_policies(document, markup)
        heading = tree.css_first("h1") if markup.mentions("<h1") else None
        heading_text = heading.text()[:200] if heading else ""
        document.says_not_found = says_not_found(f"{document.title} {heading_text}")
        document.demands_sign_in = demands_sign_in(tree, heading_text or document.title)
    if needs & Need.ANCHORS:
        document.anchors = read_anchors(tree, base)
    asks_for_a_password = needs & Need.PAGE and markup.mentions('type="password"')
    if needs & Need.TEXT or document.says_not_found or asks_for_a_password:
        document.text = page_text(tree, text, document.title, document.hide)  # last: it modifies the tree
    return document


def _read_policies(document: Document, markup: _Markup) -> None:
    document.is_in_quirks_mode = not markup.has_standard_doctype()
    for meta in markup.tree.tags("meta"):
        attributes = meta.attributes
        name = (attributes.get("name") or attributes.get("http-equiv") or "").lower()
        value = (attributes.get("content") or "").strip().lower()
        if name == "robots":
            document.is_noindex |= "noindex" in value or value == "none"
        elif name == "referrer":
            document.referrer_policy = value
        elif name == "content-security-policy":
            document.security_policy += f";{value}"


def _base(tree: LexborHTMLParser, url: str, encoding: str) -> str:
    for node in tree.tags("base"):
        if "href" in node.attrs:
            with suppress(ValueError):
                return urls.resolve(node.attrs.get("href") or "", url, encoding) or url
            break
    return url


def _add_links(document: Document, page: _Markup, signed_in: bool) -> None:
    document.links[ANCHOR] = Links([], [])
    roots: deque[tuple[_Markup, Root]] = deque([(page, page.tree)])
    while roots:
        markup, root = roots.popleft()
        if markup.mentions("wiki") and root.css_first(_MARKED_UNWRITTEN):
            for node in root.css(_UNWRITTEN_TOOL_LINKS):
                del node.attrs["href"]
            _take(document, _UNWRITTEN, root.css(_MARKED_UNWRITTEN))
        if any(map(markup.mentions, ("-method", "confirm", "hx-"))):
            _take(document, _ACTION, filter(_acts, root.css(_MAY_ACT)))
        if markup.mentions("nofollow"):
            _take(document, _BUTTON, root.css(_NOT_TO_FOLLOW))
        if signed_in:
            _take(document, _BUTTON, root.css(_LIKE_A_BUTTON))
        _add_anchors(document, root)
        for node in root.css(_LOADING):
            _add_element(document, node)
            # Selectors do not reach into these.
            if node.tag == "template":
                roots += [(markup, shadow) for shadow in node.template_fragments()[:1]]
            elif node.tag == "iframe" and (source := node.attrs.get("srcdoc")):
                inner = _Markup(source)
                roots.append((inner, inner.tree))
        if styling := ",".join(f"[{name}]" for name in _STYLING if markup.mentions(name)):
            for node in {node.mem_id: node for node in root.css(styling)}.values():
                _add_styles(document, node)


def _add_anchors(document: Document, root: Root) -> None:
    """Adds the <a> links. Nearly all links are of this kind, so this is the fast path."""
    raws, texts = document.links[ANCHOR]
    for node in root.tags("a") if isinstance(root, LexborHTMLParser) else root.css("a"):
        raw = node.attrs.get("href") or _rare_href(node)
        if raw is not None:
            raws.append(raw)
            text = node.text()
            if not text or text.isspace():
                text = _label(node)
            texts.append(text if len(text) <= MAX_UNTIDY_TEXT else document.cut(text, MAX_UNTIDY_TEXT))


def _rare_href(anchor: LexborNode) -> str | None:
    attributes = anchor.attributes
    return "" if "href" in attributes else attributes.get("xlink:href")


def _take(document: Document, source: Source, anchors: Iterable[LexborNode]) -> None:
    """Moves links from the tree to the document."""
    for node in anchors:
        attributes = node.attributes
        if "href" in attributes:
            document.add(source, attributes["href"] or "", node.text().strip() or _label(node))
            del node.attrs["href"]


def _acts(anchor: LexborNode) -> bool:
    """Whether a script turns a click into something other than a GET, or asks for confirmation."""
    attributes = anchor.attributes
    method = next(filter(None, map(attributes.get, _METHOD_ATTRIBUTES)), "")
    if method.lower() in _UNSAFE_METHODS or any(f"hx-{method}" in attributes for method in _UNSAFE_METHODS):
        return True
    asks = any(name in attributes for name in _CONFIRMING)
    return asks or bool(_ASKS_FIRST.search(attributes.get("onclick") or ""))


def _label(anchor: LexborNode) -> str:
    """A label for a link without text, such as an icon: its aria-label, title or alt text."""
    if label := anchor.attrs.get("aria-label") or anchor.attrs.get("title"):
        return label
    image = anchor.css_first("img[alt]") if anchor.child else None
    return (image.attrs.get("alt") if image else None) or ""


def _add_element(document: Document, node: LexborNode) -> None:
    element, attributes = node.tag or "", node.attributes
    if element == "style" and (attributes.get("type") or "text/css").lower() == "text/css":
        add_css(document, node.text(), element)
    parent = (node.parent and node.parent.tag) or "" if element in ("source", "img") else ""
    relations = (attributes.get("rel") or "").lower() if element == "link" else ""
    for name, kind, raw in elements.references(element, attributes, parent):
        source = Source(
            element,
            name,
            kind,
            is_icon="icon" in relations,
            is_canonical="canonical" in relations,
            exact_type=kind is Kind.SCRIPT and elements.is_a_module(attributes),
            referrer_policy=(attributes.get("referrerpolicy") or "").lower()[:40],
            is_in_an_image_set=name.endswith("srcset") or parent == "picture" or "srcset" in attributes,
            is_fallback=elements.is_fallback(name, attributes),
        )
        document.add(source, raw, attributes.get("alt") or attributes.get("title") or "")


def _add_styles(document: Document, node: LexborNode) -> None:
    element, attributes = node.tag or "", node.attributes
    if "(" in (style := attributes.get("style") or ""):
        add_css(document, style, element, "style")
    for name, raw in elements.backgrounds(element, attributes):
        document.add(Source(element, name, Kind.IMAGE), raw)
