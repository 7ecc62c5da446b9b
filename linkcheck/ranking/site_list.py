"""Reads a list of sites as people type or export it."""

import re
from pathlib import Path
from typing import NamedTuple

from linkcheck.core import urls
from linkcheck.core.errors import ScanError
from linkcheck.options import parse_address
from linkcheck.ranking.records import SiteRecord
from linkcheck.text_file import read_text

MAX_SITES = 10_000
_COMMENT = re.compile(r"(^|\s)(#|//\s).*|^sep=.$")
_BULLET = re.compile(r"^([-*•]|\d+[.)])\s+")
_LATER_QUOTED_CELL = re.compile(r"""(?<=[,;\t])"[^"]*"(?:"[^"]*")*""")  # it may have several lines
_WORDS = re.compile(r"""[^\s,;|"'`“”<>]+""")
_HOST = re.compile(r"([\w-]{1,63}\.)+[a-z][a-z\d-]+|localhost|\d+\.\d+\.\d+\.\d+|[\da-f:]*:[\da-f:]*")


class SiteList(NamedTuple):
    sites: list[SiteRecord]
    remarks: list[str]  # on what was left out


def site_named(text: str) -> SiteRecord:
    """The site of any URL, to be measured from its home page. Raises ValueError."""
    url = parse_address(text.removeprefix("//")).url
    parts = urls.parts_of(url)
    host = parts.host.removesuffix(".")
    is_mistaken = "://" not in text and (
        "@" in text.partition("/")[0] or (re.fullmatch(r"[\d.]+", text) and text != host)
    )
    if is_mistaken or len(host) > 253 or not _HOST.fullmatch(host):
        raise ValueError("a site's address, such as example.com")
    start = f"{parts.origin.replace(parts.host, host)}/"
    return SiteRecord(urls.site_of(start), start)


def read_site_list(path: Path) -> SiteList:
    """Reads a text or CSV file of sites. Raises ScanError."""
    text = _LATER_QUOTED_CELL.sub(lambda cell: "\n" * cell[0].count("\n"), read_text(path))
    lines = [_BULLET.sub("", _COMMENT.sub("", line).strip()) for line in text.splitlines()]
    is_one_line = sum(map(bool, lines)) == 1
    sites: dict[str, SiteRecord] = {}
    remarks = []
    for number, line in enumerate(lines, 1):
        if not (words := _WORDS.findall(line)):
            continue
        first = None if re.match(r"""("")?[,;]""", line) else _site_in(words[0])
        if first:
            sites.setdefault(first.site, first)
        elif sites or re.search(r"[a-z][.:][a-z/]", line, re.IGNORECASE):  # or it is a title or a header
            remarks.append(f"Line {number} does not begin with a site's address, and was left out.")
        has_columns = re.search(r"[,;]\S|\t", line) and not is_one_line
        if first and not has_columns and any(map(_site_in, words[1:2])):
            remarks.append(
                f"Of line {number}, only the first address was taken: give each a line of its own."
            )
        if len(sites) > MAX_SITES:
            raise ScanError(f"{path} has over {MAX_SITES:,} sites: split it.")
    if not sites:
        raise ScanError(f"{path} names no site: put an address such as example.com first on each line.")
    return SiteList(list(sites.values()), remarks)


def _site_in(word: str) -> SiteRecord | None:
    try:
        return site_named(word)
    except ValueError:
        return None
