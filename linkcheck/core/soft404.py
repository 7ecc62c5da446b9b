"""Tells a page from what its site answers to a made-up address, the *probe*."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import unquote, unquote_plus

from linkcheck.core import urls
from linkcheck.core.chains import Chain
from linkcheck.core.extract.text import PageText

_LANGUAGE = (
    "ar|bg|br|ca|ch|cn|cs|da|de|el|en|es|et|eu|fa|fi|fr|gb|he|hi|hr|hu|id|it|ja|jp|ko|kr|lt|lv|ms|nb|nl|nn|no"
    "|pl|pt|ro|ru|sk|sl|sr|sv|th|tr|tw|uk|us|vi|zh"
)
_HOME_PATH = re.compile(
    rf"(/({_LANGUAGE})([-_][a-z]{{2,4}})?){{0,2}}/?((index|default|home)(\.\w+)?/?)?", re.IGNORECASE
)
_DOMAIN_MARKET = re.compile(
    r"https?://([^/]+\.)?(sedo|sedoparking|dan|afternic|hugedomains|buydomains|atom|forsale\.godaddy)\.com/"
)
_WITH_DIGITS = re.compile(r"[a-z-]{0,40}\d[a-z\d-]*", re.IGNORECASE)  # times and request ids change each time
_SHORT_PAGE = 1000


class Likeness(Enum):
    OTHER = auto()
    ERROR_PAGE = auto()
    APP_SHELL = auto()
    SIGN_IN = auto()


def is_home(url: str) -> bool:
    return bool(_HOME_PATH.fullmatch(urls.path_of(url)))


def is_domain_market(url: str) -> bool:
    return bool(_DOMAIN_MARKET.match(url))


def suspect_hop(chain: Chain) -> str | None:
    """The last address in the chain that the landing place has nothing in common with."""
    landing = unquote(urls.path_of(chain.final_url)).lower()
    for hop in reversed(chain.hops):
        name = _last_segment(hop.url).lower().rsplit(".", 1)[0]
        keeps_its_name = re.search(rf"/{re.escape(name)}($|[/.])", landing)
        if not is_home(hop.url) and not keeps_its_name:
            return hop.url
    return None


def landing_place(asked: str, chain: Chain) -> tuple[str, str, list[str], str]:
    """Where a chain ends, less any parameter that only repeats the address that was asked for."""
    path = unquote(urls.path_of(asked)).strip("/")
    parameters = chain.final_url.partition("?")[2].split("&")
    kept = [each for each in parameters if each and not (path and path in unquote_plus(unquote(each)))]
    fragment = "" if path in unquote(chain.fragment) and "?" in chain.fragment else chain.fragment
    return urls.site_of(chain.final_url), urls.path_of(chain.final_url), kept, fragment


def lands_at_own_home(asked: str, chain: Chain) -> bool:
    site, _, parameters, fragment = landing_place(asked, chain)
    return site == urls.site_of(asked) and is_home(chain.final_url) and not parameters and not fragment


@dataclass
class ErrorPage:
    """What a site shows with status 200 for an address that does not exist."""

    made_up_name: str
    url: str  # where the probe ended
    probe: PageText
    home: PageText | None

    @property
    def is_like_home(self) -> bool:
        return self.home is not None and self.home.lines == self.probe.lines

    def likeness(self, url: str, page: PageText) -> Likeness:
        probe = self.probe
        if url == self.url or is_home(url) or not (page.whole and probe.whole):
            return Likeness.OTHER
        menus = set(map(_steady, _all_lines(self.home))) if self.home else set()
        expected = self._own_lines(probe, menus, None)
        found = self._own_lines(page, menus, url)
        if probe.shell or not expected:
            # The probe has nothing to say of its own, so only an exact copy is like it.
            if (found, page.links) != (expected, probe.links):
                return Likeness.OTHER
            if probe.scripted and not probe.asks_password:
                return Likeness.APP_SHELL
        elif not self._says_the_same(url, page, expected, found):
            return Likeness.OTHER
        only_on_probe = probe.asks_password and not (expected and self.home and self.home.asks_password)
        return Likeness.SIGN_IN if only_on_probe else Likeness.ERROR_PAGE

    def _says_the_same(self, url: str, page: PageText, expected: set[str], found: set[str]) -> bool:
        if expected == found:
            return True
        # Some lines may differ, such as a tip of the day. In a long page, the rest could be a menu.
        headline = [_steady(line) for line in (self.probe.title, self.probe.heading)]
        if max(_length(expected), _length(found)) > _SHORT_PAGE or not expected.intersection(headline):
            return False
        same_headline = headline == [_steady(line) for line in (page.title, page.heading)]
        shared = _length(expected & found)
        return same_headline and bool(self.probe.heading) and shared >= 0.5 * _length(expected | found)

    def _own_lines(self, page: PageText, menus: set[str], url: str | None) -> set[str]:
        """The lines that are not on the home page, with the page's echo of its address taken out."""
        probe_lines = set(map(_steady, _all_lines(self.probe)))
        echo = _echo_of(url) if url else re.compile(rf"\S*{self.made_up_name}\S*", re.IGNORECASE)
        lines = set()
        for line in _all_lines(page):
            # A page at /news/page must not lose that word from "This page does not exist".
            is_echo_free = url and _steady(line) in probe_lines
            lines.add(_steady(line if is_echo_free else echo.sub("", line)))
        return lines - menus - {""}


def _all_lines(page: PageText) -> list[str]:
    return [page.title, *page.lines]


def _steady(line: str) -> str:
    return " ".join(_WITH_DIGITS.sub("0", line).split())


def _length(lines: set[str]) -> int:
    return sum(map(len, lines))


def _last_segment(url: str) -> str:
    return unquote(urls.path_of(url).rstrip("/").rpartition("/")[2])


def _echo_of(url: str) -> re.Pattern[str]:
    path, name = urls.path_of(url).rstrip("/"), _last_segment(url)
    forms = {path, unquote(path), path[1:], unquote(path[1:])}
    return re.compile(rf"\S*(?:{'|'.join(map(re.escape, sorted(forms | {name}, key=len, reverse=True)))})\S*")
