"""Decides which response bodies to read, and in which format."""

import re
from enum import StrEnum
from functools import lru_cache

from linkcheck.core import urls
from linkcheck.core.facts import Need, Sniffed

XHTML = "application/xhtml+xml"
PDF = "application/pdf"
MAX_BODY_MEGABYTES = 64  # after decompression
MAX_BODY_BYTES = MAX_BODY_MEGABYTES * 2**20
SNIFF_BYTES = 1024
_MEDIA_TYPE = re.compile(r"(?:^|,)\s*([\w.+-]+/[\w.+-]+)")
_UNTYPED = frozenset({"", "unknown/unknown", "application/unknown"})
_DOWNLOADS = _UNTYPED | {
    "application/octet-stream",
    "binary/octet-stream",
    "application/download",
    "application/force-download",
    "application/x-download",
}
_HTML_START = re.compile(
    rb"\s*<(?:!doctype html|!--|\?xml[^>]*>\s*<(?:!doctype )?html"
    rb"|(?:html|head|body|script|style|title|meta|link|iframe|table|div|font|h1|br|a|b|p)[\s>])",
    re.IGNORECASE,
)
_HTML_DOCUMENT = re.compile(rb"\s*(?:<!--.*?-->\s*)?<(?:!doctype )?html", re.IGNORECASE | re.DOTALL)
# The signatures of PNG, JPEG, GIF, WebP, BMP, icons and cursors, AVIF and HEIC, JPEG XL and TIFF.
_BITMAP = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM|\0\0[\1\2]\0|....ftyp|\xff\x0a|....JXL |II\*\0|MM\0\*",
    re.DOTALL,
)


class Kind(StrEnum):
    """What a reference loads."""

    PAGE = "page"
    IMAGE = "image"
    STYLESHEET = "stylesheet"
    SCRIPT = "script"
    FONT = "font"
    MEDIA = "media"
    FRAME = "frame"
    FILE = "file"


class Format(StrEnum):
    HTML = "html"
    CSS = "css"
    SITEMAP = "sitemap"
    PDF = "pdf"
    RAW = "raw"
    START = "start"  # only its first bytes


_FILE_ENDINGS = frozenset(
    """apng avif bmp gif heic ico jpeg jpg png svg tif tiff webp
    aac avi flac m4a m4v mkv mov mp3 mp4 mpeg mpg oga ogg ogv opus vtt wav webm wmv
    css js json map mjs wasm eot otf ttf woff woff2
    csv doc docx epub ics odp ods odt pdf ppt pptx ps rtf txt xls xlsx
    7z apk bin bz2 deb dmg exe gz img iso jar msi pkg rar rpm tar tgz whl xz zip zst""".split()  # noqa: SIM905
)


def names_a_file(url: str) -> bool:
    """Whether the URL has the extension of a file that is not a page. Content-Type overrides this."""
    return urls.path_of(url).rpartition(".")[2].lower() in _FILE_ENDINGS


def may_name_a_pdf(url: str) -> bool:
    return not names_a_file(url) or urls.path_of(url).lower().endswith(".pdf")


def may_hide_a_pdf(needs: int, content_type: str) -> bool:
    """Whether a PDF is wanted, and only the first bytes can tell that this is one."""
    return bool(needs & Need.PDF) and media_type(content_type) in _DOWNLOADS


@lru_cache(maxsize=256)
def media_type(content_type: str) -> str:
    """The media type in a Content-Type header, or "". As in browsers, the last one counts."""
    types = _MEDIA_TYPE.findall(content_type.lower())
    return types[-1] if types else ""


def is_html(content_type: str) -> bool:
    return media_type(content_type) in ("text/html", XHTML)


def format_of(needs: int, content_type: str, first_bytes: bytes | None = None) -> Format | None:
    """How to read a body for these needs. Without `first_bytes`, an untyped body may be a page."""
    media = media_type(content_type)
    if needs & (Need.RAW | Need.BROWSER):
        return Format.RAW
    if needs & Need.PDF:
        begins_as_one = (first_bytes or b"").startswith(b"%PDF-")
        if media in (PDF, "application/x-pdf") or (begins_as_one and media in _DOWNLOADS):
            return Format.PDF
    if needs & Need.MARKUP:
        if is_html(content_type):
            return Format.HTML
        if media in _UNTYPED and (first_bytes is None or _looks_like_html(first_bytes)):
            return Format.HTML
    if needs & Need.STYLESHEET and (media == "text/css" or media in _UNTYPED):
        return Format.CSS
    if needs & Need.SITEMAP:
        return Format.SITEMAP
    return Format.START if needs & Need.SNIFF else None


def sniff(body: bytes) -> Sniffed:
    if not body:
        return Sniffed.EMPTY
    if _HTML_DOCUMENT.match(body, 0, SNIFF_BYTES):
        return Sniffed.HTML
    if _BITMAP.match(body):
        return Sniffed.BITMAP
    # Old scripts and stylesheets begin with "<!--" too.
    return Sniffed.HTML if _looks_like_html(body) and not body.lstrip().startswith(b"<!--") else Sniffed.OTHER


def _looks_like_html(first_bytes: bytes) -> bool:
    # Without byte-order marks and zero bytes, UTF-16 markup reads as ASCII.
    return bool(_HTML_START.match(first_bytes[:SNIFF_BYTES].translate(None, b"\x00\xef\xbb\xbf\xfe\xff")))
