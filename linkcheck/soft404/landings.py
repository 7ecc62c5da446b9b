"""Where a redirect lands, and whether that is reason to suspect a soft 404."""

import re
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from linkcheck.core import urls
from linkcheck.core.chains import Chain
from linkcheck.signin.actions import names_an_action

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
_INDEX_FILE = re.compile(r"/(index|default)\.\w+$", re.IGNORECASE)
_ERROR_NAME = re.compile(r"(error[-_]?)?(404|410|(page[-_]?)?not[-_]?found)")
_SWITCH = re.compile(r"/(set|switch|change)?[-_]?(lang|language|locale|currency)\b", re.IGNORECASE)


class Landing(NamedTuple):
    site: str
    path: str
    parameters: list[str]  # except any that only repeats the requested URL
    fragment: str

    @classmethod
    def of(cls, asked: str, chain: Chain) -> "Landing":
        path = unquote(urls.path_of(asked)).strip("/")
        parameters = chain.final_url.partition("?")[2].split("&")
        kept = [each for each in parameters if each and not (path and path in unquote_plus(unquote(each)))]
        fragment = "" if "?" in chain.fragment and path in unquote(chain.fragment) else chain.fragment
        return cls(urls.site_of(chain.final_url), urls.path_of(chain.final_url), kept, fragment)

    def is_home_of(self, url: str) -> bool:
        is_plain = not (self.parameters or self.fragment)
        return self.site == urls.site_of(url) and bool(_HOME_PATH.fullmatch(self.path)) and is_plain


def is_home(url: str) -> bool:
    return bool(_HOME_PATH.fullmatch(urls.path_of(url)))


def is_language(segment: str) -> bool:
    return bool(re.fullmatch(rf"({_LANGUAGE})([-_][a-z]{{2,4}})?", segment))


def deep_link_becomes_home(old: str, new: str, fragment: str) -> bool:
    """Whether a deep link would become one to a home page. /#/route and /?page=7 are deep too."""
    is_deep = not is_home(old) or ("?" in old and "?" not in new)
    return is_deep and is_home(new) and not fragment.startswith(("/", "!"))


def climbs_to_its_section(chain: Chain) -> bool:
    """Whether it redirects up to its section, as from /docs/gone to /docs/.

    That is normal for /docs/index.html and /docs/page/1, so they do not count.
    """
    asked = suspect_hop(chain)
    if asked is None or chain.fragment or urls.site_of(asked) != urls.site_of(chain.final_url):
        return False
    section = _INDEX_FILE.sub("", _without_language(chain.final_url)).rstrip("/")
    below = _without_language(asked).removeprefix(section)
    is_below = _without_language(asked).startswith(f"{section}/")
    return is_below and not (_HOME_PATH.fullmatch(below) or re.fullmatch(r"(/page)?/1/?", below))


def _without_language(url: str) -> str:
    return "/".join(segment for segment in urls.path_of(url).split("/") if not is_language(segment))


def is_named_like_an_error(old: str, new: str) -> bool:
    """Whether the new URL is named like an error page.

    /404.html and /not-found/a are, but not /v2/status/404 when it comes from /status/404.
    """
    before, after = (
        {part.lower().partition(".")[0] for part in urls.path_of(url).split("/")} for url in (old, new)
    )
    return any(map(_ERROR_NAME.fullmatch, after - before))


def is_among(url: str, soft_404s: tuple[str, ...]) -> bool:
    """Whether the URL is one of the user's soft 404 pages. An entry without a query matches any query."""
    return not {_page(url), _page(url.partition("?")[0])}.isdisjoint(map(_page, soft_404s))


def is_named(chain: Chain, soft_404s: tuple[str, ...]) -> bool:
    """Whether the chain lands on one of the user's soft 404 pages, and was not a link to that page."""
    if not (soft_404s and is_among(chain.final_url, soft_404s)):
        return False
    is_meant = _page(chain.url) in (_page(chain.final_url), _page(chain.final_url.partition("?")[0]))
    return not (is_meant or (is_home(chain.url) and is_home(chain.final_url)))


def _page(url: str) -> tuple[str, str, str]:
    return urls.site_of(url), urls.path_of(url).rstrip("/"), url.partition("?")[2]


def is_meant_to_redirect(url: str) -> bool:
    """Whether the URL is meant to redirect elsewhere: a sign-out, a language switch or a random page."""
    is_random = re.search(r"[/:]random(page)?/?$", urls.path_of(url), re.IGNORECASE)
    return names_an_action(url.partition("?")[0]) or bool(is_random or _SWITCH.match(urls.path_of(url)))


def is_domain_market(url: str) -> bool:
    return bool(_DOMAIN_MARKET.match(url))


def last_segment(url: str) -> str:
    return unquote(urls.path_of(url).rstrip("/").rpartition("/")[2])


def suspect_hop(chain: Chain) -> str | None:
    """The last hop whose name has nothing in common with the final URL, if any."""
    landing = unquote(urls.path_of(chain.final_url)).lower()
    for hop in reversed(chain.hops):
        name = last_segment(hop.url).lower().rsplit(".", 1)[0]
        keeps_its_name = f"/{name}/" in f"{landing}/" or f"/{name}." in landing
        if not (is_home(hop.url) or keeps_its_name or is_meant_to_redirect(hop.url)):
            return hop.url
    return None
