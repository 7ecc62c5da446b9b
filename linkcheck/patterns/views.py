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
    is_a_position,
    is_another_page_of_list,
    only_name_a_page,
    only_sort,
    parameters_of,
    query_shape,
    spelled,
)
from linkcheck.signin.actions import ACTION_PARAMETER
from linkcheck.signin.trust import without_ids

_LAST_PART = re.compile(r"([^/:]*?)(\.\w{2,5})?/?$")
_WORDS = re.compile(r"([a-z]+/)?[A-Za-z][A-Za-z._-]*/?")
_NO_NAMES = ("", "index", "default")


class View(NamedTuple):
    pattern: str
    level: int  # 1 for a view of a page, 2 for a view of a view, and so on
    names_a_page: bool = False  # in a parameter beside others, as only software would write it
    needs_original: bool = False  # it is a copy only if the address without its query works
    is_a_step: bool = False  # it is the next page of the series that it is found in
    is_a_permalink: bool = False
    duplicate_of: int = 0  # the signature that a permalink must have to be a copy of the page that it is on
    only_sorts: bool = False  # it begins the same list in another order


@dataclass
class KnownContent:
    """What the pages read so far have shown of the site's content."""

    is_linked: Callable[[str], bool]  # whether the site links to an address as a page
    query_shapes: set[str] = field(default_factory=set)
    permalinks: set[str] = field(default_factory=set)  # their patterns
    page_names: set[str] = field(default_factory=set)


@dataclass
class LinkingPage:
    url: str
    known: KnownContent
    pattern: str = ""  # its own
    level: int = 0  # as a view's
    is_machinery: bool = False  # it seems to be a copy or a tool view
    signature: Callable[[], int] = int

    def view_at(self, url: str, is_nofollow: bool) -> View | None:
        """For a link to another of the site's addresses."""
        if "?" not in url:
            may_be_one = self.level or "?" in self.url or (self._name and self._name in url)
            return self._view_by_path(url) if may_be_one else None
        parameters = parameters_of(url)
        if content.names_a_file(url) or query_shape(url) in self.known.query_shapes:
            return None
        if only_name_a_page(parameters):
            return self._permalink(url, parameters)
        return self._view_by_query(url, parameters, is_nofollow)

    def _permalink(self, url: str, parameters: Parameters) -> View | None:
        """As /topic/?post=7 and /topic.php?p=7 show the page of a forum that they are on."""
        path, names = urls.path_of(url), list(parameters)
        is_one_id = len(names) == 1 and parameters[names[0]].isdecimal() and not is_a_position(names[0])
        if not is_one_id or path == "/":
            return None
        top_folder, slash, rest = path[1:].partition("/")
        pattern = f"/{top_folder}{slash}{'*' if rest else ''}?{names[0]}=*"
        if path != urls.path_of(self.url):  # as in a list of a member's posts
            is_likely = pattern in self.known.permalinks or (
                rest and self.known.is_linked(url.partition("?")[0])
            )
            return View(pattern, 1, needs_original=True, is_a_permalink=True) if is_likely else None
        is_a_page_like_this = names[0] in self._parameters and not self.pattern
        return (
            None
            if is_a_page_like_this
            else View(pattern, 1, is_a_permalink=True, duplicate_of=self._signature)
        )

    def _view_by_path(self, url: str) -> View | None:
        """As /post/feed/ and /print/post are views of /post/."""
        folder, path = f"{self.url.rstrip('/')}/", urls.path_of(url)
        if url.startswith(folder) and _WORDS.fullmatch(url, len(folder)):
            pattern = f"*/{url.removeprefix(folder)}"
        elif self._is_a_known_name((last := _last_part(path))[1]) and url.rstrip("/") != self.url.rstrip("/"):
            pattern = f"{without_ids(path[: last.start(1)])}*{path[last.end(1) :]}"
        else:
            return None
        return None if content.names_a_file(url) else View(pattern, 1)

    def _is_a_known_name(self, last_part: str) -> bool:
        """Whether it is this page's name or, on a tool view, that of any page."""
        name = _as_name(unquote(last_part))
        return name in self.names or (self.is_machinery and name in self.known.page_names)

    def _view_by_query(self, url: str, parameters: Parameters, is_nofollow: bool) -> View | None:
        path, own = urls.path_of(url), self._parameters
        is_same_path = path == urls.path_of(self.url)
        is_a_step = is_same_path and is_another_page_of_list(own, parameters)
        if is_a_step and self.pattern and parameters.keys() == own.keys():
            return View(self.pattern, max(self.level, 1), is_a_step=True)
        echoes = {name for name, value in parameters.items() if self._is_named_by(value)}
        shared = {name for name in parameters if is_same_path and own.get(name) == parameters[name]}
        if not (echoes or self.is_machinery or (is_same_path and (shared or not own or self.level))):
            return self._with_added_parameters(url, parameters)

        is_a_sampled_copy = self.pattern and self.is_machinery
        level = self.level if is_a_step and self.level and not is_a_sampled_copy else self.level + 1
        if level > 2:  # views of views of views are too many to sample each kind
            return View(f"{without_ids(path)}?*", 3, self._names_a_page(parameters))
        added = parameters.keys() - echoes - shared
        kept = {name for name in added if not self.level and not IDENTIFIER.fullmatch(name)}
        query = spelled(parameters, kept | set(filter(ACTION_PARAMETER.fullmatch, parameters)))
        adds_to_any_page = not own and (is_nofollow or not _may_name(parameters, query))
        is_on_every_path = is_same_path and (adds_to_any_page or self.pattern.startswith("*?"))
        pattern = ("*" if is_on_every_path else without_ids(path)) + query
        return View(pattern, level, self._names_a_page(parameters), only_sorts=only_sort(own, parameters))

    def _with_added_parameters(self, url: str, parameters: Parameters) -> View | None:
        """As /other?utm_source=menu is a view of /other."""
        if _may_name(parameters, "*") or not self.known.is_linked(url.partition("?")[0]):
            return None
        return View("*" + spelled(parameters, set()), 1, needs_original=True)

    def _names_a_page(self, parameters: Parameters) -> bool:
        given = (value for name, value in parameters.items() if IDENTIFIER.fullmatch(name))
        return any(
            not value.isdecimal() and (self._is_named_by(value) or _as_name(value) in self.known.page_names)
            for value in given
        )

    @cached_property
    def _signature(self) -> int:
        return self.signature()

    @cached_property
    def _parameters(self) -> Parameters:
        return parameters_of(self.url)

    @cached_property
    def _name(self) -> str:
        """The last part of its path, without an extension."""
        name = _last_part(urls.path_of(self.url))[1]
        return "" if name.lower() in _NO_NAMES else name

    @cached_property
    def names(self) -> set[str]:
        given = [value for name, value in self._parameters.items() if IDENTIFIER.fullmatch(name)]
        return {_as_name(each) for each in given or [unquote(self._name)]} - {""}

    def _is_named_by(self, value: str) -> bool:
        is_its_address = value.endswith(unquote(urls.target_of(self.url))) and value.startswith(("/", "http"))
        return is_its_address or _as_name(value) in self.names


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
