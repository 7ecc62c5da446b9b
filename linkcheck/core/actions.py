"""Recognises addresses that do something when a signed-in visitor opens them."""

import re
from urllib.parse import parse_qsl, unquote

from linkcheck.core import urls

_SIGN_OUT = re.compile(
    r"\b((log|sign) ?(out|off)|end ?session|abmelden|d[eé]connexion|cerrar sesion)\b|logout"
)
_VERBS = frozenset(
    """delete del remove destroy trash untrash purge erase drop clear reset revoke cancel
    subscribe unsubscribe enable disable activate deactivate approve unapprove reject ban block unblock
    publish unpublish restore toggle vote upvote downvote like unlike follow unfollow
    impersonate""".split()  # noqa: SIM905
)
_NONCE = re.compile(r"nonce|csrf|xsrf|token|sesskey|form_key|add[-_]to[-_]cart")
_NAMES_AN_ACTION = frozenset(
    {"action", "act", "do", "op", "cmd", "task", "mode", "method", "_method", "r", "route"}
)
_WORD = re.compile(r"[A-Z]?[a-zé]+|[A-Z]+")
_MAX_WORDS = 3  # with more, it is the title of an article


def may_act(url: str) -> bool:
    segments = unquote(urls.path_of(url)).split("/")
    if any(map(_signs_out, segments)):
        return True
    is_a_document = segments[-1].lower().endswith((".html", ".htm", ".pdf", ".md", ".txt"))
    if not is_a_document and any(map(_is_a_command, segments)):
        return True
    for name, value in parse_qsl(url.partition("?")[2], keep_blank_values=True):
        if _NONCE.search(name.lower()) or _signs_out(name) or _signs_out(value) or name.lower() in _VERBS:
            return True
        if name.lower() in _NAMES_AN_ACTION and _VERBS.intersection(_words(value)):
            return True
    return False


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def _signs_out(text: str) -> bool:
    words = _words(text)
    return len(words) <= _MAX_WORDS + 1 and bool(_SIGN_OUT.search(" ".join(words)))


def _is_a_command(segment: str) -> bool:
    words = _words(segment.partition(".")[0])
    return 0 < len(words) <= _MAX_WORDS and (words[0] in _VERBS or words[-1] in _VERBS)
