"""Layout and escaping that the redirect rule formats share."""

import re
from collections.abc import Callable, Iterable
from typing import TextIO

from linkcheck.formats.redirect_rules import Move

_FIRST_LINE = "# Redirects for moved pages, written by linkcheck.\n"
_LONGEST_IN_COMMENT = 200  # a comment that is too long breaks a configuration too
_REFUSED_ESCAPE = re.compile(r"%00|%(?![0-9A-Fa-f]{2})")


class InexpressibleError(Exception):
    """The format has no safe rule for a move. The message says why."""


def write_rules(file: TextIO, head: str, moves: Iterable[Move], rule_for: Callable[[Move], str]) -> None:
    file.write(f"{_FIRST_LINE}{head}\n")
    for move in moves:
        file.write(f"\n{_entry(move, rule_for)}\n")


def _entry(move: Move, rule_for: Callable[[Move], str]) -> str:
    if move.obstacle:
        return _left_out(move, move.obstacle)
    if _REFUSED_ESCAPE.search(move.old_path):
        return _left_out(move, "servers refuse a path with %00 or a stray % before they read any rule")
    try:
        rule = rule_for(move)
    except InexpressibleError as why:
        return _left_out(move, str(why))
    return f"# A guess: check that this is the right page.\n{rule}" if move.guess else rule


def _left_out(move: Move, why: str) -> str:
    """The comment for a move without a rule.

    It never ends in a URL: after a final backslash, Apache would join the next line to it.
    """
    addresses = " -> ".join(_shortened(address) for address in (move.old, move.new) if address)
    return f"# Left out: {addresses} ({why})"


def _shortened(address: str) -> str:
    return address if len(address) <= _LONGEST_IN_COMMENT else f"{address[:_LONGEST_IN_COMMENT]}..."


def as_pattern(text: str) -> str:
    """A regular expression for exactly this text, with no character special to a configuration file."""
    return re.sub(r"[^\w/%=&,~-]", _escape, text)


def _escape(match: re.Match[str]) -> str:
    return f"\\{match[0]}" if match[0] in ".?+*()" else f"\\x{ord(match[0]):02x}"


def as_location(new: str) -> str:
    """A path as a Location value. Browsers take //a for the host a, and /.//a for the path //a."""
    return f"/.{new}" if new.startswith("//") else new
