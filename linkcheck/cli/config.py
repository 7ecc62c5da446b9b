"""Merges options from the configuration file, the environment and the command line, which wins."""

import os
import re
from pathlib import Path
from typing import Any

from linkcheck.core import urls
from linkcheck.core.errors import ScanError
from linkcheck.options import OPTIONS, PATHS, Given, Options, Start, parse_one

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_MAY_HOLD_SECRETS = ("start", "header")
_FOR_ONE_PLACE = ("header", "out")
_FOR_EACH_COPY = ("site_url", "baseline")


def options_from(flags: Given, config: Path | None, to_scan: bool = True) -> Options:
    """Merges all sources of options. The file's `header` is read only for a scan. Raises ScanError."""
    environment = {
        name: [value] for name in OPTIONS if (value := os.environ.get(f"LINKCHECK_{name.upper()}"))
    }
    other_start = next(iter(flags.get("start") or environment.get("start") or ()), None)
    merged = _from_file(config, other_start, to_scan)
    for source in (environment, flags):
        for name, values in source.items():
            merged[name] = merged.get(name, []) + values if OPTIONS[name].repeatable else values
    return Options.parse(merged)


def _from_file(chosen: Path | None, other_start: str | None, to_scan: bool) -> dict[str, list[str]]:
    path = chosen or _find()
    if path is None:
        return {}
    from linkcheck.toml_file import key_of, read_toml  # most runs have no file, so import it lazily

    table = _our_table(read_toml(path).unwrap(), path)
    found: dict[str, list[str]] = {}
    for written, value in table.items():
        name = key_of(written)
        if name in found:
            raise ScanError(f"{path} sets {name} twice: keep one.")
        found[name] = _texts(name, value, path)
    if other_start and "start" in found:
        for name in _not_for(other_start, found["start"][0]):
            found.pop(name, None)
    if not to_scan:
        found.pop("header", None)
    if other_start and not chosen and "header" in found and "start" not in found:
        raise ScanError(
            f"{path} has a header but no start, so any site would get it: add the start that it is for, "
            f"or name the file with --config."
        )
    try:
        return {
            name: [_checked(name, _expanded(name, text)) for text in texts]
            for name, texts in found.items()
            if not (other_start and name == "start")
        }
    except ScanError as error:
        raise ScanError(f"In {path}: {error}") from None


def _find() -> Path | None:
    if Path("linkcheck.toml").is_file():
        return Path("linkcheck.toml")
    pyproject = Path("pyproject.toml")
    is_ours = pyproject.is_file() and b"tool.linkcheck" in pyproject.read_bytes().replace(b"\0", b"").lower()
    return pyproject if is_ours else None


def _our_table(table: dict[str, Any], path: Path) -> dict[str, Any]:
    """Collects the options from the top level, [linkcheck] and [tool.linkcheck]."""
    found: dict[str, Any] = {}
    for key, value in table.items():
        if key.lower() == "tool" and isinstance(value, dict):
            found |= _our_table(value, Path("pyproject.toml"))
        elif key.lower() == "linkcheck" and isinstance(value, dict):
            found |= value
        elif path.name != "pyproject.toml":  # there, the other keys belong to other tools
            found[key] = value
    return found


def _texts(name: str, value: object, path: Path) -> list[str]:
    if isinstance(value, dict):
        if name != "header":
            raise ScanError(f"In {path}, {name} is a table: write each option as name = value.")
        return [f"{key}: {text}" for key, text in value.items()]
    texts = [str(each) for each in (value if isinstance(value, list) else [value])]
    # Paths are relative to the file, wherever the command is run.
    if path.parent != Path() and (
        name in PATHS or (name == "start" and texts and (path.parent / texts[0]).is_dir())
    ):
        return [str(path.parent / Path(text).expanduser()) for text in texts]
    return texts


def _expanded(name: str, text: str) -> str:
    def value_of(variable: re.Match[str]) -> str:
        if not (value := os.environ.get(variable[1])):
            raise ScanError(f"{name} needs the environment variable {variable[1]}: set it.")
        return value

    return _VARIABLE.sub(value_of, text) if name in _MAY_HOLD_SECRETS else text


def _checked(name: str, text: str) -> str:
    for line in text.splitlines() or [text]:
        parse_one(name, line)
    return text


def _not_for(start: str, configured: str) -> tuple[str, ...]:
    """The options that belong to the file's own site, and do not apply to this start."""
    try:
        one, other = (parse_one("start", _VARIABLE.sub("x", text)) for text in (start, configured))
    except ScanError:
        return _FOR_ONE_PLACE + _FOR_EACH_COPY
    if _is_same_place(one, other):
        return ()
    is_a_local_copy = one.folder or urls.is_this_machine(urls.parts_of(one.url).host)
    return _FOR_ONE_PLACE if is_a_local_copy else _FOR_ONE_PLACE + _FOR_EACH_COPY


def _is_same_place(one: Start, other: Start) -> bool:
    if one.folder or other.folder:
        return bool(one.folder and other.folder and one.folder.samefile(other.folder))
    return urls.site_of(one.url) == urls.site_of(other.url)
