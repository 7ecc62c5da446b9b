"""Finds the live address that a dead one of the same site evidently became."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from linkcheck.core import urls
from linkcheck.core.landings import is_home, is_language

_INDEX = re.compile(r"(/(index|default)\.\w+|/)$", re.IGNORECASE)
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
    place = _place_of(url)
    return Name(place.slug, _FAMILIES.get(place.ending, "page"), url.partition("?")[2])


def best_fits(dead: str, namesakes: Iterable[str]) -> list[str]:
    """Of live addresses with its name, those that fit best. Only a single one is evidence."""
    # /a, /a/ and /a/index.html are one page, whatever the scheme.
    pages = {
        _INDEX.sub("", urls.path_of(url)): url for url in sorted(namesakes, key=_preference, reverse=True)
    }
    old = _place_of(dead)
    fits = {url: fit for url in pages.values() if not is_home(url) and (fit := _fit(old, _place_of(url)))}
    best = max(fits.values(), default=None)
    return sorted(url for url, fit in fits.items() if fit == best)


def _preference(url: str) -> tuple[bool, int, str]:
    return url.startswith("http:"), len(url), url


def _place_of(url: str) -> _Place:
    path = _INDEX.sub("", urls.path_of(url))
    *folders, last = (re.sub(r"[\s_+-]+", "-", unquote(each).casefold()) for each in path.split("/"))
    slug, _, ending = last.rpartition(".")
    return (
        _Place(folders[1:], slug, ending) if slug and ending in _FAMILIES else _Place(folders[1:], last, "")
    )


def _fit(old: _Place, new: _Place) -> tuple[bool, int, bool] | None:
    """Greater is better. None if sharing a name is no sign of being the same thing."""
    if old.folders == new.folders:
        return True, 0, old.ending == new.ending
    shared = 0  # of the folders right above it
    while shared < min(len(old.folders), len(new.folders)) and old.folders[~shared] == new.folders[~shared]:
        shared += 1
    is_a_translation = len({*filter(is_language, old.folders[:1] + new.folders[:1])}) > 1
    if is_a_translation or not re.search(r"[^\W\d]{3}|[^\x00-\x7f]", old.slug):  # such as /blog/page/2
        return None
    # /shoes/red/reviews is not /shoes/blue/reviews.
    is_a_common_word = "-" not in old.slug and len(old.folders) > 1
    if is_a_common_word and not shared and not _is_nested(old.folders, new.folders):
        return None
    return False, shared, False


def _is_nested(one: list[str], other: list[str]) -> bool:
    return set(one) <= set(other) or set(other) <= set(one)
