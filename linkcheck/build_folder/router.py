"""Decides what the host answers for a build folder's URL: a file, a redirect or an error."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from linkcheck.build_folder import cloudflare, netlify, vercel
from linkcheck.build_folder.files import BuildFolder, File
from linkcheck.build_folder.project import HostFiles
from linkcheck.build_folder.rules import REWRITE, Host, Match, Rule, RulesFile, first_few
from linkcheck.core import urls


class Route(NamedTuple):
    status: int | None  # None if a function or another server answers
    file: File | None = None
    location: str = ""
    rule: Rule | None = None

    @property
    def is_fallback(self) -> bool:
        """Whether a rule serves this one file for any number of URLs."""
        rule = self.rule
        return bool(self.file and rule and rule.pattern.placeholders and rule.has_fixed_target)


_NOT_FOUND = Route(404)


class Router:
    """Its methods raise OSError if the folder cannot be read."""

    def __init__(self, folder: BuildFolder, found: HostFiles) -> None:
        self._folder = folder
        self.files: list[RulesFile] = []
        self._unchecked: set[Rule] = set()
        self.hosts = [host for host in self._read_hosts(found) if host.rules.rules]

    def _read_hosts(self, found: HostFiles) -> Iterator[Host]:
        def opened(path: Path) -> RulesFile:
            self.files.append(RulesFile(path))
            return self.files[-1]

        redirects = opened(found.redirects) if found.redirects else None
        if found.netlify:
            yield netlify.read_host(redirects, (opened(found.netlify.path), found.netlify))
        elif redirects:
            yield (
                cloudflare.read_host(redirects)
                if found.is_on_cloudflare
                else netlify.read_host(redirects, None)
            )
        if found.vercel:
            yield vercel.read_host(opened(found.vercel.path), found.vercel)

    def route(self, url: str) -> Route:
        """The answer of the first host that has one. A project may have files for several."""
        if not self.hosts:
            file = self._folder.find(url)
            return _to_file(file) if file else _NOT_FOUND
        if not urls.is_within(url, self._folder.url):
            return _NOT_FOUND
        routes = (self.route_on(host, url) for host in self.hosts)
        return next((route for route in routes if route.status != 404), _NOT_FOUND)

    def route_on(self, host: Host, url: str) -> Route:
        file = self._find(url)
        match = host.rules.first_match(url, has_file=file is not None)
        while match and _changes_only_the_origin(match, url):
            match = host.rules.first_match(url, file is not None, match.position + 1)
        if match:
            return self._follow(host, match, url)
        if file is None:
            return _NOT_FOUND
        if host.ignores_slash:
            return Route(200, file._replace(lacks_slash=False))
        if urls.path_of(url).endswith("/") and not self._folder.find(url):
            return Route(301, location=urls.path_of(url).removesuffix("/"))
        return _to_file(file)

    def url_of(self, file: File) -> str | None:
        """The URL under which a file is read: the first of its own that serves it. None if none does."""
        stem = file.url.removesuffix(".html").removesuffix("/")
        for url in filter(urls.is_address, (file.url, stem, f"{stem}/")):
            served = self.route(url).file
            if served and served.name == file.name:
                return url
        return None

    def rewrite(self, host: Host, rule: Rule, target: str) -> Route:
        """What a rewrite to this target serves."""
        url = self.rewritten(target)
        if url is None:
            return Route(404, rule=rule)
        if not urls.is_within(url, self._folder.url):
            return Route(None, location=url, rule=rule)
        if file := self._find(url):
            return Route(200, file._replace(lacks_slash=False), rule=rule)
        is_a_function = f"/{target.lstrip('/')}/".startswith(host.functions)
        return Route(None if is_a_function else 404, rule=rule)

    def rewritten(self, target: str) -> str | None:
        """A rewrite's target as a URL. A path that lacks the site's base path is taken within the folder."""
        base = self._folder.url
        with suppress(ValueError):
            url = urls.resolve(target, base)
            if url and "://" not in target and not urls.is_within(url, base):
                return urls.resolve(f".{urls.target_of(url)}", base)
            return url
        return None

    def note_unchecked(self, rule: Rule) -> None:
        self._unchecked.add(rule)

    def notes(self) -> list[str]:
        notes = [note for file in self.files for note in file.notes()]
        if places := sorted(rule.file.place(rule.line) for rule in self._unchecked):
            notes.append(
                "Not checked, and listed as excluded: the addresses that are passed to a function "
                f"or another server by {first_few(places)}."
            )
        return notes

    def _follow(self, host: Host, match: Match, url: str) -> Route:
        while match.rule.status == REWRITE:
            route, rewritten = self.rewrite(host, match.rule, match.target), self.rewritten(match.target)
            if not (route.status == 404 and host.chains_rewrites and rewritten):
                return route
            later = host.rules.first_match(rewritten, False, match.position + 1)
            if later is None:
                return route
            match = later
        is_redirect = 300 <= match.rule.status < 400
        return Route(
            match.rule.status, location=_location(match, url) if is_redirect else "", rule=match.rule
        )

    def _find(self, url: str) -> File | None:
        """Like `BuildFolder.find`, but these hosts also find about.html for /about/."""
        if file := self._folder.find(url):
            return file
        page = url.partition("?")[0].removesuffix("/")
        is_below_the_top = urls.is_address(page) and f"{page}/" != self._folder.url
        file = self._folder.find(page) if is_below_the_top else None
        return file if file and file.name.endswith(".html") and not page.endswith(".html") else None


def _to_file(file: File) -> Route:
    return Route(301, location=file.url.removesuffix("index.htm")) if file.lacks_slash else Route(200, file)


def _location(match: Match, url: str) -> str:
    """The redirect's target. The request's query is kept, unless the rule deals with a query itself."""
    address, mark, fragment = match.target.partition("#")
    query = url.partition("?")[2]
    keeps_query = query and "?" not in address and not match.rule.query
    return f"{address}?{query}{mark}{fragment}" if keeps_query else match.target


def _changes_only_the_origin(match: Match, url: str) -> bool:
    """Whether it only adds or drops `www.` or https. The folder stands for all those, so it would loop."""
    target = urls.normalise(match.target) if match.rule.origin else None
    if target is None or urls.origin_of(target) == urls.origin_of(url):
        return False
    return (urls.site_of(target), urls.path_of(target)) == (urls.site_of(url), urls.path_of(url))
