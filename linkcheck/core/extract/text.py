"""What a page says, for telling it from its site's error page."""

import re
import zlib
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

_MAX_CHARACTERS = 32_000  # no error page says more
_UNSEEN = ["script", "style", "noscript", "template", "svg"]
_MENUS = ["nav", "footer", "aside", "select", "a"]
_MOUNT_POINT = "#app, #root, #__next, #__nuxt, #___gatsby, #q-app, app-root, [ng-view], [ui-view]"
_PLEASE_WAIT = re.compile(
    r"javascript|loading|please wait|lädt|laden|chargement|cargando|загруз|加载|読み込", re.I
)
_FOR_SALE = re.compile(
    r"(this|the) domain( name)?( \S+)? (is|may be|might be) (for sale|parked|available for purchase)"
    r"|\w\.\w+ (is|may be) for sale|this web ?site is for sale|buy this domain|parked (free|domain)"
    r"|domain( name)? (has|is) expired|domain( \S+)? (steht zum verkauf|kaufen)"
    r"|domaine( \S+)? est (à|en) ven[dt]|dominio( \S+)? est[aá] (en|a la) venta",
    re.IGNORECASE,
)
_PARKING_SCRIPT = re.compile(
    r"""window\.park\s*=|href\s*=\s*["']/lander\b|sedoparking\.com|parkingcrew\.net"""
)


@dataclass(slots=True)
class PageText:
    title: str
    heading: str
    lines: list[str]  # the text between tags, without menus and links
    whole: bool  # False if there was too much to keep
    links: int  # a checksum of its links and images
    scripted: bool
    shell: bool  # it shows next to nothing until its scripts run
    asks_password: bool
    for_sale: bool


def is_app_shell(tree: LexborHTMLParser) -> bool:
    if tree.css_first("script") is None:
        return False
    mount_point = tree.css_first(_MOUNT_POINT)
    return (
        mount_point is not None and len(mount_point.text(strip=True)) < 40 and not mount_point.css_first("a")
    )


def page_text(tree: LexborHTMLParser, markup: str, title: str) -> PageText:
    """Takes the tree apart."""
    scripted, shell = tree.css_first("script") is not None, is_app_shell(tree)
    links = [
        node.attrs.get("href") or node.attrs.get("src") or "" for node in tree.css("a, img, iframe, frame")
    ]
    tree.strip_tags(_UNSEEN, recursive=True)
    seen = " ".join(_lines(tree))
    heading = tree.css_first("h1")
    heading_text = " ".join(heading.text().split())[:200] if heading else ""

    for menu in tree.css(",".join(_MENUS)):
        menu.remove(recursive=False)
    lines = _lines(tree)
    whole = sum(map(len, lines)) <= _MAX_CHARACTERS
    is_short = len(seen) < 3000
    return PageText(
        title=title,
        heading=heading_text,
        lines=lines if whole else [line for line in lines if len(line) < 200][:300],
        whole=whole,
        links=zlib.crc32(" ".join(links).encode()),
        scripted=scripted,
        shell=shell or (scripted and len(seen) < 200 and (not seen or bool(_PLEASE_WAIT.search(seen)))),
        asks_password=tree.css_first("input[type=password i]") is not None,
        for_sale=is_short and bool(_FOR_SALE.search(f"{title} {seen}") or _PARKING_SCRIPT.search(markup)),
    )


def _lines(tree: LexborHTMLParser) -> list[str]:
    pieces = tree.body.text(separator="\0").split("\0") if tree.body else []
    return [line for piece in pieces if (line := " ".join(piece.split()))]
