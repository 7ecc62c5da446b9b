"""Reads vercel.json as Vercel does."""

import re
from collections.abc import Iterator
from typing import Any

from linkcheck.build_folder.config_lines import ConfigLines
from linkcheck.build_folder.patterns import Expression, InvalidRuleError, Pattern
from linkcheck.build_folder.project import Config
from linkcheck.build_folder.rules import REWRITE, Host, Rule, RuleList, RulesFile
from linkcheck.build_folder.vercel_patterns import pattern_of

_AFTER_A_NAME = re.compile(r"(:[A-Za-z_]\w*)(?:\([^()]*\))?[*+]?")  # a target may repeat `:path*` whole
_GROUP = re.compile(r"\$(\d|[A-Za-z_]\w*)")
_NOT_WELL_KNOWN = r"(?!/\.well-known(?:/|$))"


def read_host(file: RulesFile, config: Config) -> Host:
    rules = [
        Rule(file, None, setting, Expression(expression, {"$1": 1}), target, 308, forced=True)
        for setting, expression, target in _spelling_redirects(config.settings)
    ]
    rules += [*_rules(file, config, "redirects"), *_routes(file, config), *_rules(file, config, "rewrites")]
    functions = ("/_vercel/", "/api/") if (file.path.parent / "api").is_dir() else ("/_vercel/",)
    return Host(RuleList(rules), functions, ignores_slash=True, chains_rewrites=True)


def _spelling_redirects(settings: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """The setting, expression and target of each redirect that `cleanUrls` and `trailingSlash` stand for."""
    slash = settings.get("trailingSlash")
    if settings.get("cleanUrls"):
        yield "cleanUrls", r"/()index(?:\.html)?/?", "/$1"
        for page in (r"/(.+)/index(?:\.html)?/?", r"/(.*)\.html/?"):
            yield "cleanUrls", page, "/$1/" if slash else "/$1"
    if slash:
        yield "trailingSlash", _NOT_WELL_KNOWN + r"((?:/[^/]+)*/[^/.]+)", "$1/"
        yield "trailingSlash", _NOT_WELL_KNOWN + r"((?:/[^/]+)+\.\w+)/", "$1"
    elif slash is False:
        yield "trailingSlash", r"(/.*)/", "$1"


def _entries(file: RulesFile, config: Config, key: str) -> Iterator[tuple[int | None, dict[str, Any]]]:
    """Each entry of a list of rules, with its line."""
    entries, first_line = config.settings.get(key) or [], config.line_of(key)
    if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
        file.skip(first_line, f"{key} must be a list of objects")
        return
    lines = ConfigLines(config.text, first_line or 1)
    source, target = ("src", "dest") if key == "routes" else ("source", "destination")
    for entry in entries:
        yield lines.next(entry.get(source), entry.get(target)), entry


def _rules(file: RulesFile, config: Config, key: str) -> Iterator[Rule]:
    for line, entry in _entries(file, config, key):
        try:
            yield _rule(file, line, entry, is_redirect=key == "redirects")
        except InvalidRuleError as error:
            file.skip(line, str(error))


def _routes(file: RulesFile, config: Config) -> Iterator[Rule]:
    """The older form of rules. Those before `"handle": "filesystem"` apply even where a file exists."""
    forced = True
    for line, entry in _entries(file, config, "routes"):
        if "handle" in entry:
            if entry["handle"] != "filesystem":  # the later phases are for frameworks
                return
            forced = False
        elif not entry.get("continue"):
            try:
                yield _route(file, line, entry, forced)
            except InvalidRuleError as error:
                file.skip(line, str(error))


def _route(file: RulesFile, line: int | None, entry: dict[str, Any], forced: bool) -> Rule:
    source, status, headers = entry.get("src"), entry.get("status", REWRITE), entry.get("headers")
    location = isinstance(headers, dict) and (headers.get("Location") or headers.get("location"))
    target = location or entry.get("dest") or "$0"
    if not (isinstance(source, str) and isinstance(target, str) and (source + target).isprintable()):
        raise InvalidRuleError("it needs a src, and its dest must be an address")
    if not (isinstance(status, int) and 200 <= status < 600):
        raise InvalidRuleError("its status is not valid")
    used = {f"${name}": int(name) if name.isdecimal() else name for name in _GROUP.findall(target)}
    expression = source if entry.get("caseSensitive") else f"(?i){source}"
    query, methods = _query_conditions(entry.get("has") or []), entry.get("methods")
    is_for_links = not isinstance(methods, list) or "GET" in methods
    conditional = query is None or bool(entry.get("missing")) or not is_for_links
    wildcard = {"$0": 0} if re.search(r"[*+]", source) else {}  # a placeholder marks it as a catch-all
    pattern = Expression(expression, used | wildcard)
    return Rule(file, line, source, pattern, target, status, forced, query or {}, conditional=conditional)


def _rule(file: RulesFile, line: int | None, entry: dict[str, Any], is_redirect: bool) -> Rule:
    source, target = entry.get("source"), entry.get("destination")
    if not (isinstance(source, str) and isinstance(target, str) and target):
        raise InvalidRuleError("it needs a source and a destination")
    if not (source + target).isprintable():
        raise InvalidRuleError("it holds a character that cannot be in an address")
    status = entry.get("statusCode", 308 if is_redirect else REWRITE)
    if is_redirect and isinstance(entry.get("permanent"), bool):
        status = 308 if entry["permanent"] else 307
    if not (isinstance(status, int) and 200 <= status < 600):
        raise InvalidRuleError("its status is not valid")
    query = _query_conditions(entry.get("has") or [])
    return Rule(
        file,
        line,
        source,
        pattern_of(source),
        _AFTER_A_NAME.sub(r"\1", target),
        status,
        forced=is_redirect,
        query=query or {},
        conditional=query is None or bool(entry.get("missing")),
    )


def _query_conditions(has: object) -> dict[str, Pattern] | None:
    """The parameters that `has` asks for. None if it asks for anything that a link does not decide."""
    if not isinstance(has, list):
        raise InvalidRuleError("its conditions must be a list")
    query: dict[str, Pattern] = {}
    for condition in has:
        match condition:
            case {"type": "query", "key": str(key), "value": str(value)}:
                names = re.findall(r"\(\?<(\w+)>", value)
                query[key] = Expression(value, {f":{name}": name for name in names})
            case {"type": "query", "key": str(key)} if "value" not in condition:
                query[key] = Expression("(.*)", {f":{key}": 1})
            case _:
                return None
    return query
