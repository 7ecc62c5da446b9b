"""Finds the hosts' files that belong to a build folder, in it and in the project above it."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from linkcheck.core import urls
from linkcheck.core.errors import ScanError
from linkcheck.text_file import read_text

_WRANGLER = ("wrangler.toml", "wrangler.json", "wrangler.jsonc")
_PROJECT_MARKS = (".git", "package.json", "netlify.toml", "vercel.json", *_WRANGLER)
_DEEPEST_BUILD = 3  # folders below its project, as in docs/_build/html
_WRANGLER_OUTPUT = re.compile(r"""\b(?:pages_build_output_dir|directory)"?\s*[=:]\s*["']([^"']+)""")


class Config(NamedTuple):
    path: Path
    text: str
    settings: dict[str, Any]
    base: Path  # where the build runs
    output: object  # the folder that is published, if the file names it

    def line_of(self, key: str) -> int | None:
        """The line of a key in JSON."""
        found = re.search(rf'"{key}"\s*:', self.text)
        return self.text.count("\n", 0, found.start()) + 1 if found else None


class HostFiles(NamedTuple):
    redirects: Path | None
    netlify: Config | None
    vercel: Config | None
    is_on_cloudflare: bool


def find_host_files(folder: Path, url: str) -> HostFiles | None:
    """The files with rules for a folder that is published at `url`. Raises ScanError if one is malformed."""
    project = _Project(folder, url)
    redirects = project.redirects()
    netlify, vercel = project.config("netlify.toml"), project.config("vercel.json")
    is_on_cloudflare = bool(redirects and project.config(*_WRANGLER))
    return HostFiles(redirects, netlify, vercel, is_on_cloudflare) if redirects or netlify or vercel else None


class _Project:
    def __init__(self, folder: Path, url: str) -> None:
        self._is_relative = not folder.is_absolute()
        self._folder = folder = folder.resolve()
        # For a site at /docs/, the host may publish public/ while public/docs/ is scanned.
        base_path = Path(unquote(urls.path_of(url)).strip("/")).parts
        self._published = [folder]
        if base_path and folder.parts[-len(base_path) :] == base_path:
            self._published.append(folder.parents[len(base_path) - 1])
        self._above: list[Path] = []
        for each in (folder, *folder.parents):
            self._above.append(each)
            if os.path.lexists(each / ".git"):
                break

    def redirects(self) -> Path | None:
        for folder in self._published:
            path = folder / "_redirects"
            if _is_file(path) and path.resolve().is_relative_to(folder):
                return self._as_shown(path)
        return None

    def config(self, *names: str) -> Config | None:
        """The nearest file with one of these names that belongs to this build."""
        for path in filter(_is_file, (folder / name for folder in self._above for name in names)):
            try:
                config = _read(self._as_shown(path))
            except ScanError:
                if self._is_nearest_project(path.parent):
                    raise
                continue
            if path.parent in self._published or self._builds_the_folder(config):
                return config
        return None

    def _builds_the_folder(self, config: Config) -> bool:
        with suppress(OSError, ValueError, RuntimeError):  # what it names is no usable path
            if isinstance(config.output, str):
                return (config.base / config.output.lstrip("/")).resolve() in self._published
            return self._is_nearest_project(config.base.resolve())
        return False

    def _is_nearest_project(self, root: Path) -> bool:
        for folder in self._above[: _DEEPEST_BUILD + 1]:
            if folder == root:
                return True
            if folder != self._folder and any(os.path.lexists(folder / mark) for mark in _PROJECT_MARKS):
                break
        return False

    def _as_shown(self, path: Path) -> Path:
        with suppress(ValueError):  # it is on another drive
            return Path(os.path.relpath(path)) if self._is_relative else path
        return path


def _read(path: Path) -> Config:
    text = read_text(path)
    if path.name == "netlify.toml":
        from linkcheck.toml_file import parse_toml  # slow to import

        settings = parse_toml(text, str(path)).unwrap()
        build = settings["build"] if isinstance(settings.get("build"), dict) else {}
        base = path.parent / str(build.get("base", "")).lstrip("/")
        return Config(path, text, settings, base, build.get("publish"))
    if path.name == "vercel.json":
        settings = _parse_json(text, path)
        return Config(path, text, settings, path.parent, settings.get("outputDirectory"))
    output = _WRANGLER_OUTPUT.search(text)  # one setting, in any of three syntaxes
    return Config(path, text, {}, path.parent, output and output[1])


def _parse_json(text: str, path: Path) -> dict[str, Any]:
    try:
        settings = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ScanError(f"{path} is not valid JSON ({error}): correct it.") from None
    if not isinstance(settings, dict):
        raise ScanError(f"{path} does not begin with {{ on line 1: correct it.")
    return settings


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - Path's own raises where a folder may not be searched
