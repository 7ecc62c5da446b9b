"""What the parameters of an address suggest about it."""

import re

from linkcheck.core import urls
from linkcheck.signin.actions import ACTION_PARAMETER

IDENTIFIER = re.compile(
    r"\w?id|\w+_id|[pft]|page|title|name|slug|cat|category|tag|post|topic|thread|forum|article", re.IGNORECASE
)
PAGING = re.compile(r"page|paged|pg|seite|start|offset|limit|per_?page|year|month", re.IGNORECASE)
# An untranslated page is a copy of the original, and says nothing about the next page in that language.
_EDITION = re.compile(r"l|hl|lang|language|locale", re.IGNORECASE)
_PAGE_SIZE = re.compile(r"limit|per_?page", re.IGNORECASE)
_SORTING = re.compile(r"(sort|order)[-_]?(by)?|asc|desc|dir", re.IGNORECASE)
_CURSOR = re.compile(r"after|before|cursor|\w*from|continue", re.IGNORECASE)

Parameters = dict[str, str]


def parameters_of(url: str) -> Parameters:
    return dict(urls.query_of(url))


def only_name_a_page(parameters: Parameters) -> bool:
    """Whether they all choose a page, as `id`, `page` and `lang` do, and none chooses a view of it."""
    chosen = {name: value for name, value in parameters.items() if not _EDITION.fullmatch(name)}
    names = [value for value in chosen.values() if not _is_a_number(value)]
    return len(names) < 2 and all(IDENTIFIER.fullmatch(name) or is_a_position(name) for name in chosen)


def only_sort(own: Parameters, linked: Parameters) -> bool:
    """Whether a link shows a list in another order, and does not turn its page."""
    positions = ((name, value) for name, value in linked.items() if is_a_position(name))
    turns_the_page = any(value not in ("", "0", "1", own.get(name)) for name, value in positions)
    return any(map(_SORTING.fullmatch, linked)) and not turns_the_page


def is_a_position(name: str) -> bool:
    """Whether the parameter says where in a list a page is."""
    return bool(PAGING.fullmatch(name)) and not _PAGE_SIZE.fullmatch(name)


def are_numbers(parameters: Parameters) -> bool:
    return all(any(map(str.isdigit, value)) for value in parameters.values())


def is_another_page_of_list(one: Parameters, other: Parameters) -> bool:
    """Whether they differ only in a number or a cursor."""
    changed = {name for name in one | other if one.get(name) != other.get(name)}
    return not all(map(_PAGE_SIZE.fullmatch, changed)) and all(
        is_a_position(name) or _CURSOR.fullmatch(name) or _counts_on(name, one, other) for name in changed
    )


def _counts_on(name: str, one: Parameters, other: Parameters) -> bool:
    if _PAGE_SIZE.fullmatch(name):
        return name not in one  # the link to the second page may spell the size out
    return _is_a_number(one.get(name, "")) and _is_a_number(other.get(name, ""))


def _is_a_number(value: str) -> bool:
    return bool(re.fullmatch(r"\d[\d_.:-]*", value))


def query_shape(url: str) -> str:
    """The path and the parameters' names. Only a value that chooses an action stays: /?do=diff&id=*."""
    parameters = parameters_of(url)
    actions = {name for name in parameters if ACTION_PARAMETER.fullmatch(name)}
    return urls.path_of(url) + spelled(parameters, actions)


def spelled(parameters: Parameters, kept: set[str]) -> str:
    """The query as a pattern. The values of the `kept` parameters stay, if they are words."""
    pairs = (
        f"{name}={value if name in kept and re.fullmatch(r'[A-Za-z_-]{0,30}', value) else '*'}"
        for name, value in sorted(parameters.items())
    )
    return "?" + "&".join(pairs)
