"""Finds the links that may be views of a page, such as its history or its print view, and their patterns.

This only makes a link a candidate. Whether its pattern is left unchecked depends on samples (sampling.py).
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from linkcheck.core import content, urls
from linkcheck.patterns.parameters import (
    IDENTIFIER,
    Parameters,
    are_numbers,
    only_name_a_page,
    parameters_of,
    query_shape,
    spelled,
)
from linkcheck.signin.actions import ACTION_PARAMETER
from linkcheck.signin.trust import without_ids

_LAST_PART = re.compile(r"([^/:]*?)(\.\w{2,5})?/?$")
_ONE_WORD = re.compile(r"[A-Za-z][A-Za-z._-]*/?")
_NO_NAMES = ("", "index", "default")


class View(NamedTuple):
    pattern: str
    level: int  # 1 for a view of a page, 2 for a view of a view, and so on
    names_its_page: bool = False  # in a parameter, as only software would write it
    needs_original: bool = False  # it is a copy only if the address without its query works


@dataclass
class Shapes:
    """What the pages read so far have shown of each query shape."""

    of_content: set[str] = field(default_factory=set)
    of_tools: set[str] = field(default_factory=set)


@dataclass
class LinkingPage:
    url: str
    shapes: Shapes
    is_linked: Callable[[str], bool]  # whether the site links to an address as a page
    pattern: str = ""  # its own
    level: int = 0  # 0 unless it is a copy or a tool view itself
    is_noindex: bool = False

    def view_at(self, url: str, is_nofollow: bool) -> View | None:
        """For a link to another of the site's addresses."""
        if "?" not in url:
            return self._view_by_path(url) if self._name and self._name in url else None
        parameters = parameters_of(url)
        if only_name_a_page(parameters) or content.names_a_file(url):
            return None
        if query_shape(url) in self.shapes.of_content:
            return None
        return self._view_by_query(url, parameters, is_nofollow)

    def _view_by_path(self, url: str) -> View | None:
        """As /post/feed/ and /print/post are views of /post/."""
        folder, path = f"{self.url.rstrip('/')}/", urls.path_of(url)
        if url.startswith(folder) and _ONE_WORD.fullmatch(url, len(folder)):
            pattern = f"*/{url.removeprefix(folder)}"
        elif (last := _last_part(path))[1] == self._name and url.rstrip("/") != self.url.rstrip("/"):
            pattern = f"{without_ids(path[: last.start(1)])}*{path[last.end(1) :]}"
        else:
            return None
        return None if content.names_a_file(url) else View(pattern, self.level + 1)

    def _view_by_query(self, url: str, parameters: Parameters, is_nofollow: bool) -> View | None:
        path, own = urls.path_of(url), self._parameters
        is_same_path = path == urls.path_of(self.url)
        if self.pattern and query_shape(url) == query_shape(self.url):  # the next of its kind
            return View(self.pattern, max(self.level, 1))
        echoes = {name for name, value in parameters.items() if self._is_named_by(value)}
        shared = {name for name in parameters if is_same_path and own.get(name) == parameters[name]}
        is_about_the_page = echoes or (is_same_path and (shared or not own or self.level))
        is_a_known_tool = (self.level or self.is_noindex) and query_shape(url) in self.shapes.of_tools
        if is_about_the_page or is_a_known_tool:
            if self.level > 1:  # views of views of views are too many to sample each kind
                return View(f"{path}?*", self.level + 1)
            added = parameters.keys() - echoes - shared
            kept = {name for name in added if not self.level and not IDENTIFIER.fullmatch(name)}
            kept |= {name for name in parameters if ACTION_PARAMETER.fullmatch(name)}
            query = spelled(parameters, kept)
            is_on_every_path = is_same_path and not own and (is_nofollow or not _may_name(parameters, query))
            names_its_page = any(
                IDENTIFIER.fullmatch(name) and not parameters[name].isdecimal() for name in echoes
            )
            return View(
                ("*" if is_on_every_path else without_ids(path)) + query, self.level + 1, names_its_page
            )
        original = url.partition("?")[0]
        if not _may_name(parameters, "*") and self.is_linked(original):
            return View("*" + spelled(parameters, set()), 1, needs_original=True)  # as for ?utm_source=
        return None

    @cached_property
    def _parameters(self) -> Parameters:
        return parameters_of(self.url)

    @cached_property
    def _name(self) -> str:
        """The last part of its path, without an extension."""
        name = _last_part(urls.path_of(self.url))[1]
        return "" if name.lower() in _NO_NAMES else name

    @cached_property
    def _names(self) -> set[str]:
        given = [value for name, value in self._parameters.items() if IDENTIFIER.fullmatch(name)]
        return {_as_name(each) for each in given or [unquote(self._name)]} - {""}

    def _is_named_by(self, value: str) -> bool:
        is_its_address = value.endswith(unquote(urls.target_of(self.url))) and value.startswith(("/", "http"))
        return is_its_address or _as_name(value) in self._names


def _last_part(path: str) -> re.Match[str]:
    found = _LAST_PART.search(path, max(path.rfind("/", 0, -1), 0))
    assert found
    return found


def _as_name(text: str) -> str:
    """Talk:Some_page and /wiki/Some page have the same name."""
    return _last_part(text[-200:])[1].replace(" ", "_")


def _may_name(parameters: Parameters, query_pattern: str) -> bool:
    """Whether a value may be an id, which means something else on each path."""
    has_an_id = any(IDENTIFIER.fullmatch(name) for name in parameters)
    is_a_switch = set(parameters.values()) <= {"0", "1"}
    return has_an_id or ("*" in query_pattern and are_numbers(parameters) and not is_a_switch)
