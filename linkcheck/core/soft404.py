"""Tells a page from what its site answers to a made-up address, the *probe*."""

import re
from enum import Enum, auto
from urllib.parse import unquote

from linkcheck.core import urls
from linkcheck.core.extract.text import PageText, says_not_found
from linkcheck.core.landings import is_home, last_segment

_WITH_DIGITS = re.compile(r"[a-z-]{0,40}\d[a-z\d-]*", re.IGNORECASE)  # times and request ids change each time
_SHORT_PAGE = 1000


class Likeness(Enum):
    OTHER = auto()
    ERROR_PAGE = auto()
    APP_SHELL = auto()
    SIGN_IN = auto()
    UNSURE = auto()  # it reads like the error page, but was rendered without all that it asked for


class ErrorPage:
    """What a site shows with status 200 for an address that does not exist."""

    def __init__(self, made_up_name: str, url: str, probe: PageText, home: PageText | None) -> None:
        """`url` is where the probe ended."""
        self._url = url
        self._probe = probe
        self.is_like_home = home is not None and home.lines == probe.lines
        self._menus = {"", *map(_steady, _all_lines(home) if home else ())}
        self._probe_lines = set(map(_steady, _all_lines(probe)))
        self._expected = {_steady(_without(line, {made_up_name})) for line in _all_lines(probe)} - self._menus
        self._headline = (_steady(probe.title), _steady(probe.heading))

    def likeness(self, url: str, page: PageText) -> Likeness:
        probe = self._probe
        if url == self._url or is_home(url) or not (page.whole and probe.whole):
            return Likeness.OTHER
        found = self._own_lines(url, page)
        if probe.shell or not any(char.isalpha() for line in self._expected for char in line):
            # The probe has no words of its own, so only an exact copy is like it.
            if (found, page.links) != (self._expected, probe.links):
                return Likeness.OTHER
            if probe.scripted and not probe.sign_in_form and (probe.shell or not found):
                return Likeness.APP_SHELL
        elif found != self._expected and not self._differs_only_in_detail(page, found):
            return Likeness.OTHER
        if probe.sign_in_form:
            return Likeness.SIGN_IN
        return Likeness.UNSURE if page.partial else Likeness.ERROR_PAGE

    def _differs_only_in_detail(self, page: PageText, found: set[str]) -> bool:
        """Such as a tip of the day, or recommended products."""
        probe, expected = self._probe, self._expected
        if self._headline != (_steady(page.title), _steady(page.heading)) or expected.isdisjoint(
            self._headline
        ):
            return False
        if says_not_found(f"{probe.title} {probe.heading}") and says_not_found(
            f"{page.title} {page.heading}"
        ):
            return True
        # In a long page, all that is shared could be a menu.
        is_short = max(_length(expected), _length(found)) <= _SHORT_PAGE
        return (
            is_short and bool(probe.heading) and _length(expected & found) >= 0.5 * _length(expected | found)
        )

    def _own_lines(self, url: str, page: PageText) -> set[str]:
        """The lines that are not on the home page, with the page's echo of its address taken out."""
        path = urls.path_of(url).strip("/")
        echoes = {path.lower(), unquote(path).lower(), last_segment(url).lower()}
        # A page at /news/page must not lose that word from "This page does not exist".
        lines = (
            line if _steady(line) in self._probe_lines else _without(line, echoes)
            for line in _all_lines(page)
        )
        return set(map(_steady, lines)) - self._menus


def _all_lines(page: PageText) -> list[str]:
    return [page.title, *page.lines]


def _without(line: str, echoes: set[str]) -> str:
    """If some have a slash, only those go: "page" may be both the echo and a word of the message."""
    words = line.split()
    echoing = [word for word in words if any(echo in word.lower() for echo in echoes)]
    dropped = {word for word in echoing if "/" in word} or set(echoing)
    return " ".join(word for word in words if word not in dropped)


def _steady(line: str) -> str:
    return " ".join(_WITH_DIGITS.sub("0", line).split())


def _length(lines: set[str]) -> int:
    return sum(map(len, lines))
