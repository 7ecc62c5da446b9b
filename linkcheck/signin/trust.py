"""Decides which of the site's addresses get the user's credentials.

A GET may change something, and nothing in an address proves that it does not. So credentials go only where
there is a reason to expect a plain page or file. docs/signing-in.md lists the reasons.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import quote, unquote

from linkcheck.core import content, urls
from linkcheck.core.facts import Need
from linkcheck.patterns.parameters import IDENTIFIER, PAGING
from linkcheck.signin.actions import ACTION_PARAMETER, names_an_action, words_of
from linkcheck.signin.tokens import HIDDEN, Token, looks_random

Shape = tuple[str, frozenset[tuple[str, str]]]  # a path and parameters, with * for identifiers

_ADMIN_AREA = re.compile(
    r"/(\w+[-_]|_)?(admin(istrator|istration|cp|[-_]?(panel|area))?|adm|acp|mcp|modcp|back-?(end|office)"
    r"|verwaltung|manage|cpanel|typo3|umbraco|phpmyadmin)(\.(php|aspx?|cgi))?(/|$)",
    re.IGNORECASE,
)
_MANUAL = re.compile(r"/(docs?|documentation|manuals?|guides?|handbook|help|reference|wiki)/", re.IGNORECASE)
_TRACKING = re.compile(r"utm_\w+|fbclid|gclid|ref", re.IGNORECASE)
_READING = re.compile(r"(view|show|read|display|list|index|detail|more|open|overview|page)\w*( \w+)?")
_VERB_AND_OBJECT = re.compile(
    r"(mark|set|unset|make|move|send|resend|close|reopen|start|stop|run|clear|reset|add|take|leave)[-_]\w+"
)
_YEAR = re.compile(r"/(19|20)\d\d/")


class Trust:
    def __init__(self, allowed: tuple[re.Pattern[str], ...] = ()) -> None:
        """`allowed` matches the URLs that the user trusts."""
        self._allowed = allowed
        self._shapes: set[Shape] = set()

    def learn(self, url: str) -> None:
        """Records the shape of a URL that the site declares as a page, so that similar URLs are trusted."""
        if "?" in url:
            self._shapes.add(shape_of(url))

    def is_plain(self, url: str, needs: int) -> bool:
        if needs & Need.NAMED or urls.matches_any(self._allowed, url):
            return True
        if names_an_action(url):
            return False
        if needs & Need.LOADED:
            return True
        query = [pair for pair in urls.query_of(url) if not _is_inert(*pair)]
        if admin_area_of(url) or any(_routes_to_an_action(url, value) for _, value in query):
            return False
        if query and shape_of(url) in self._shapes:
            return True
        if any(ACTION_PARAMETER.fullmatch(name) for name, _ in query):
            return False
        if content.names_a_file(url):
            return True
        if needs & (Need.BUTTON | Need.TEXT_LINK) == Need.BUTTON:
            return False
        if query:
            return _only_names_a_thing(url, query, has_a_title=bool(needs & Need.TITLED))
        return not _may_act_on_a_thing(urls.path_of(url))

    def allows_token(self, url: str, token: Token) -> bool:
        """Whether `trust` allows a token. It must name the parameter, so `/admin/` allows no CSRF token."""
        naming = tuple(each for each in self._allowed if f"{token.name}=" in each.pattern.replace("\\", ""))
        return bool(token.name) and urls.matches_any(naming, url)


def admin_area_of(url: str) -> str | None:
    """The path of the URL's admin area, if any. A manual's chapter for administrators is not one."""
    path = urls.path_of(url)
    area = _ADMIN_AREA.search(path)
    if not area or _MANUAL.search(path, 0, area.start() + 1):
        return None
    return path[: area.end()]


def shape_of(url: str) -> Shape:
    """The URL with its ids replaced by *. Words that may select an action stay, as in view=article&id=7."""
    query = [pair for pair in urls.query_of(url) if not _is_inert(*pair)]
    parameters = set()
    for name, value in query:
        is_free = len(query) == 1 or is_an_id(value) or IDENTIFIER.fullmatch(name)
        parameters.add((name, "*" if is_free and not ACTION_PARAMETER.fullmatch(name) else value))
    return without_ids(urls.path_of(url)), frozenset(parameters)


def without_ids(path: str) -> str:
    return "/".join("*" if is_an_id(segment) else segment for segment in path.split("/"))


def is_an_id(text: str) -> bool:
    return text.isdecimal() or text == HIDDEN or looks_random(text)


def needs_by_label(links: Iterable[tuple[str, str]]) -> list[int]:
    """Classifies one page's links, given as URL and text, as buttons, text links or titles.

    In any language, a list gives each item its own title, while an action has one label for all items.
    """
    labelled = [(url, shape_of(url), " ".join(text.lower().split())) for url, text in links]
    groups: defaultdict[Shape, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for url, shape, label in labelled:
        groups[shape][label].add(url)
    sizes = {shape: len(set().union(*group.values())) for shape, group in groups.items()}
    has_titles = {shape: sizes[shape] > 1 and _are_titles(group) for shape, group in groups.items()}

    needs = []
    for url, shape, label in labelled:
        sharing = len(groups[shape][label])
        has_an_id = "*" in shape[0] or bool(shape[1])
        if has_an_id and _labels_a_button(url, label, is_shared=sharing > max(1, sizes[shape] / 2)):
            needs.append(Need.BUTTON)
        else:
            needs.append(Need.TEXT_LINK | (Need.TITLED if sharing == 1 and has_titles[shape] else 0))
    return needs


def _labels_a_button(url: str, label: str, is_shared: bool) -> bool:
    if _READING.fullmatch(label) or any(map(str.isdigit, label)):
        return False
    is_an_icon = not any(map(str.isalpha, label))
    folders = unquote(urls.path_of(url)).lower().split("/")
    return is_shared or is_an_icon or label in (folder.partition(".")[0] for folder in folders)


def _are_titles(labels: Iterable[str]) -> bool:
    """Whether the labels differ in their first and last words, unlike "Remove Ann" and "Remove Bob"."""
    worded = [words for label in labels if (words := label.split())]
    return all(len({words[end] for words in worded}) > 1 for end in (0, -1))


def _is_inert(name: str, value: str) -> bool:
    return bool(_TRACKING.fullmatch(name) or (PAGING.fullmatch(name) and value.isdecimal()))


def _routes_to_an_action(url: str, value: str) -> bool:
    """Whether a parameter routes to an action or an admin area, as in ?page=delete or ?q=admin/cache."""
    if not (value.isalpha() or "/" in value):
        return False
    path = "/" + quote(value.lstrip("/"))
    routed = urls.origin_of(url) + path
    return names_an_action(routed) or bool(admin_area_of(routed)) or _may_act_on_a_thing(path)


def _only_names_a_thing(url: str, query: list[tuple[str, str]], has_a_title: bool) -> bool:
    if not all(IDENTIFIER.fullmatch(name) for name, _ in query):
        return False
    script = urls.path_of(url).rpartition("/")[2].partition(".")[0]
    is_for_reading = urls.path_of(url) == "/" or _READING.fullmatch(words_of(script))
    return has_a_title or bool(is_for_reading and all(is_an_id(value) for _, value in query))


def _may_act_on_a_thing(path: str) -> bool:
    """Whether the path looks like an action on an item, as /posts/7/entfernen does.

    /users/7/posts is a list, and /2024/05/hello a date and a title.
    """
    *before, last = path.strip("/").split("/")
    if len(before) < 2 or not is_an_id(before[-1]) or _YEAR.search(path) or _MANUAL.search(path):
        return False
    word = unquote(last).removesuffix(".php")
    is_a_plural = word.endswith("s") and not word.endswith("ss")
    is_one_word = word.isalpha() and not (is_a_plural or _READING.fullmatch(word.lower()))
    return is_one_word or bool(_VERB_AND_OBJECT.fullmatch(word))
