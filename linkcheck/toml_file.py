"""Reads the TOML files that users write."""

import re
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from linkcheck.core.errors import ScanError
from linkcheck.text_file import read_text

_HINTS = {
    r"^```": "remove the lines of backticks",
    r"\xa0": "replace the no-break space with an ordinary one",
    r"[“”‘’]": "use straight quotes",  # noqa: RUF001
    r'"[^"]*\\': "put text with a backslash in single quotes",
    r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"=\s*\d+[./]\d+[./]\d": "write a date as 2027-12-31",
    r"=\s*[^\s\"'\[{\d]|=\s*\d+[^\d\s-]": "put text in quotes",
}


def read_toml(path: Path) -> tomlkit.TOMLDocument:
    """Reads a TOML file, detecting its encoding. Raises ScanError."""
    return parse_toml(read_text(path), str(path))


def parse_toml(text: str, name: str) -> tomlkit.TOMLDocument:
    """Parses TOML. Raises ScanError, with a hint for common mistakes."""
    lines = re.split(r"\r\n?|\n", text.rstrip("\r\n"))
    try:
        return tomlkit.parse("".join(f"{line}\n" for line in lines))
    except (TOMLKitError, RecursionError) as error:
        line = "".join(lines[getattr(error, "line", 0) - 1 :][:1])
        hint = next((hint for pattern, hint in _HINTS.items() if re.search(pattern, line)), "correct it")
        raise ScanError(f"{name} is not valid TOML ({error}): {hint}.") from None


def key_of(written: str) -> str:
    return written.strip().lower().replace("-", "_")
