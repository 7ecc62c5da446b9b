"""Keeps the connections within the number of files that the process may open."""

import sys

MAX_IDLE_CONNECTIONS = 64
_FOR_ALL_ELSE = 48


def affordable_connections(wanted: int) -> int:
    """Raises the soft limit as far as needed and allowed."""
    if sys.platform == "win32":
        return wanted
    import resource

    reserved = MAX_IDLE_CONNECTIONS + _FOR_ALL_ELSE
    needed = reserved + 2 * wanted  # IPv4 and IPv6 are tried side by side
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return wanted
    allowed = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return max((allowed - reserved) // 2, 4)
