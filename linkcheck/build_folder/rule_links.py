"""Presents each rules file as a document that links to its targets, so that a dead target gets a row."""

import os
from pathlib import Path

from linkcheck.build_folder.files import BuildFolder
from linkcheck.build_folder.patterns import Literal
from linkcheck.build_folder.router import Router
from linkcheck.build_folder.rules import REWRITE, Host, Rule, RulesFile
from linkcheck.core import urls
from linkcheck.core.content import Kind
from linkcheck.extract.document import Document, Source

_SOURCE = Source("redirect", "to", Kind.PAGE)


class RuleLinks:
    """A link's text is the source of its rule. Raises OSError if the folder cannot be read."""

    def __init__(self, folder: BuildFolder, router: Router) -> None:
        self._folder = folder
        self._router = router
        self.documents: dict[str, Document] = {}
        self._files: dict[str, str] = {}
        self._lines: dict[tuple[str, str, str], int | None] = {}
        for file in router.files:  # also one without rules, which shows that an earlier row is resolved
            url = self._url_of(file)
            self.documents[url] = Document(url, folder.url)
            self._files[url] = Path(os.path.relpath(file.path, folder.path.resolve())).as_posix()
        for host in router.hosts:
            for rule in host.rules.rules:
                if target := self._target_to_check(host, rule):
                    self._add(rule, target)

    def place(self, url: str, raw: str, text: str) -> tuple[str, int | None] | None:
        """The file, relative to the folder, and the line of a link. None if `url` is no rules file."""
        return (self._files[url], self._lines.get((url, raw, text))) if url in self._files else None

    def _url_of(self, file: RulesFile) -> str:
        return f"{self._folder.url}{file.path.name}?rules"  # the query sets it apart from a link to the file

    def _add(self, rule: Rule, target: str) -> None:
        url = self._url_of(rule.file)
        if (url, target, rule.source) not in self._lines:
            self._lines[url, target, rule.source] = rule.line
            self.documents[url].add(_SOURCE, target, rule.source)

    def _target_to_check(self, host: Host, rule: Rule) -> str | None:
        if rule.status >= 400 or not rule.has_fixed_target or self._never_applies(host, rule):
            return None
        if rule.status != REWRITE:
            return rule.target if rule.target.startswith(("/", "http://", "https://")) else None
        route = self._router.rewrite(host, rule, rule.target)
        return self._router.rewritten(rule.target) if route.status == 404 else route.location

    def _never_applies(self, host: Host, rule: Rule) -> bool:
        """Whether it is for another domain, or a file or an earlier rule takes its only address."""
        origin = urls.origin_of(self._folder.url)
        if rule.origin not in (None, origin):
            return True
        if rule.conditional or rule.query or not isinstance(rule.pattern, Literal):
            return False
        url = urls.normalise(origin + rule.pattern.prefix)
        if url is None or not urls.is_within(url, self._folder.url):
            return False
        route = self._router.route_on(host, url)
        return route.rule is not rule and route.status != 404
