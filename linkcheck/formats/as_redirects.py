"""_redirects, in as much of its syntax as Netlify and Cloudflare Pages share. It has no escapes."""

import re
from typing import TextIO
from urllib.parse import unquote

from linkcheck.formats.redirect_file import InexpressibleError, write_rules
from linkcheck.formats.redirect_rules import Move, moves_of
from linkcheck.formats.view import Report

_HEAD = "# Add these lines at the top of _redirects, in the folder that Netlify or Cloudflare Pages serves."
_PLACEHOLDER = re.compile(r":[A-Za-z_]|/:")
_INDEX = re.compile(r"/index(.html)?$")
_LONGEST_LINE = 1000  # this limit and the next are Cloudflare's
_MOST_RULES = 2000


def write(report: Report, file: TextIO) -> None:
    moves = moves_of(report)
    write_rules(file, _HEAD, moves, _Rules(moves).next)


class _Rules:
    """Writes rules and detects collisions: these hosts treat more URLs as one page than a server does."""

    def __init__(self, moves: list[Move]) -> None:
        paths = [move.next_request.partition("?")[0] for move in moves if not move.obstacle]
        # Cloudflare sends /a.html on to /a, and /a/index.html to /a/.
        paths += [re.sub(r"(/index)?\.html$", "", path) for path in paths]
        self._destinations = {_page(path) for path in paths}
        self._new_by_page: dict[str, str] = {}
        self._count = 0

    def next(self, move: Move) -> str:
        line = _line(move)
        page = _page(move.old)
        if page in self._destinations:
            raise InexpressibleError("a host would take it for a page that a move leads to, and could loop")
        if self._new_by_page.setdefault(page, move.new) != move.new:
            raise InexpressibleError("a host would take it for an address that has another rule")
        self._count += 1
        if self._count == _MOST_RULES + 1:
            return f"# Cloudflare Pages reads only the {_MOST_RULES:,} rules above.\n{line}"
        return line


def _line(move: Move) -> str:
    if "?" in move.old:
        raise InexpressibleError("a rule cannot match just one query")
    old = unquote(move.old)
    if "\N{REPLACEMENT CHARACTER}" in old:
        raise InexpressibleError("the path is not UTF-8")
    if "*" in old or _PLACEHOLDER.search(old) or _PLACEHOLDER.search(move.new):
        raise InexpressibleError("* and :name would be wildcards")
    new_path = re.split(r"[?#]", move.new)[0]
    if "//" in old or (new_path.startswith("/") and "//" in new_path):
        raise InexpressibleError("a host may merge the double slash")
    if old.startswith("/.netlify"):
        raise InexpressibleError("Netlify keeps that path for itself")
    line = f"{move.old} {_target(move)} 301"
    if len(line) > _LONGEST_LINE:
        raise InexpressibleError("too long for Cloudflare Pages")
    return line


def _target(move: Move) -> str:
    if move.new.startswith("http://"):
        raise InexpressibleError("Cloudflare Pages redirects only to https")
    if not (move.old.endswith("/") and move.new.startswith("/") and _INDEX.search(move.new)):
        return move.new
    # Cloudflare drops a rule from a folder to an index page as a loop. Both hosts serve it as its folder.
    if move.new.endswith("/index.html") and not re.search(r"[?#]", move.new):
        return move.new.removesuffix("index.html")
    raise InexpressibleError("Cloudflare Pages would take it for a loop")


def _page(path: str) -> str:
    """The key under which paths collide. Netlify ignores a trailing slash."""
    return unquote(path).rstrip("/")
