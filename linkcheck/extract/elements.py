"""Which attributes of which elements a browser loads something from."""

import re
from collections.abc import Iterator, Mapping

from linkcheck.core.content import Kind

Attributes = Mapping[str, str | None]

_LAZY_IMAGE = ("data-src", "data-srcset", "data-lazy-src", "data-lazy-srcset", "data-lazy", "data-original")
_SVG_HREF = ("href", "xlink:href")
_LOADS: dict[str, dict[str, Kind]] = {
    "img": dict.fromkeys(("src", "srcset", *_LAZY_IMAGE), Kind.IMAGE),
    "image": dict.fromkeys(_SVG_HREF, Kind.IMAGE),
    "use": dict.fromkeys(_SVG_HREF, Kind.IMAGE),
    "area": {"href": Kind.PAGE},
    "frame": {"src": Kind.FRAME},
    "iframe": {"src": Kind.FRAME, "data-src": Kind.FRAME, "data-lazy-src": Kind.FRAME},
    "video": {"src": Kind.MEDIA, "data-src": Kind.MEDIA, "poster": Kind.IMAGE, "data-poster": Kind.IMAGE},
    "audio": {"src": Kind.MEDIA},
    "track": {"src": Kind.MEDIA},
    "object": {"data": Kind.FILE},
    "embed": {"src": Kind.FILE},
}
_SOURCE_LOADS = {
    "picture": dict.fromkeys(("srcset", "data-srcset", "data-lazy-srcset"), Kind.IMAGE),
    **{player: {"src": Kind.MEDIA, "data-src": Kind.MEDIA} for player in ("video", "audio")},
}
_SCRIPT_LOADS = dict.fromkeys(("src", "data-rocket-src", *_SVG_HREF), Kind.SCRIPT)
ELEMENTS = (*_LOADS, "source", "link", "script", "meta", "input")
BACKGROUNDS = ("background", "data-bg", "data-background-image")
_HAVE_BACKGROUND = ("body", "table", "thead", "tbody", "tfoot", "tr", "td", "th")

# Not here: connection hints, pingback and the like, which name something that no visitor loads or opens.
_RELATIONS = {
    "stylesheet": Kind.STYLESHEET,
    "modulepreload": Kind.SCRIPT,
    **dict.fromkeys(("icon", "mask-icon", "image_src", "apple-touch-startup-image"), Kind.IMAGE),
    **dict.fromkeys(("apple-touch-icon", "apple-touch-icon-precomposed"), Kind.IMAGE),
    **dict.fromkeys(("preload", "prefetch", "manifest"), Kind.FILE),
    **dict.fromkeys(("canonical", "alternate", "next", "prev", "search"), Kind.PAGE),
}
_PRELOADS = {"style": Kind.STYLESHEET, "script": Kind.SCRIPT, "image": Kind.IMAGE, "font": Kind.FONT}
_PREVIEW_IMAGE = re.compile(r"og:image(:url|:secure_url)?|twitter:image(:src)?|msapplication-tileimage")
# Cloudflare's Rocket Loader and WP Rocket change a script's type, and run it later.
_SCRIPT_TYPE = re.compile(
    r"([0-9a-f]+-)?(|module|(text|application)/(x-)?(java|ecma|j|live)script(1\.\d)?)|.*rocketlazyloadscript"
)
_REFRESH = re.compile(
    r"""\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.IGNORECASE | re.DOTALL
)
# An address may hold commas, but does not end in one; a comma within parentheses separates nothing.
_SRCSET_CANDIDATE = re.compile(r"([^\t\n\f\r ,][^\t\n\f\r ]*)(?:(?<=,)|(?:[^,(]|\([^)]*\)?)*)")
_REPLACES_SRC = re.compile(r"\s(\d+w|1x)\b|^\S+$")
_LAZY_PLACEHOLDER = re.compile(r"[{}]|^holder\.js|^[^/.]*$")


def references(element: str, attributes: Attributes, parent: str) -> Iterator[tuple[str, Kind, str]]:
    """The attribute, kind and text of each link in an element."""
    for name, kind in _loads(element, attributes, parent).items():
        if not (value := attributes.get(name)):
            continue
        if value.startswith(("#", "//:0")) and kind not in (Kind.PAGE, Kind.FRAME):
            continue  # a part of the page itself, or a placeholder
        for raw in split_srcset(value) if name.endswith("srcset") else [value]:
            if raw.strip() and not (name.startswith("data-") and _LAZY_PLACEHOLDER.search(raw)):
                yield name, kind, raw
    is_refresh = element == "meta" and _word(attributes, "http-equiv") == "refresh"
    if is_refresh and (target := refresh_target(attributes.get("content") or "")):
        yield "content", Kind.PAGE, target


def is_a_module(attributes: Attributes) -> bool:
    is_preloaded = "modulepreload" in _word(attributes, "rel") and _word(attributes, "as") in ("", "script")
    return is_preloaded or _word(attributes, "type") == "module"


def is_fallback(name: str, attributes: Attributes) -> bool:
    """Whether only old browsers load this attribute's address."""
    return "nomodule" in attributes or (
        name == "src" and bool(_REPLACES_SRC.search(_word(attributes, "srcset")))
    )


def backgrounds(element: str, attributes: Attributes) -> Iterator[tuple[str, str]]:
    for name in BACKGROUNDS:
        if not (raw := attributes.get(name)):
            continue
        applies = element in _HAVE_BACKGROUND if name == "background" else "(" not in raw
        if applies and not _LAZY_PLACEHOLDER.search(raw):
            yield name, raw


def split_srcset(value: str) -> list[str]:
    return [candidate.rstrip(",") for candidate in _SRCSET_CANDIDATE.findall(value)]


def refresh_target(instruction: str) -> str:
    """The address, as written, in a Refresh header or its meta element."""
    match = _REFRESH.match(instruction)
    return (match[1] or match[2] or match[3] or "").strip() if match else ""


def _loads(element: str, attributes: Attributes, parent: str) -> Mapping[str, Kind]:
    match element:
        case "link":
            return _link_loads(attributes)
        case "source":
            return _SOURCE_LOADS.get(parent, {})
        case "script":
            return _SCRIPT_LOADS if _SCRIPT_TYPE.fullmatch(_word(attributes, "type")) else {}
        case "input":
            return {"src": Kind.IMAGE} if _word(attributes, "type") == "image" else {}
        case "meta":
            is_preview = any(
                _PREVIEW_IMAGE.fullmatch(_word(attributes, name)) for name in ("property", "name")
            )
            return {"content": Kind.IMAGE} if is_preview else {}
        case "iframe" if "srcdoc" in attributes:
            return {}
    return _LOADS.get(element, {})


def _link_loads(attributes: Attributes) -> Mapping[str, Kind]:
    relations = _word(attributes, "rel").split()
    kind = next((kind for relation, kind in _RELATIONS.items() if relation in relations), None)
    if "preload" in relations and kind is Kind.FILE:
        return {"href": _PRELOADS.get(_word(attributes, "as"), kind), "imagesrcset": Kind.IMAGE}
    if kind is Kind.PAGE and (media := _word(attributes, "type")) not in ("", "text/html"):
        # Feeds are for people; oEmbed and JSON forms of the page are endpoints for programs.
        return {"href": Kind.FILE} if "rss" in media or "atom" in media else {}
    return {"href": kind} if kind else {}


def _word(attributes: Attributes, name: str) -> str:
    return (attributes.get(name) or "").strip().lower()
