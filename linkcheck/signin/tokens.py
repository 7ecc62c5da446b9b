"""Finds tokens that authorise an action, such as a CSRF token or the key in an unsubscribe link."""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from linkcheck.core import content, urls
from linkcheck.signin.actions import ACTION_PARAMETER, acts_with_a_token

HIDDEN = "SECRET-HIDDEN-BY-LINKCHECK"
PARAMETER = re.compile(r"(?<=[?&;])([^?&;=#]*)=([^&;#]+)")
_SHORTEST_SECRET = 8
_NONCE_NAME = re.compile(
    r"(^|[^a-z]|wp|ajax)nonce|(?-i:Nonce)"  # not "annonce"
    r"|csrf|xsrf|sectok|sesskey|form_?(key|token)|(security|authenticity)_?token",
    re.IGNORECASE,
)
_KEY_NAME = re.compile(r"k|key|code|sig|signature|auth\w*|secret|ticket|otp|jwt", re.IGNORECASE)
# Names, versions, cursors, session ids and tracking: as random as tokens, but they authorise nothing.
_HARMLESS_NAME = re.compile(
    r"\w*id\d?|v|ver|version|rev|revision|h|hb|hp|hpb|sha|commit|chash|cursor|after|before"
    r"|title|slug|q|search|returnto|(next_?)?(page|next|continuation)_?(token)?|utm_\w+|_ga|_gl|_hs\w+|mkt_tok",
    re.IGNORECASE,
)
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_ENCODED = re.compile(r"[\w+/=.:|-]{16,}", re.ASCII)
_MAY_HAVE_ONE = re.compile(r"\?|/[^/]{16}")


class Strictness(IntEnum):
    """What counts as a token. Each level adds to those before it."""

    WITH_A_COMMAND = 0  # a random value in an address that names a command
    BY_NAME = 1  # a parameter that is named like one
    BESIDE_OTHERS = 2  # a random value, unless it is the only parameter, and so may name the page
    ANY = 3


class Token(NamedTuple):
    name: str  # empty for a segment of the path
    value: str  # as it is written in the address


def tokens_in(url: str, strictness: Strictness) -> list[Token]:
    if not _MAY_HAVE_ONE.search(urls.target_of(url)):
        return []
    parameters = [Token(*each) for each in PARAMETER.findall(url)]
    found = list(_in_path(url))
    if parameters:
        is_a_file = content.names_a_file(url)
        has_a_command = not is_a_file and _has_a_command(url)
        for token in parameters:
            if (
                (strictness >= Strictness.BY_NAME and _NONCE_NAME.search(token.name))
                or (has_a_command and _is_personal(token))
                or (not is_a_file and _is_one_by_itself(token, strictness, is_alone=len(parameters) == 1))
            ):
                found.append(token)
    return found


def nonces_in(url: str) -> list[Token]:
    return [Token(name, value) for name, value in PARAMETER.findall(url) if _NONCE_NAME.search(name)]


def hide(text: str, tokens: list[Token]) -> str:
    for _, value in tokens:
        if len(value) >= _SHORTEST_SECRET:  # a shorter one may also be a part of something else
            text = text.replace(value, HIDDEN).replace(unquote(value), HIDDEN)
    return text


def replace_in_url(url: str, tokens: list[Token], placeholder: str) -> str:
    """Replaces each token's value, however short it is."""
    for name, value in tokens:
        before = f"{name}=" if name else "/"
        url = url.replace(before + value, before + placeholder)
    return url


def looks_random(value: str) -> bool:
    """Whether it is a digest or random bytes, in hexadecimal or Base64, and not words."""
    if not _ENCODED.fullmatch(value):
        return False
    if _UUID.fullmatch(value) or re.fullmatch(r"(?=.*\d)(?=.*[a-f])[0-9a-f]+", value, re.IGNORECASE):
        return True
    kinds = [(char.isdigit(), char.isupper()) for char in value if char.isalnum()]
    changes = sum(one != other for one, other in pairwise(kinds))
    return changes >= 0.3 * len(value) and not re.search(r"[a-z]{4}[-_][a-z]{4}|([A-Z][a-z]{3,}){2}", value)


def _in_path(url: str) -> Iterator[Token]:
    """Yields path tokens that are next to an action, unlike COMMIT in /blob/COMMIT/src/delete.py."""
    segments = urls.path_of(url).rstrip("/").split("/")
    for index, segment in enumerate(segments):
        if len(segment) >= 2 * _SHORTEST_SECRET and looks_random(unquote(segment)):
            near = segments[max(index - 2, 0) : index]
            command = segments[-1] if index == len(segments) - 2 and "." not in segments[-1] else ""
            if any(map(acts_with_a_token, [*near, command])) and not content.names_a_file(url):
                yield Token("", segment)


def _has_a_command(url: str) -> bool:
    query = urls.query_of(url)
    actions = [value for name, value in query if ACTION_PARAMETER.fullmatch(name)]
    parts = [*unquote(urls.path_of(url)).split("/"), *(name for name, _ in query), *actions]
    return any(map(acts_with_a_token, parts))


def _is_personal(token: Token) -> bool:
    """Whether a parameter could authorise an action beside it. A short key or an e-mail address can."""
    value = unquote(token.value)
    is_tracking = token.name.lower().startswith(("utm_", "_ga", "_gl", "fbclid", "gclid"))
    is_a_key = token.name.lower().endswith("token") or (
        _KEY_NAME.fullmatch(token.name) and not re.fullmatch(r"[A-Za-z]{1,5}", value)  # as in code=US
    )
    return not is_tracking and bool(is_a_key or looks_random(value) or re.fullmatch(r"\S+@\S+", value))


def _is_one_by_itself(token: Token, strictness: Strictness, is_alone: bool) -> bool:
    if strictness < Strictness.BY_NAME or _HARMLESS_NAME.fullmatch(token.name) or token.value == HIDDEN:
        return False
    value = unquote(token.value)
    if token.name.lower().endswith("token"):
        return len(value) >= _SHORTEST_SECRET
    if strictness < Strictness.BESIDE_OTHERS or not looks_random(value):
        return False
    if _KEY_NAME.fullmatch(token.name):
        return True
    return not _UUID.fullmatch(value) and (strictness is Strictness.ANY or not is_alone)
