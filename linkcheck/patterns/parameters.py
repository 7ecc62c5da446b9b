"""What the parameters of an address suggest about it."""

import re

from linkcheck.core import urls
from linkcheck.signin.actions import ACTION_PARAMETER

IDENTIFIER = re.compile(
    r"\w?id|\w+_id|[pft]|page|title|name|slug|cat|category|tag|post|topic|thread|forum|article", re.IGNORECASE
)
PAGING = re.compile(r"page|paged|pg|seite|start|offset|limit|per_?page|year|month", re.IGNORECASE)
# An untranslated page is a copy of the original, and says nothing about the next page in that language.
_EDITION = re.compile(r"l|hl|lang|language|locale|version", re.IGNORECASE)

Parameters = dict[str, str]


def parameters_of(url: str) -> Parameters:
    return dict(urls.query_of(url))


def only_name_a_page(parameters: Parameters) -> bool:
    """Whether they all choose a page, as `id`, `page` and `lang` do, and none chooses a view of it."""
    return all(
        IDENTIFIER.fullmatch(name) or PAGING.fullmatch(name) or _EDITION.fullmatch(name)
        for name in parameters
    )


def are_numbers(parameters: Parameters) -> bool:
    return all(any(map(str.isdigit, value)) for value in parameters.values())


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
