"""Suggests the anchor that a link to a missing one was meant for."""

import re
from urllib.parse import unquote

from linkcheck.core.page_anchors import PageAnchors, gist
from linkcheck.core.spelling import one_edit_apart
from linkcheck.suggestions.suggestion import Suggestion
from linkcheck.verdicts.fragments import USER_CONTENT, as_sent

_SHORTEST_WITH_A_TYPO = 5


class NearAnchors:
    def __init__(self, page: PageAnchors) -> None:
        self._by_gist: dict[str, set[str]] = {}
        for name in page.names | {each for each in page.in_scripts if each.startswith(USER_CONTENT)}:
            name = name.removeprefix(USER_CONTENT)
            self._by_gist.setdefault(gist(name), set()).add(name)

    def suggest(self, url: str, fragment: str) -> Suggestion | None:
        """A move to the only anchor that is nearly the same. `url` is the address to keep."""
        written = unquote(fragment)
        wanted = gist(written)
        names = self._by_gist.get(wanted, set()) if wanted else set()
        if len(names) > 1:  # such as a class and a function
            names = {name for name in names if name.casefold() == written.casefold()} or names
        is_a_typo = not names and len(wanted) >= _SHORTEST_WITH_A_TYPO
        if is_a_typo:
            names = {
                name for near in self._by_gist if _is_a_typo(wanted, near) for name in self._by_gist[near]
            }
        if len(names) != 1:
            return None
        (name,) = names
        difference = "by one letter" if is_a_typo else "only in case, accents or punctuation"
        evidence = f"The page has the anchor #{name}, which differs {difference}."
        return Suggestion("move", evidence, "slip", f"{url}#{as_sent(name)}", is_doubtful=is_a_typo)


def _is_a_typo(one: str, other: str) -> bool:
    """step-2 is no mistyping of step-3."""
    return one_edit_apart(one, other) and re.findall(r"\d+", one) == re.findall(r"\d+", other)
