"""URL rewrite rules: the user's, and those learned from redirects."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from linkcheck.core import urls

SEVERAL = 2  # links that make a pattern; what it yields is tested anyway
_ENDING = re.compile(r"(/index\.\w+|\.(html?|php|aspx?|jsp|md)|/)?$")
_SPECIAL = re.compile(r"[\\.^$*+?{}\[\]|()]")


class MoveRule(NamedTuple):
    pattern: re.Pattern[str]
    template: str  # for `re.sub`

    def apply(self, url: str) -> str | None:
        """The rewritten URL, or None if the rule does not match or yields no other valid URL."""
        for spelling in dict.fromkeys((url, urls.readable(url))):
            result, matched = self.pattern.subn(self.template, spelling, count=1)
            if matched:
                try:
                    address = urls.resolve(result, url)
                except ValueError:
                    return None
                _, mark, fragment = urls.escape_bytes(result).partition("#")
                return address + mark + fragment if address and address != url else None
        return None


@dataclass(frozen=True)
class Rules:
    """What the rules file says."""

    moves: tuple[MoveRule, ...] = ()
    soft_404s: tuple[str, ...] = ()


class Pattern(NamedTuple):
    """A move that keeps the middle of a URL, and changes its prefix and ending."""

    old_prefix: str
    old_ending: str
    new_prefix: str
    new_ending: str

    @classmethod
    def between(cls, old: str, new: str) -> "Pattern | None":
        """The most general pattern that explains this move."""
        (old_path, _, old_query), (new_path, _, new_query) = old.partition("?"), new.partition("?")
        (old_parts, old_ending), (new_parts, new_ending) = _split(old_path), _split(new_path)
        kept = 0
        while min(len(old_parts), len(new_parts)) > 1 and old_parts[-1] == new_parts[-1]:
            del old_parts[-1], new_parts[-1]
            kept += 1
        if old_query != new_query or not kept:
            return None
        if old_ending == new_ending:
            old_ending = new_ending = ""
        return cls("/".join(old_parts) + "/", old_ending, "/".join(new_parts) + "/", new_ending)

    @property
    def rule(self) -> MoveRule:
        prefix, ending = (_SPECIAL.sub(r"\\\g<0>", text) for text in (self.old_prefix, self.old_ending))
        # A move to a folder within the old one must not be applied to what is there already.
        deeper = self.new_prefix.removeprefix(self.old_prefix)
        if deeper and deeper != self.new_prefix:
            prefix += "(?!" + _SPECIAL.sub(r"\\\g<0>", deeper) + ")"
        if self.old_ending == self.new_ending:
            return MoveRule(re.compile(f"^{prefix}"), self.new_prefix)
        middle = r"[^?]+" if self.old_ending else r"(?:[^?]*/)?[^?/.]+"
        return MoveRule(
            re.compile(rf"^{prefix}({middle}){ending}(\?|$)"), rf"{self.new_prefix}\1{self.new_ending}\2"
        )


class Learned(NamedTuple):
    rule: MoveRule
    links: int  # that redirect by it
    example: tuple[str, str]


def learn(moves: Iterable[tuple[str, str]]) -> Iterator[Learned]:
    """Learns rules from permanent redirects, given as old and new URL. Those with most links come first."""
    by_pattern: defaultdict[Pattern, list[tuple[str, str]]] = defaultdict(list)
    for old, new in moves:
        if pattern := Pattern.between(old, new):
            by_pattern[pattern].append((old, new))
    for pattern, examples in sorted(by_pattern.items(), key=lambda each: (-len(each[1]), each[0])):
        if len({urls.path_of(old) for old, _ in examples}) >= SEVERAL:
            rule = pattern.rule
            if explained := [(old, new) for old, new in examples if rule.apply(old) == new]:
                yield Learned(rule, len(explained), min(explained))


def _split(url: str) -> tuple[list[str], str]:
    """The origin and the path's segments, and the ending that says nothing of which page it is."""
    path = urls.path_of(url)
    ending = _ENDING.search(path)
    assert ending
    return [urls.origin_of(url), *path[: ending.start()].split("/")[1:]], ending[0]
