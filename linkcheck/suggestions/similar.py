"""Finds the live URL that a dead one of the same site probably became, by its name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple
from urllib.parse import unquote

from linkcheck.core import urls
from linkcheck.soft404.landings import is_home, is_language

_INDEX = re.compile(r"(/(index|default)\.\w+|/)$", re.IGNORECASE)
_GAPS = re.compile(r"[\s_+-]+")
_TOO_COMMON = 20  # a name that so many pages have tells nothing
_FEW_NAMES = 50
_MOST_FOLDERS = 8  # to index by; the index grows with the square of this
_FAMILIES = {
    ending: family
    for family, endings in {
        "page": "html htm xhtml shtml php asp aspx jsp cfm md mdx rst",
        "image": "apng avif bmp gif heic ico jpeg jpg png svg tif tiff webp",
        "video": "avi m4v mkv mov mp4 mpeg mpg ogv webm wmv",
        "sound": "aac flac m4a mp3 oga ogg opus wav",
        "font": "eot otf ttf woff woff2",
        "script": "js mjs",
        "stylesheet": "css",
        "document": "doc docx odt pdf rtf",
        "table": "csv ods xls xlsx",
        "slides": "odp ppt pptx",
    }.items()
    for ending in endings.split()
}


class Name(NamedTuple):
    """What an address keeps when its page or file moves."""

    slug: str
    family: str  # a picture may become another kind of picture, but not a page
    query: str


class _Place(NamedTuple):
    folders: list[str]
    slug: str
    ending: str


def name_of(url: str) -> Name:
    slug, ending = _split(_plain(_INDEX.sub("", urls.path_of(url)).rpartition("/")[2]))
    return Name(slug, _FAMILIES.get(ending, "page"), url.partition("?")[2])


def with_names_of(dead: Set[str], live: Iterable[str]) -> Iterator[str]:
    """The live URLs that have the name of a dead one."""
    wanted = {name_of(url) for url in dead}
    if len(wanted) < _FEW_NAMES:  # a search for a part of each is far quicker than working out every name
        parts = (max(re.findall(r"[a-z0-9]*", name.slug), key=len) for name in wanted)
        may_match = re.compile("|".join(["%", *parts]), re.IGNORECASE).search
        live = filter(may_match, live)
    return (url for url in live if name_of(url) in wanted)


class NameIndex:
    """Live addresses, by their name and the folders right above it."""

    def __init__(self, live: Iterable[str]) -> None:
        # /a, /a/ and /a/index.html are one page, whatever the scheme.
        in_order = sorted((url for url in live if not is_home(url)), key=_preference, reverse=True)
        pages = {(_INDEX.sub("", urls.path_of(url)), url.partition("?")[2]): url for url in in_order}
        self._index: defaultdict[tuple[Name, *tuple[str, ...]], dict[str, _Place]] = defaultdict(dict)
        for url in pages.values():
            name, place = name_of(url), _place_of(url)
            for folders in _surroundings(place):
                self._index[name, *folders][url] = place

    def best_fits(self, dead: str) -> list[str]:
        """The live URLs that match a dead one best. Only a single match counts as evidence."""
        if not self._index or ((name := name_of(dead)),) not in self._index:
            return []
        old = _place_of(dead)
        for folders in _surroundings(old):
            near = self._index.get((name, *folders), {})
            if len(near) > _TOO_COMMON:
                break
            if fits := {url: fit for url, new in near.items() if (fit := _fit(old, new))}:
                best = max(fits.values())
                return sorted(url for url, fit in fits.items() if fit == best)
        return []


def _surroundings(place: _Place) -> list[list[str]]:
    """The index keys for a place: its full folder path, then ever shorter suffixes of it."""
    nearest = place.folders[-_MOST_FOLDERS:]
    return [["/", *place.folders], *(nearest[first:] for first in range(len(nearest) + 1))]


def _preference(url: str) -> tuple[bool, int, str]:
    return url.startswith("http:"), len(url), url


def _place_of(url: str) -> _Place:
    *folders, last = map(_plain, _INDEX.sub("", urls.path_of(url)).split("/"))
    return _Place(folders[1:], *_split(last))


def _plain(segment: str) -> str:
    return _GAPS.sub("-", unquote(segment).casefold())


def _split(name: str) -> tuple[str, str]:
    slug, _, ending = name.rpartition(".")
    return (slug, ending) if slug and ending in _FAMILIES else (name, "")


def _fit(old: _Place, new: _Place) -> tuple[bool, int, bool] | None:
    """Scores a match; greater is better. None if the shared name is no sign of being the same page."""
    if old.folders == new.folders:
        return True, 0, old.ending == new.ending
    shared = 0  # of the folders right above it
    while shared < min(len(old.folders), len(new.folders)) and old.folders[~shared] == new.folders[~shared]:
        shared += 1
    languages = [set(filter(is_language, place.folders)) for place in (old, new)]
    is_a_translation = all(languages) and languages[0] != languages[1]
    if is_a_translation or not re.search(r"[^\W\d]{2}|[^\x00-\x7f]", old.slug):  # such as /blog/page/2
        return None
    # /shoes/red/reviews is not /shoes/blue/reviews.
    is_a_common_word = "-" not in old.slug and len(old.folders) > 1
    if is_a_common_word and not shared and not _is_nested(old.folders, new.folders):
        return None
    return False, shared, False


def _is_nested(one: list[str], other: list[str]) -> bool:
    return set(one) <= set(other) or set(other) <= set(one)
