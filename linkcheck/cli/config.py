"""Options from the configuration file and the environment, beneath those on the command line."""

import os
import re
from pathlib import Path
from typing import Any

from linkcheck.core import urls
from linkcheck.core.errors import ScanError
from linkcheck.options import OPTIONS, PATHS, Given, Options, parse_one

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_MAY_HOLD_SECRETS = ("start", "header")


def options_from(flags: Given, config: Path | None) -> Options:
    """Raises ScanError."""
    environment = {
        name: [value] for name in OPTIONS if (value := os.environ.get(f"LINKCHECK_{name.upper()}"))
    }
    merged = _from_file(config, next(iter(flags.get("start") or environment.get("start") or ()), None))
    for source in (environment, flags):
        for name, values in source.items():
            merged[name] = merged.get(name, []) + values if OPTIONS[name].repeatable else values
    return Options.parse(merged)


def _from_file(chosen: Path | None, other_start: str | None) -> dict[str, list[str]]:
    path = chosen or _find()
    if path is None:
        return {}
    from linkcheck.toml_file import key_of, read_toml  # most runs have no file, and are spared the import

    table = _our_table(read_toml(path).unwrap(), path)
    found: dict[str, list[str]] = {}
    for written, value in table.items():
        name = key_of(written)
        if name in found:
            raise ScanError(f"{path} sets {name} twice: keep one.")
        found[name] = _texts(name, value, path)
    if other_start and "start" in found and not _is_same_site(other_start, found["start"][0]):
        for name in ("header", "site_url", "out", "baseline"):  # they are for the file's own site
            found.pop(name, None)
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
    """The options may stand at the top, in [linkcheck] or in [tool.linkcheck]."""
    found: dict[str, Any] = {}
    for key, value in table.items():
        if key.lower() == "tool" and isinstance(value, dict):
            found |= _our_table(value, Path("pyproject.toml"))
        elif key.lower() == "linkcheck" and isinstance(value, dict):
            found |= value
        elif path.name != "pyproject.toml":  # where all else is other tools'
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


def _is_same_site(start: str, configured: str) -> bool:
    try:
        one, other = (parse_one("start", _VARIABLE.sub("x", text)) for text in (start, configured))
    except ScanError:
        return False
    if one.folder or other.folder:
        return bool(one.folder and other.folder and one.folder.samefile(other.folder))
    return urls.site_of(one.url) == urls.site_of(other.url)
