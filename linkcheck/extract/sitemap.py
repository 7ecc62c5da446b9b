"""Links in sitemaps: XML, indexes of sitemaps, RSS and Atom, and plain text, each perhaps gzipped."""

import re
from xml.parsers import expat

from linkcheck.core.content import MAX_BODY_BYTES, MAX_BODY_MEGABYTES, Kind
from linkcheck.extract.document import Document, Source, UnreadableError
from linkcheck.extract.limits import refuse_too_many_tags
from linkcheck.transport.compression import GZIP_MAGIC, DamagedError, decompress

MAX_ENTRIES = 50_000  # as in the sitemaps protocol
_MAX_NESTING = 32
_ENTRY = Source("url", "loc", Kind.PAGE, listed=True)
_SOURCES = {
    ("url", "loc"): _ENTRY,
    ("sitemap", "loc"): Source("sitemap", "loc", Kind.FILE, listed=True),
    ("image", "loc"): Source("image", "loc", Kind.IMAGE),
    ("url", "link"): Source("link", "href", Kind.PAGE),  # a translation, with hreflang
    ("video", "thumbnail_loc"): Source("video", "thumbnail_loc", Kind.IMAGE),
    ("video", "content_loc"): Source("video", "content_loc", Kind.MEDIA),
    ("video", "player_loc"): Source("video", "player_loc", Kind.PAGE),
    ("item", "link"): Source("item", "link", Kind.PAGE, listed=True),
    ("entry", "link"): Source("entry", "link", Kind.PAGE, listed=True),
}
_XML_START = re.compile(r"<(\w+:)?(urlset|sitemapindex|rss|feed)\b")


class NotASitemapError(UnreadableError):
    pass


def read_sitemap(url: str, body: bytes) -> Document:
    if body.startswith(GZIP_MAGIC):
        body = _unzipped(body)
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()  # a blank line before <?xml is a common slip
    document = Document(url, url)
    if re.match(rb"https?://", body, re.IGNORECASE):
        _read_lines(document, body)
    elif body.startswith(b"<?xml") or _XML_START.search(body[:4096].replace(b"\0", b"").decode("latin-1")):
        _XmlReader(document).read(body)
    else:
        raise NotASitemapError("it is not a sitemap")
    return document


def _unzipped(body: bytes) -> bytes:
    try:
        body, is_whole = decompress(body, "gzip", MAX_BODY_BYTES + 1)
    except DamagedError:
        is_whole = False
    if len(body) > MAX_BODY_BYTES:
        raise UnreadableError(f"over {MAX_BODY_MEGABYTES} MB when unzipped")
    if not is_whole:
        raise UnreadableError("its compressed data is damaged")
    return body


def _add(document: Document, source: Source, raw: str) -> None:
    if raw := raw.strip():
        document.add(source, raw)
        if source.listed and len(document.links[source].raws) > MAX_ENTRIES:
            raise UnreadableError(f"more than {MAX_ENTRIES:,} entries")


def _read_lines(document: Document, body: bytes) -> None:
    for line in re.finditer(rb"[^\r\n]+", body):
        if not line[0].startswith(b"#"):
            _add(document, _ENTRY, line[0].decode(errors="replace"))


class _XmlReader:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._open = [""]
        self._text: list[str] = []

    def read(self, body: bytes) -> None:
        refuse_too_many_tags(body)
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = parser.AttlistDeclHandler = self._refuse_declaration
        try:
            parser.Parse(body, True)
        except (expat.ExpatError, ValueError, LookupError) as error:
            raise UnreadableError(f"its XML is malformed: {error}") from None

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "html" and len(self._open) == 1:
            raise NotASitemapError("it is a web page, not a sitemap")
        if len(self._open) > _MAX_NESTING:
            raise UnreadableError(f"its XML is nested more than {_MAX_NESTING} deep")
        self._open.append(name.rpartition(":")[2])
        self._text[:] = [attributes.get("href", "")]  # as Atom and hreflang links have it

    def _end(self, name: str) -> None:
        closed = self._open.pop()
        if source := _SOURCES.get((self._open[-1], closed)):
            _add(self._document, source, "".join(self._text))

    def _refuse_declaration(self, *_: object) -> None:
        raise UnreadableError("it declares XML entities or attributes")
