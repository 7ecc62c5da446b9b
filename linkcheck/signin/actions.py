"""Recognises URLs that name an action, such as delete or logout.

No word list is complete, so a match only withdraws trust. trust.py has the reasons for granting it.
"""

import re
from urllib.parse import unquote

from linkcheck.core import urls

# The names of parameters whose value says what the server is to do.
ACTION_PARAMETER = re.compile(
    r"[@:_]?(a|r|act|a[ck]tion|do|op|cmd|command|task|mode|method|route|func)", re.I
)
_SIGN_OUT = re.compile(
    r"\b((log|sign) ?(out|off)|end ?session|abmelden|ausloggen|uitloggen|afmelden|d[eé]connexion"
    r"|cerrar sesion|wyloguj|logga ut)\b|logout"
)
# These are commands even as part of a name, as in deleteUser.
_STRONG = (
    "delete|remove|destroy|trash|untrash|purge|erase|revoke|cancel|unsubscribe|deactivate|toggle|impersonate"
)
# These are also everyday words, as in drop-earrings.
_WEAK = (
    "del|drop|clear|reset|subscribe|enable|disable|activate|approve|unapprove|reject|ban|block|unblock|publish"
    "|unpublish|restore|vote|upvote|downvote|like|unlike|follow|unfollow|unwatch|revert|rollback|lock"
    "|unlock|edit|create|add|clone|duplicate"
)
_COMMAND = re.compile(
    rf"({_STRONG}|{_WEAK})( id)?|({_STRONG})( my| all)? \w+|(\w+ ){{1,2}}({_STRONG})"
    r"|(delete|remove)(?![dr]|s$)\w+|mark( \w+){0,2} (un)?read|add to \w+|\w+ edit"
)
# These are harmless by themselves, and act when they come with a token.
_CONFIRMATION = re.compile(
    r"(\w+ )?(confirm(ation)?|verify|activation|accept|decline|opt ?out|unsub|reset|abbestellen|abmelden"
    r"|d[eé]sinscription|d[eé]sabonner)( \w+)?"
)
_ANY_VERB = re.compile(rf"\b({_STRONG}|{_WEAK}|new)\b")
_CART = re.compile(r"/(cart|basket)/(change|update)\b")
_DOCUMENT = re.compile(r"\.(html?|pdf|md|txt)$", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]?[a-zé]+|[A-Z]+")


def signs_out(url: str) -> bool:
    parts = [*unquote(urls.path_of(url)).split("/"), *(part for pair in urls.query_of(url) for part in pair)]
    # With more words, it is an article's title.
    return any(each.count(" ") < 4 and _SIGN_OUT.search(each) for each in map(words_of, parts))


def names_an_action(url: str) -> bool:
    path, query = unquote(urls.path_of(url)), urls.query_of(url)
    segments = path.split("/")
    if signs_out(url) or _CART.search(path):
        return True
    # /docs/delete.html is a manual's page, but /post/7/delete.html and /delete.html?id=7 are not.
    is_a_document = _DOCUMENT.search(path) and not query and not segments[-2].isdecimal()
    if not is_a_document and any(map(_is_a_command, segments)):
        return True
    return any(
        _is_a_command(name) or (ACTION_PARAMETER.fullmatch(name) and _ANY_VERB.search(words_of(value)))
        for name, value in query
    )


def acts_with_a_token(text: str) -> bool:
    """Whether a path segment, parameter name or value names an action that a token could authorise."""
    return _is_a_command(text) or bool(_CONFIRMATION.fullmatch(words_of(text.partition(".")[0])))


def words_of(text: str) -> str:
    return " ".join(_WORD.findall(text)).lower()


def _is_a_command(text: str) -> bool:
    name, dot, _ = text.partition(".")
    words = words_of(name)
    creates = dot and re.fullmatch(r"\w+ new", words)  # post-new.php, but not /whats-new
    return bool(creates or _COMMAND.fullmatch(words))
