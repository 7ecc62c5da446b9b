"""Compares a page's text with that of the *probe*: the site's response for a URL that cannot exist."""

import re
from enum import Enum, auto
from urllib.parse import unquote

from linkcheck.core import urls
from linkcheck.extract.text import PageText, says_not_found
from linkcheck.soft404.landings import is_home, last_segment

_WITH_DIGITS = re.compile(r"[a-z-]{0,40}\d[a-z\d-]*", re.IGNORECASE)  # times and request ids change each time
_SHORT_PAGE = 1000
_SOME_TEXT = 200
_MOST_VARYING = 0.25  # of a home page's text, from one request to the next


class Likeness(Enum):
    OTHER = auto()
    ERROR_PAGE = auto()
    HOME_PAGE = auto()  # shown for any URL, though its scripts might draw another page
    NEARLY_HOME_PAGE = auto()  # differs no more than the home page varies by itself
    APP_SHELL = auto()
    SIGN_IN = auto()
    UNSURE = auto()  # it reads like the error page, but some requests failed while it was rendered


class ErrorPage:
    """What a site shows with status 200 for an address that does not exist."""

    def __init__(self, probe_name: str, url: str, probe: PageText, home: PageText | None) -> None:
        """`url` is where the probe ended."""
        self._url = url
        self._probe = probe
        self._home = home and _HomePage.shown_by(url, probe, home)
        self.is_like_home = self._home is not None
        self._menus = {"", *map(_normalised, _all_lines(home) if home else ())}
        self._probe_lines = set(map(_normalised, _all_lines(probe)))
        self._expected = {
            _normalised(_without(line, {probe_name})) for line in _all_lines(probe)
        } - self._menus
        self._headline = (_normalised(probe.title), _normalised(probe.heading))

    def likeness(self, url: str, page: PageText) -> Likeness:
        if url == self._url or is_home(url):
            return Likeness.OTHER
        probe, home = self._probe, self._home
        if probe.shell or probe.sign_in_form or not (home and home.is_shown_by(url, page)):
            return self._by_its_words(url, page)
        may_be_an_app = probe.scripted and (probe.has_mount_point or _length(set(probe.lines)) < _SOME_TEXT)
        if home.varies:
            likeness = self._by_its_words(url, page)
            return Likeness.NEARLY_HOME_PAGE if likeness is Likeness.OTHER and not may_be_an_app else likeness
        if page.partial:
            return Likeness.UNSURE
        if may_be_an_app:
            return Likeness.APP_SHELL
        return Likeness.HOME_PAGE if probe.scripted else Likeness.ERROR_PAGE

    def _by_its_words(self, url: str, page: PageText) -> Likeness:
        probe = self._probe
        if not (page.whole and probe.whole):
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
        """Whether the page is the error page with small changes, such as a tip of the day."""
        probe, expected = self._probe, self._expected
        if self._headline != (_normalised(page.title), _normalised(page.heading)) or expected.isdisjoint(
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
            line if _normalised(line) in self._probe_lines else _without(line, echoes)
            for line in _all_lines(page)
        )
        return set(map(_normalised, lines)) - self._menus


class _HomePage:
    """The home page of a site that shows it for any address. The probe tells how much of it varies."""

    def __init__(self, probe_url: str, probe: PageText, home: PageText) -> None:
        self._home = home
        on_home, on_probe = _normalised_lines(home), _normalised_lines(probe)
        self._constant = on_home & on_probe
        self._varying = max(_length(on_home - on_probe), _length(on_probe - on_home))
        self._varying_links = self._differing_links(probe_url, probe)
        self.varies = bool(self._varying or self._varying_links)

    @classmethod
    def shown_by(cls, probe_url: str, probe: PageText, home: PageText) -> "_HomePage | None":
        page = cls(probe_url, probe, home)
        if not page.varies:
            return page
        is_mostly_constant = _length(page._constant) >= max(page._varying / _MOST_VARYING, _SOME_TEXT)
        return page if is_mostly_constant and page._has_its_headline(probe) else None

    def is_shown_by(self, url: str, page: PageText) -> bool:
        lines = _normalised_lines(page)
        return (
            self._has_its_headline(page)
            and _length(self._constant - lines) <= self._varying
            and _length(lines - self._constant) <= 2 * self._varying
            and self._differing_links(url, page) <= 2 * self._varying_links
        )

    def _has_its_headline(self, page: PageText) -> bool:
        return (page.title, page.heading) == (self._home.title, self._home.heading)

    def _differing_links(self, url: str, page: PageText) -> int:
        """Counts the links that only one of the two has, except those that echo the page's own address."""
        if page.links == self._home.links:
            return 0
        if not page.link_paths:
            return 1
        path = urls.path_of(url).rstrip("/")
        differing = set(page.link_paths) ^ set(self._home.link_paths)
        echoes = {link for link in differing if path in link}
        return len(differing - echoes - {link.replace(path, "", 1) for link in echoes})


def _normalised_lines(page: PageText) -> set[str]:
    return set(map(_normalised, page.lines))


def _all_lines(page: PageText) -> list[str]:
    return [page.title, *page.lines]


def _without(line: str, echoes: set[str]) -> str:
    """Removes the words that echo the URL.

    If some have a slash, only those go: "page" may be both the echo and a word of the message.
    """
    words = line.split()
    echoing = [word for word in words if any(echo in word.lower() for echo in echoes)]
    dropped = {word for word in echoing if "/" in word} or set(echoing)
    return " ".join(word for word in words if word not in dropped)


def _normalised(line: str) -> str:
    return " ".join(_WITH_DIGITS.sub("0", line).split())


def _length(lines: set[str]) -> int:
    return sum(map(len, lines))
