"""Extracts a page's visible text, for soft 404 detection."""

import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

_MAX_CHARACTERS = 32_000  # no error page is longer
_MAX_LINK_PATHS = 500
_NOT_THE_PATH = re.compile(r"^.*//[^/]*|^\s*\w+:.*", re.DOTALL)  # either may hold a password or a token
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
_NOT_FOUND = re.compile(
    r"\b404\b|not (be )?found|n.t (be )?f(ou|i)nd|not exist|nicht gefunden|introuvable|non trouvée"
    r"|no encontrada|non trovata|não encontrada|niet gevonden|nie znaleziono|nenalezena|hittades inte"
    r"|ikke fun[nd]et|bulunamad|не найдена|не знайдено|見つかりません|未找到|不存在|찾을 수 없",
    re.IGNORECASE,
)
_SIGN_IN = re.compile(r"(sign|log)[- ]?in\b|anmeld|connexion|iniciar sesi", re.IGNORECASE)
_SIGN_IN_REQUIRED = re.compile(
    r"((log|sign)[- ]?in|authentication|authori[sz]ation) (is )?required|please (log|sign) ?in|not logged in"
    r"|(access|permission) denied|anmeldung erforderlich|zugriff verweigert|connexion (nécessaire|requise)"
    r"|es necesario iniciar sesión|accesso richiesto|aanmelden verplicht|wymagane logowanie",
    re.IGNORECASE,
)
_LITTLE_TEXT = 600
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
    sign_in_form: bool  # and little else
    for_sale: bool
    partial: bool = False  # some of its requests failed while it was rendered
    has_mount_point: bool = False  # an element that a JavaScript framework may render into
    link_paths: list[str] = field(default_factory=list)  # of its first links


def says_not_found(headline: str) -> bool:
    """Whether a headline reads like "not found". Only a hint: the proof is a probe, in any language."""
    return bool(_NOT_FOUND.search(headline))


def demands_sign_in(tree: LexborHTMLParser, headline: str) -> bool:
    """Whether the page is only a "login required" notice, which some wikis send with status 200."""
    if not _SIGN_IN_REQUIRED.fullmatch(headline.strip(" \t\n.!")):
        return False
    is_short = sum(len(node.text()) for node in tree.css("p, pre")) < _LITTLE_TEXT
    offers_it = any(_SIGN_IN.search(link.attrs.get("href") or "") for link in tree.css("a"))
    return is_short and (offers_it or tree.css_first("input[type=password i]") is not None)


def is_app_shell(tree: LexborHTMLParser) -> bool:
    mount_point = tree.css_first(_MOUNT_POINT) if tree.css_first("script") else None
    if mount_point is None or len(mount_point.text(strip=True)) >= 40 or mount_point.css_first("a"):
        return False
    # An article may have an empty place for a widget.
    return sum(len(node.text()) for node in tree.css("p, li, td, pre")) < _LITTLE_TEXT


def page_text(tree: LexborHTMLParser, markup: str, title: str, hide: Callable[[str], str]) -> PageText:
    """Extracts the page's text and features. Modifies the tree."""
    scripted, shell = tree.css_first("script") is not None, is_app_shell(tree)
    links = [
        node.attrs.get("href") or node.attrs.get("src") or "" for node in tree.css("a, img, iframe, frame")
    ]
    links = [link.partition("?")[0] for link in links]  # a query may hold the page's own address
    has_mount_point = tree.css_first(_MOUNT_POINT) is not None
    tree.strip_tags(_UNSEEN, recursive=True)
    seen = " ".join(_lines(tree))
    heading = tree.css_first("h1")
    heading_text = hide(" ".join(heading.text().split()))[:200] if heading else ""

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
        sign_in_form=sum(map(len, lines)) < _LITTLE_TEXT
        and _asks_to_sign_in(tree, f"{title} {heading_text}"),
        for_sale=is_short and bool(_FOR_SALE.search(f"{title} {seen}") or _PARKING_SCRIPT.search(markup)),
        has_mount_point=has_mount_point,
        link_paths=list({hide(_NOT_THE_PATH.sub("", link))[:300] for link in links[:_MAX_LINK_PATHS]}),
    )


def _asks_to_sign_in(tree: LexborHTMLParser, headline: str) -> bool:
    if says_not_found(headline):
        return False
    asks_who = _SIGN_IN.search(headline) and tree.css_first("input, button")
    return bool(asks_who or tree.css_first("input[type=password i]"))


def _lines(tree: LexborHTMLParser) -> list[str]:
    pieces = tree.body.text(separator="\0").split("\0") if tree.body else []
    return [line for piece in pieces if (line := " ".join(piece.split()))]
