"""Reads `_redirects` as Cloudflare Pages does."""

import re
from collections.abc import Iterator
from itertools import takewhile

from linkcheck.build_folder.patterns import Expression, InvalidRuleError, Literal, Pattern, escaped
from linkcheck.build_folder.rules import REWRITE, Host, Rule, RuleList, RulesFile
from linkcheck.text_file import read_text

_WILDCARD = re.compile(r"(\*|:[A-Za-z]\w*)")
_STATUSES = ("200", "301", "302", "303", "307", "308")
_MOST_STATIC, _MOST_DYNAMIC = 2000, 100


def read_host(file: RulesFile) -> Host:
    rules: dict[str, Rule] = {}
    static = dynamic = 0
    for line, words in lines_of(file):
        try:
            rule = _rule(file, line, words)
            # Below the first wildcard, every rule counts as dynamic.
            if dynamic or rule.pattern.placeholders:
                dynamic += 1
            else:
                static += 1
            if dynamic > _MOST_DYNAMIC:
                raise InvalidRuleError(f"Cloudflare reads {_MOST_DYNAMIC} rules from the first wildcard on")
            if static > _MOST_STATIC and not dynamic:
                raise InvalidRuleError(f"Cloudflare reads {_MOST_STATIC:,} rules without a wildcard")
            rules.setdefault(rule.source, rule)
        except InvalidRuleError as error:
            file.skip(line, str(error))
    return Host(RuleList(list(rules.values())))


def lines_of(file: RulesFile) -> Iterator[tuple[int, list[str]]]:
    """The number and the words of each line of a `_redirects` file, without comments."""
    for number, line in enumerate(read_text(file.path).split("\n"), 1):
        if words := list(takewhile(lambda word: not word.startswith("#"), line.split())):
            yield number, words


def pattern_of(path: str) -> Pattern:
    """Wildcards may stand anywhere, and a trailing slash counts."""
    parts = _WILDCARD.split(escaped(path))
    if len(parts) == 1:
        return Literal(parts[0])
    expression, groups = re.escape(parts[0]), dict[str, int]()
    for wildcard, text in zip(parts[1::2], parts[2::2], strict=True):
        name = ":splat" if wildcard == "*" else wildcard
        if name in groups:
            raise InvalidRuleError("it has the same wildcard twice")
        groups[name] = len(groups) + 1
        expression += ("(.*)" if wildcard == "*" else "([^/]+)") + re.escape(text)
    return Expression(expression, groups, parts[0])


def _rule(file: RulesFile, line: int, words: list[str]) -> Rule:
    if len(words) not in (2, 3):
        raise InvalidRuleError("Cloudflare takes only a source, a target and a status")
    source, target, status = [*words, "302"][:3]
    is_local = target.startswith("/")
    if source.startswith(("http://", "https://")):
        raise InvalidRuleError("Cloudflare takes only a path as the source")
    if not (is_local or target.startswith("https://")):
        raise InvalidRuleError("Cloudflare takes only a path or an https address as the target")
    if status not in _STATUSES:
        raise InvalidRuleError(f"Cloudflare takes only the statuses {', '.join(_STATUSES)}")
    if int(status) == REWRITE and not is_local:
        raise InvalidRuleError("Cloudflare does not proxy to other sites")
    path = "/" + re.split(r"[?#]", source)[0].removeprefix("/")
    if is_local and path.endswith(("/", "/*")) and target.endswith(("/index", "/index.html")):
        raise InvalidRuleError("Cloudflare takes a rule from a folder to an index page for a loop")
    return Rule(file, line, path, pattern_of(path), target, int(status), forced=True)
