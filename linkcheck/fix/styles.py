"""Writes a new URL in the style of the link that it replaces: absolute, root-relative or relative."""

import re
import unicodedata
from urllib.parse import unquote

from linkcheck.core import urls

_ESCAPED_CHARACTER = re.compile(r"%[c-f][0-9a-f](?:%[89ab][0-9a-f])+", re.IGNORECASE)


def is_absolute(link: str) -> bool:
    return bool(re.match(r"[a-z][a-z0-9+.-]*:", link, re.IGNORECASE))


def in_style_of(link: str, new: str, base: str) -> str:
    """`new` in the style of `link`, which has no fragment and is in a document at `base`."""
    if link.startswith("//"):
        scheme = urls.parts_of(base).scheme
        return new.removeprefix(f"{scheme}:")
    target = urls.target_of(new)
    if is_absolute(link) or urls.origin_of(new) != urls.origin_of(base) or "//" in urls.path_of(new):
        return new
    if link.startswith("/"):
        return target
    path, mark, query = target.partition("?")
    return relative_path(urls.path_of(base), path, like=link) + mark + query


def relative_path(origin: str, path: str, like: str) -> str:
    here, there = origin.split("/")[:-1], path.split("/")
    shared = 0
    while shared < min(len(here), len(there) - 1) and here[shared] == there[shared]:
        shared += 1
    relative = "../" * (len(here) - shared) + "/".join(there[shared:])
    needs_dot = like.startswith("./") or not relative or ":" in relative.partition("/")[0]
    return f"./{relative}" if needs_dot and not relative.startswith("../") else relative


def readable(link: str, encoding: str) -> str:
    """Decodes escaped letters, except in the query, whose bytes depend on the page's encoding."""

    def letter(escape: re.Match[str]) -> str:
        character = unquote(escape[0])
        is_letter = len(character) == 1 and unicodedata.category(character)[0] in "LMN"
        can_be_saved = character.encode(encoding, "replace").decode(encoding) == character
        return character if is_letter and can_be_saved else escape[0]

    path, mark, query = link.partition("?")
    return _ESCAPED_CHARACTER.sub(letter, path) + mark + query
