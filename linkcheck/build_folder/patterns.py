"""Matches paths against the patterns in a host's rules, within a time limit."""

import math
import re
from collections.abc import Mapping, Sequence

import regex  # unlike re, it can give up on a match

from linkcheck.core import urls

MATCH_SECONDS = 0.2
_LONGEST_EXPRESSION = 10_000
_MOST_REPEATS = 100_000
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")

Values = dict[str, str]  # the text for each placeholder, such as {":splat": "a/b"}


class InvalidRuleError(Exception):
    """A rule that its host would not accept. The message says why."""


class Literal:
    """Matches any one of some spellings of a path."""

    placeholders: Sequence[str] = ()

    def __init__(self, *spellings: str) -> None:
        self.prefix = min(spellings, key=len)
        self._spellings = spellings

    def match(self, text: str) -> Values | None:
        return {} if text in self._spellings else None


class Expression:
    """Matches a regular expression. Raises InvalidRuleError."""

    def __init__(self, expression: str, groups: Mapping[str, int | str], prefix: str = "") -> None:
        """`groups` has the group of each placeholder. All that it matches begins with `prefix`."""
        self.prefix = prefix
        self.placeholders: Sequence[str] = tuple(groups)
        self._groups = groups
        # Compiling has no time limit, and writes counted repeats out.
        repeats = math.prod(max(int(count), 1) for count in re.findall(r"(?<!\\)\{(\d{1,9})", expression))
        if len(expression) > _LONGEST_EXPRESSION or repeats > _MOST_REPEATS:
            raise InvalidRuleError("its pattern is too large")
        try:
            self._compiled = regex.compile(expression, regex.ASCII)
        except (regex.error, RecursionError, ValueError):
            raise InvalidRuleError("its pattern is not a valid regular expression") from None
        if not {*self._compiled.groupindex, *range(self._compiled.groups + 1)}.issuperset(groups.values()):
            raise InvalidRuleError("its pattern is not a valid regular expression")

    def match(self, text: str) -> Values | None:
        """Raises TimeoutError."""
        found = self._compiled.fullmatch(text, timeout=MATCH_SECONDS)
        return {name: found[group] or "" for name, group in self._groups.items()} if found else None


Pattern = Literal | Expression


def escaped(path: str) -> str:
    """The one spelling in which paths and patterns are compared."""
    path = urls.escape_bytes(path.encode(errors="replace").decode()).replace(" ", "%20")
    return _ESCAPE.sub(lambda escape: escape[0].upper(), path)


def fill(template: str, values: Values) -> str:
    """Replaces the placeholders. Of `:id` and `:idea`, the longer is tried first."""
    if not values:
        return template
    names = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
    return re.sub(names, lambda name: values[name[0]], template)
