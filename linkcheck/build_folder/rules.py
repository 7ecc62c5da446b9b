"""A host's redirect and rewrite rules, in one form for all hosts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from linkcheck.build_folder.patterns import Pattern, Values, escaped, fill
from linkcheck.core import urls

REWRITE = 200
_MOST_LINES_NAMED = 3


def first_few(places: list[str]) -> str:
    others = len(places) - _MOST_LINES_NAMED
    return ", ".join(places[:_MOST_LINES_NAMED]) + (f" and {others:,} more" if others > 0 else "")


@dataclass(eq=False)
class RulesFile:
    path: Path
    _skipped: defaultdict[str, list[int | None]] = field(default_factory=lambda: defaultdict(list))

    def skip(self, line: int | None, why: str) -> None:
        self._skipped[why].append(line)

    def notes(self) -> Iterator[str]:
        """One note for each reason why rules were skipped."""
        for why, lines in self._skipped.items():
            rules = "rule" if len(lines) == 1 else "rules"
            yield f"Skipped the {rules} at {first_few([self.place(line) for line in lines])}: {why}."

    def place(self, line: int | None) -> str:
        return self.path.as_posix() + (f":{line}" if line else "")


@dataclass(eq=False, slots=True)
class Rule:
    file: RulesFile
    line: int | None
    source: str  # as written
    pattern: Pattern
    target: str
    status: int
    forced: bool  # it applies even where a file exists
    query: dict[str, Pattern] = field(default_factory=dict)  # the parameters that a URL must have
    origin: str | None = None  # the only one on which it applies
    conditional: bool = False  # it applies only to some visitors, such as those from one country

    @property
    def has_fixed_target(self) -> bool:
        patterns = (self.pattern, *self.query.values())
        return not any(name in self.target for pattern in patterns for name in pattern.placeholders)

    def target_for(self, url: str) -> str | None:
        """Where it sends a URL, or None if it does not match. Raises TimeoutError."""
        if self.conditional or self.origin not in (None, urls.origin_of(url)):
            return None
        values = self.pattern.match(escaped(urls.path_of(url)))
        in_query = None if values is None else self._match_query(url)
        return None if values is None or in_query is None else fill(self.target, in_query | values)

    def _match_query(self, url: str) -> Values | None:
        given = dict(parameter.partition("=")[::2] for parameter in url.partition("?")[2].split("&"))
        values: Values = {}
        for name, pattern in self.query.items():
            found = pattern.match(escaped(given[name])) if name in given else None
            if found is None:
                return None
            values |= found
        return values


class Match(NamedTuple):
    rule: Rule
    target: str
    position: int  # of the rule in its list


class RuleList:
    """Finds the first rule that matches. Rules are indexed by prefix, since a site may have thousands."""

    def __init__(self, rules: list[Rule]) -> None:
        self.rules = rules
        self._too_slow: set[int] = set()
        self._by_prefix: defaultdict[str, list[int]] = defaultdict(list)
        for position, rule in enumerate(rules):
            self._by_prefix[rule.pattern.prefix].append(position)
        self._prefix_lengths = {len(prefix) for prefix in self._by_prefix}

    def first_match(self, url: str, has_file: bool, start: int = 0) -> Match | None:
        path = escaped(urls.path_of(url))
        prefixes = {path[:length] for length in self._prefix_lengths}
        for position in sorted(each for prefix in prefixes for each in self._by_prefix.get(prefix, ())):
            rule = self.rules[position]
            if position < start or position in self._too_slow or (has_file and not rule.forced):
                continue
            try:
                target = rule.target_for(url)
            except TimeoutError:
                self._too_slow.add(position)
                rule.file.skip(rule.line, "its pattern takes too long to match")
                continue
            if target is not None:
                return Match(rule, target, position)
        return None


@dataclass
class Host:
    """One host's rules, and the ways in which it differs from the others."""

    rules: RuleList
    functions: tuple[str, ...] = ()  # the path prefixes at which it runs code
    ignores_slash: bool = False  # it serves /a and /a/ alike, where others redirect
    chains_rewrites: bool = False  # a rewrite that finds no file goes on to the later rules
