"""Collects the site's moved pages, as published URLs, for the redirect rule formats."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from string import punctuation
from urllib.parse import quote

from linkcheck.core import urls
from linkcheck.formats.view import Report
from linkcheck.items import Row, Summary
from linkcheck.signin.tokens import HIDDEN
from linkcheck.verdicts.table import BROKEN_LISTS

_SAFE_IN_FRAGMENT = "".join(mark for mark in punctuation if mark not in '"<>`')


@dataclass(frozen=True, slots=True)
class Move:
    """One redirect. Both URLs are printable ASCII, without a space or a double quote."""

    old: str  # a path and its query
    new: str  # the same, or an address on another site; it may have a fragment
    guess: bool
    obstacle: str = ""  # why it must have no rule, if so

    @property
    def old_path(self) -> str:
        return self.old.partition("?")[0]

    @property
    def next_request(self) -> str:
        return self.new.partition("#")[0]


def has_moves(report: Report) -> bool:
    """Whether there is any redirect rule to write. The stored count usually saves reading the rows."""
    return bool(report.summary.stats.get("moves", 1)) and next(_suggested(report), None) is not None


def moves_of(report: Report) -> list[Move]:
    """One move for each old URL. Those without an obstacle never chain, so they cannot loop."""
    by_old: dict[str, Move] = {}
    # Over http and https, with and without www., one path can have several rows.
    for move in sorted(_suggested(report), key=lambda move: (bool(move.obstacle), move.guess)):
        by_old.setdefault(move.old, move)
    destinations = {move.next_request for move in by_old.values() if not move.obstacle}
    return [
        replace(move, obstacle="it would hide a page that a move leads to, or loop")
        if move.old in destinations and not move.obstacle
        else move
        for move in by_old.values()
    ]


def _suggested(report: Report) -> Iterator[Move]:
    for listing in BROKEN_LISTS:
        for row in report.rows(listing):
            if move := _move(row, report.summary):
                yield move


def _move(row: Row, summary: Summary) -> Move | None:
    suggestion = row.suggestion
    if not (row.internal and suggestion and suggestion["action"] == "move"):
        return None
    # A page that only lacks an anchor is live, and no server is ever asked for an invalid address.
    if "#" in row.url or row.reason in ("invalid_url", "mixed_content"):
        return None
    if suggestion.get("basis") == "slip":  # no page was ever there
        return None
    new_url, mark, fragment = suggestion["url"].partition("#")
    try:
        new_url = urls.resolve(new_url, row.url)
    except ValueError:
        return None
    if new_url is None:
        return None

    own_sites = {urls.site_of(url) for url in (row.url, summary.start, summary.site_url) if url}
    old, new = _published(row.url, own_sites, summary), _published(new_url, own_sites, summary)
    if old is None or new is None:
        obstacle = "it, or its new address, is not on the published site"
        return Move(old or urls.target_of(row.url), "", suggestion["guess"], obstacle)
    new += mark + quote(fragment, _SAFE_IN_FRAGMENT, errors="replace")
    obstacle = "a secret was taken out of the address" if HIDDEN in old + new else ""
    return Move(old, new, suggestion["guess"], obstacle)


def _published(url: str, own_sites: set[str], summary: Summary) -> str | None:
    """The public URL, without the host if it is the site's own. None if it is not public."""
    if urls.site_of(url) not in own_sites:
        return None if urls.is_this_machine(urls.parts_of(url).host) else url
    target = urls.target_of(url)
    if summary.folder or not summary.site_url:
        return target
    is_published = urls.site_of(url) == urls.site_of(summary.site_url)
    if is_published and urls.site_of(url) != urls.site_of(summary.start):
        return target
    top_of_copy = urls.path_of(urls.folder_of(summary.start))
    if not f"{urls.path_of(url)}/".startswith(top_of_copy):
        return target if is_published else None
    below_top = target[len(top_of_copy) - 1 :]
    published = urls.path_of(summary.site_url).removesuffix("/") + below_top
    return published if published.startswith("/") else f"/{published}"
