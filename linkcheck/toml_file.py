"""Reads the TOML files that users write."""

import re
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError
from w3lib.encoding import html_to_unicode

from linkcheck.core.errors import ScanError

MAX_BYTES = 5 * 2**20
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
    """In whatever encoding it was saved. Raises ScanError."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ScanError(f"Cannot read {path} ({error.strerror}): check its name.") from None
    if len(data) > MAX_BYTES:
        raise ScanError(f"{path} is over {MAX_BYTES // 2**20} MB: is it the right file?")
    return parse_toml(html_to_unicode(None, data)[1], str(path))


def parse_toml(text: str, name: str) -> tomlkit.TOMLDocument:
    """Raises ScanError."""
    lines = re.split(r"\r\n?|\n", text.rstrip("\r\n"))
    try:
        return tomlkit.parse("".join(f"{line}\n" for line in lines))
    except (TOMLKitError, RecursionError) as error:
        line = "".join(lines[getattr(error, "line", 0) - 1 :][:1])
        hint = next((hint for pattern, hint in _HINTS.items() if re.search(pattern, line)), "correct it")
        raise ScanError(f"{name} is not valid TOML ({error}): {hint}.") from None


def key_of(written: str) -> str:
    return written.strip().lower().replace("-", "_")
