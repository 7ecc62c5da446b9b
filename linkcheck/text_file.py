"""Reads the small text files that users write."""

from pathlib import Path

from w3lib.encoding import html_to_unicode

from linkcheck.core.errors import ScanError

MAX_BYTES = 5 * 2**20


def read_text(path: Path) -> str:
    """Reads a file, detecting its encoding. Raises ScanError."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ScanError(f"Cannot read {path} ({error.strerror}): check its name.") from None
    if len(data) > MAX_BYTES:
        raise ScanError(f"{path} is over {MAX_BYTES // 2**20} MB: is it the right file?")
    return html_to_unicode(None, data)[1]
