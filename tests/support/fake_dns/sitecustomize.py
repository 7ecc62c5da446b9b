"""Loaded by the scans that tests start: made-up names lead to loopback, and no look-up leaves the machine."""

import os
import socket

import pycares

_real = socket.getaddrinfo
_real_query = pycares.Channel.query


def _getaddrinfo(host, port, *rest, **named):
    name = host.decode() if isinstance(host, bytes) else host or ""
    if name == "behind-a-cdn.test" and named.get("flags") == socket.AI_CANONNAME:
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "e1.a.akamaiedge.net", ("127.0.0.1", 0))]
    if name.endswith("servfail.test"):
        raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")
    if name.endswith(".test") and not name.endswith("unregistered.test"):
        host = "127.0.0.2" if name == "intranet.test" else "127.0.0.1"
    elif name != "localhost" and not name.startswith(("127.", "::1", "0.0.0.0")):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    return _real(host, port, *rest, **named)


def _query(channel, *arguments, callback, **named):
    """E-mail domains are asked of a test's own name server, or of none."""
    if server := os.environ.get("TEST_NAME_SERVER"):
        if channel.servers != [server]:
            channel.servers = [server]
        _real_query(channel, *arguments, callback=callback, **named)
    else:
        callback(None, pycares.errno.ARES_ECONNREFUSED)


socket.getaddrinfo = _getaddrinfo
pycares.Channel.query = _query
