"""redirects.nginx.conf

The rules compare the request as it was sent. A `location` would decode it, merge its slashes, ignore its
query and clash with the site's own; a `map` would ignore its letter case.
"""

from typing import TextIO

from linkcheck.formats.redirect_file import InexpressibleError, as_location, as_pattern, write_rules
from linkcheck.formats.redirect_rules import Move, moves_of
from linkcheck.formats.view import Report

_HEAD = "# Include this file in the site's server block, outside any location."
_LONGEST_STRING = 4000  # nginx reads its configuration through a buffer of 4,096 bytes


def write(report: Report, file: TextIO) -> None:
    write_rules(file, _HEAD, moves_of(report), _rule)


def _rule(move: Move) -> str:
    # In a string, $ always begins a variable. Only a pattern can match one, and only a capture can send one.
    before, dollar, after = move.old.partition("$")
    if dollar:
        test = "~ " + _string(f"^{as_pattern(before)}({as_pattern(dollar)}){as_pattern(after)}$")
    elif "$" in move.new:
        raise InexpressibleError("nginx has no escape for the $ in the new address")
    else:
        test = "= " + _string(_escaped(move.old))
    location = _string(_escaped(as_location(move.new)).replace("$", "$1"))
    return f"if ($request_uri {test}) {{ return 301 {location}; }}"


def _escaped(address: str) -> str:
    return address.replace("\\", "\\\\")


def _string(text: str) -> str:
    if len(text) > _LONGEST_STRING:
        raise InexpressibleError("too long for nginx")
    return f'"{text}"'
