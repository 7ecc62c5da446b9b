"""Recognises addresses that do something when a signed-in visitor opens them."""

import re
from urllib.parse import parse_qsl, unquote

from linkcheck.core import urls

_SIGN_OUT = re.compile(
    r"\b((log|sign) ?(out|off)|end ?session|abmelden|d[eé]connexion|cerrar sesion)\b|logout"
)
# These are commands even as part of a name, as in deleteUser.
_STRONG = (
    "delete|remove|destroy|trash|untrash|purge|erase|revoke|cancel|unsubscribe|deactivate|toggle|impersonate"
)
# These are also everyday words, as in drop-earrings.
_WEAK = (
    "del|drop|clear|reset|subscribe|enable|disable|activate|approve|unapprove|reject|ban|block|unblock|publish"
    "|unpublish|restore|vote|upvote|downvote|like|unlike|follow|unfollow"
)
_COMMAND = re.compile(
    rf"({_STRONG}|{_WEAK})( id)?|({_STRONG})( \w+){{1,2}}|(\w+ ){{1,2}}({_STRONG})"
    r"|(delete|remove)(?![dr]|s$)\w+|mark( \w+){0,2} (un)?read"
)
_ANY_VERB = re.compile(rf"\b({_STRONG}|{_WEAK})\b")
_CART = re.compile(r"/(cart|basket)/(add|change|update)\b")
_NONCE = re.compile(r"nonce|csrf|xsrf|token|sesskey|form_key|add[-_]to[-_]cart")
_NAMES_AN_ACTION = re.compile(r"a|r|act|action|do|op|cmd|task|mode|_?method|route")
_DOCUMENT = re.compile(r"\.(html?|pdf|md|txt)$", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]?[a-zé]+|[A-Z]+")


def may_act(url: str) -> bool:
    path, query = unquote(urls.path_of(url)), url.partition("?")[2]
    segments = path.split("/")
    if any(map(_signs_out, segments)) or _CART.search(path):
        return True
    # /docs/delete.html is a manual's page, but /post/7/delete.html and /delete.html?id=7 are not.
    is_a_document = _DOCUMENT.search(path) and not query and not segments[-2].isdecimal()
    if not is_a_document and any(_COMMAND.fullmatch(_words(each.partition(".")[0])) for each in segments):
        return True
    return any(_parameter_acts(name, value) for name, value in parse_qsl(query, keep_blank_values=True))


def _parameter_acts(name: str, value: str) -> bool:
    if (
        _NONCE.search(name.lower())
        or _signs_out(name)
        or _signs_out(value)
        or _COMMAND.fullmatch(_words(name))
    ):
        return True
    return bool(_NAMES_AN_ACTION.fullmatch(name.lower()) and _ANY_VERB.search(_words(value)))


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text)).lower()


def _signs_out(text: str) -> bool:
    words = _words(text)
    return words.count(" ") < 4 and bool(_SIGN_OUT.search(words))  # with more, it is an article's title
