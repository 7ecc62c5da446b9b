"""Keeps the connections within the number of files that the process may open."""

import sys
from typing import NamedTuple

from linkcheck.core.errors import ScanError

_MOST_IDLE = 64
_FOR_ALL_ELSE = 48  # the store, the parsers, look-ups and the event loop
_LEAST = 64


class Allowance(NamedTuple):
    active: int
    idle: int


def affordable_connections(wanted: int) -> Allowance:
    """Raises the soft limit as far as needed and allowed. Raises ScanError if that is too little."""
    if sys.platform == "win32":
        return Allowance(wanted, _MOST_IDLE)
    import resource

    needed = _FOR_ALL_ELSE + _MOST_IDLE + 2 * wanted  # IPv4 and IPv6 are tried side by side
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return Allowance(wanted, _MOST_IDLE)
    allowed = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    if allowed < _LEAST:
        raise ScanError(
            f"This process may open only {allowed} files, and a scan needs {_LEAST}: "
            "raise the limit, as with ulimit -n 1024."
        )
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    idle = min((allowed - _FOR_ALL_ELSE) // 3, _MOST_IDLE)
    return Allowance(min((allowed - _FOR_ALL_ELSE - idle) // 2, wanted), idle)
