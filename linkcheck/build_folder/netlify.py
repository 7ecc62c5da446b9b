"""Reads `_redirects` and netlify.toml as Netlify does."""

import re
from collections.abc import Iterator
from typing import Any

from linkcheck.build_folder import cloudflare
from linkcheck.build_folder.config_lines import ConfigLines
from linkcheck.build_folder.patterns import Expression, InvalidRuleError, Literal, Pattern, escaped
from linkcheck.build_folder.project import Config
from linkcheck.build_folder.rules import REWRITE, Host, Rule, RuleList, RulesFile
from linkcheck.core import urls

_SCHEMES = ("http://", "https://")
_STATUS = re.compile(r"([2-5][0-9][0-9])(!?)")
_WILDCARD_WITHIN_A_SEGMENT = re.compile(r"\*.|[^/]:[A-Za-z]|:[A-Za-z]\w*\.")

Settings = dict[str, Any]  # a rule, as netlify.toml writes it


def read_host(redirects: RulesFile | None, config: tuple[RulesFile, Config] | None) -> Host:
    """Without a netlify.toml the host may be Cloudflare, so its patterns are accepted too."""
    rules = []
    if redirects:
        for line, words in cloudflare.lines_of(redirects):
            try:
                rules.append(_rule(redirects, line, _settings(words), may_be_cloudflare=config is None))
            except InvalidRuleError as error:
                redirects.skip(line, str(error))
    if config:
        rules += _config_rules(*config)
    return Host(RuleList(rules), functions=("/.netlify/",))


def _config_rules(file: RulesFile, config: Config) -> Iterator[Rule]:
    lines = ConfigLines(config.text)
    entries = config.settings.get("redirects", [])
    if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
        file.skip(None, "each rule must be a [[redirects]] table")
        return
    for entry in entries:
        line = lines.next(entry.get("from"), entry.get("to"))
        try:
            yield _rule(file, line, entry, may_be_cloudflare=False)
        except InvalidRuleError as error:
            file.skip(line, str(error))


def _settings(words: list[str]) -> Settings:
    """Parses `source [name=value ...] [target] [status[!]] [Condition=value ...]`."""
    source, *rest = words
    settings: Settings = {"from": source, "query": {}}
    while rest and not (rest[0].startswith(("/", *_SCHEMES)) or _STATUS.fullmatch(rest[0])):
        name, _, value = rest.pop(0).partition("=")
        settings["query"][name] = value
    if rest and not _STATUS.fullmatch(rest[0]):
        settings["to"] = rest.pop(0)
    if rest:
        settings["status"] = rest.pop(0)
    settings["conditions"] = [word for word in rest if not word.lower().startswith("sign")]
    return settings


def _rule(file: RulesFile, line: int | None, settings: Settings, may_be_cloudflare: bool) -> Rule:
    status = _STATUS.fullmatch(str(settings.get("status", 301)))
    if not status:
        raise InvalidRuleError("its status is not valid")
    source = str(settings.get("from", settings.get("origin")))
    origin, path = _origin_and_path(source)
    target = settings.get("to", settings.get("destination"))
    if target is None and int(status[1]) == REWRITE and path.endswith("/*"):
        target = path.removesuffix("*") + ":splat"
    if not (target and isinstance(target, str)):
        raise InvalidRuleError("it has no target that begins with /, http:// or https://")
    query = settings.get("query", settings.get("params", settings.get("parameters", {})))
    if not isinstance(query, dict):
        raise InvalidRuleError("its query must be a table")
    is_for_cloudflare = may_be_cloudflare and _WILDCARD_WITHIN_A_SEGMENT.search(path)
    return Rule(
        file,
        line,
        source,
        cloudflare.pattern_of(path) if is_for_cloudflare else _pattern_of(path),
        target,
        int(status[1]),
        forced=bool(status[2] or settings.get("force")),
        query={name: _value_pattern(str(value)) for name, value in query.items()},
        origin=origin,
        conditional=bool(settings.get("conditions")),
    )


def _origin_and_path(source: str) -> tuple[str | None, str]:
    if source.startswith("/"):
        return None, source
    if source.startswith(_SCHEMES) and (url := urls.normalise(source)):
        return urls.origin_of(url), urls.path_of(url)
    raise InvalidRuleError("it has no source that begins with /, http:// or https://")


def _pattern_of(path: str) -> Pattern:
    """A placeholder is a whole segment, a splat comes last, and a trailing slash does not count."""
    path = escaped(path)
    has_splat = path.endswith("*") and not path.rpartition("/")[2].startswith(":")
    stem = (path[:-1] if has_splat else path).removesuffix("/")
    parts = re.split(r"/(:[^/]+|\*(?=/))", stem)
    if len(parts) == 1 and not has_splat:
        return Literal(stem, f"{stem}/")
    names = [":splat" if name == "*" else name for name in parts[1::2]]
    expression = "/([^/]+)".join(map(re.escape, parts[::2]))
    if has_splat:
        names.append(":splat")
        expression += "(?:/(.*))?" if path.endswith("/*") else "/?(.*)"
    else:
        expression += "/?"
    return Expression(expression, {name: group for group, name in enumerate(names, 1)}, parts[0])


def _value_pattern(value: str) -> Pattern:
    return Expression("(.*)", {value: 1}) if value.startswith(":") else Literal(escaped(value))
