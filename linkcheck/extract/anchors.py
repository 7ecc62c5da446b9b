"""A page's anchors, and the signs that its scripts make more."""

import re
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkcheck.core import urls
from linkcheck.core.page_anchors import PageAnchors, gist
from linkcheck.extract.elements import refresh_target
from linkcheck.extract.text import is_app_shell

_MOST_HINTS = 2000
# By a script's file name: those that draw a whole document, and those that give ids to its headings.
_DRAWS_THE_PAGE = re.compile(r"\b(respec|docsify|redoc|rapidoc|swagger-ui|markdeep|zero-md)\b", re.IGNORECASE)
_NAMES_HEADINGS = re.compile(
    r"\b(anchor-?js|anchor(\.min)?\.js|anchorific|tocify|bootstrap-toc)\b", re.IGNORECASE
)
_SELECTS_HEADINGS = re.compile(r"""["'`, ]h[1-6]["'`,:]""")
_SETS_AN_ID = re.compile(r"""\.id\s*=[^=]|(setAttribute|attr)\(\s*["']id["']\s*,""")
# As in id="a" within a string, el.id = 'a' and {"id":"a"}.
_ID_IN_A_SCRIPT = re.compile(
    r"""id(?<![\w-]id)\\*"?\s?[=:]\s?\\*["']((?:[^\s"'\\<>]|\\u\w{4}){1,200})\\*["']"""
)
_ESCAPED_CHARACTER = re.compile(r"\\u([0-9a-cefA-CEF][0-9a-fA-F]{3})")  # but for halves of a pair
_READS_THE_FRAGMENT = re.compile(r"\.hash\b|location\.href\s*[.,)]")
_QUOTED_FRAGMENT = re.compile(r"""["']#([^\s"']{1,200})["']""")
_NAVIGATES = re.compile(r"location(\.href)?\s*=[^=]|location\.(replace|assign)\(")
_ANCHOR = "[id], a[name]"
_REFRESH = "meta[http-equiv=refresh i]"


def read_anchors(tree: LexborHTMLParser, base: str) -> list[str] | None:
    """The page's `PageAnchors` as a list, or None if scripts draw the page or lead away from it."""
    scripts = tree.css("script:not([type='application/ld+json'])")
    files = " ".join(script.attrs.get("src") or "" for script in scripts).strip()
    if is_app_shell(tree) or _DRAWS_THE_PAGE.search(files):
        return None
    names = [node.id for node in tree.css("[id]")] + [node.attrs.get("name") for node in tree.css("a[name]")]
    page = PageAnchors({name for name in names if name}, refresh=_refresh(tree, base))
    if scripts:
        code = [script.text() for script in scripts]
        is_a_stub = not page.names or tree.css_first(f"noscript {_REFRESH}") is not None
        if is_a_stub and not page.refresh and any(map(_NAVIGATES.search, code)):
            return None
        _add_signs_of_scripts(page, tree, files, code)
    return page.as_list()


def _add_signs_of_scripts(page: PageAnchors, tree: LexborHTMLParser, files: str, code: list[str]) -> None:
    page.scripted = True
    page.keeping_fragment = bool(page.refresh and files)  # no telling what a file's code does
    page.naming_headings = bool(_NAMES_HEADINGS.search(files))
    page.loading_impls = "type.impl/" in files or "trait.impl/" in files
    for script in code:
        page.in_scripts.update(map(_unescaped, _ID_IN_A_SCRIPT.findall(script)[:_MOST_HINTS]))
        page.naming_headings |= bool(_SETS_AN_ID.search(script) and _SELECTS_HEADINGS.search(script))
        if _READS_THE_FRAGMENT.search(script):
            page.keeping_fragment = True
            page.in_scripts.update(_QUOTED_FRAGMENT.findall(script)[:_MOST_HINTS])  # it may forward these
    bare = [heading for heading in tree.css("h1, h2, h3, h4, h5, h6") if not _has_an_anchor(heading)]
    page.bare_headings = {gist(heading.text()[:200]) for heading in bare[:_MOST_HINTS]} - {""}


def _refresh(tree: LexborHTMLParser, base: str) -> str:
    for meta in tree.css(f"{_REFRESH}:not(noscript *)"):
        if target := refresh_target(meta.attrs.get("content") or ""):
            with suppress(ValueError):
                url = urls.resolve(target, base)
                return url + "".join(target.partition("#")[1:]) if url else ""
    return ""


def _has_an_anchor(heading: LexborNode) -> bool:
    """Whether it has an anchor on it or in it, or opens a section that has one, as in Sphinx."""
    if heading.id or heading.css_first(_ANCHOR):
        return True
    parent = heading.parent
    if parent is None or not parent.id:
        return False
    return parent.tag == "section" or "section" in (parent.attrs.get("class") or "")


def _unescaped(name: str) -> str:
    return _ESCAPED_CHARACTER.sub(lambda escape: chr(int(escape[1], 16)), name)
