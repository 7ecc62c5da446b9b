"""A real HTTP server on loopback that plays any number of hosts."""

import contextlib
import socket
import threading
import time
from collections import Counter, deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Visit:
    method: str
    url: str
    headers: dict
    body: bytes = b""
    time: float = field(default_factory=time.monotonic)


@dataclass
class Serve:
    body: str | bytes = ""
    status: int = 200
    type: str | None = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)
    delay: float = 0
    wait: object = None  # a function that takes as long as the answer should
    raw: bytes | None = None  # sent in place of an answer; then the connection is closed
    stream: object = None  # a function that yields the body's chunks, with no length announced


def moved(to, status=301, **headers):
    return Serve(
        status=status, headers={"Location": to} | {k.replace("_", "-"): v for k, v in headers.items()}
    )


def anchors(*urls):
    return "".join(f'<a href="{url}">to {n}</a>\n' for n, url in enumerate(urls))


class Web:
    """Addresses that begin with "/" are on the site, `site.test`. Those without a route answer 404."""

    def __init__(self, tls=None, port=0, routes=()):
        self.routes = dict(routes)
        self.fallbacks = {}
        self.visits = []
        self.most_at_once = Counter()
        self.at_once = Counter()
        self._lock = threading.Lock()
        self._connections = set()
        self.scheme = "https" if tls else "http"
        self._server = _Server(("127.0.0.1", port or free_port()), _Handler)
        self._server.web = self
        if tls:
            self._server.socket = tls.wrap_socket(
                self._server.socket, server_side=True, do_handshake_on_connect=False
            )
        self.port = self._server.server_port
        self.home = self.url("/")
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, address):
        """`/a` is on the site; `other/a` is on other.test."""
        if "://" in address:
            return address
        host, _, path = address.partition("/")
        return f"{self.scheme}://{host or 'site'}.test:{self.port}/{path}"

    def serve(self, address, answer=None, **fields):
        """`answer` is a Serve, or a function from a Visit to one."""
        self.routes[self.url(address)] = answer or Serve(**fields)
        return self.url(address)

    def page(self, address, *links, html=""):
        return self.serve(address, body=f"<!doctype html><h1>{address}</h1>{anchors(*links)}{html}")

    def otherwise(self, host, answer):
        self.fallbacks[f"{host}.test"] = answer

    def methods(self, address):
        return [visit.method for visit in self.visits if visit.url == self.url(address)]

    def visits_to(self, host):
        return [visit for visit in self.visits if visit.url.startswith(self.url(f"{host}/"))]

    def close(self):
        self._server.shutdown()
        self._server.server_close()
        for connection in list(self._connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _answer(self, visit, host):
        with self._lock:
            self.visits.append(visit)
            self.at_once[host] += 1
            self.most_at_once[host] = max(self.most_at_once[host], self.at_once[host])
            route = self.routes.get(visit.url) or self.fallbacks.get(host) or Serve("No such page", 404)
            answer = route(visit) if callable(route) else route
        answer.wait() if answer.wait else time.sleep(answer.delay)
        with self._lock:
            self.at_once[host] -= 1
        return answer


class _Server(ThreadingHTTPServer):
    request_queue_size = 512

    def handle_error(self, request, client_address):
        pass  # scans hang up whenever they have seen enough


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        is_plain = self.server.web.scheme == "http"
        if is_plain and self.connection.recv(1, socket.MSG_PEEK) == b"\x16":
            self.wfile.write(b"HTTP/1.0 400 No TLS here\r\n\r\n")  # it would wait for a line's end otherwise
            self.connection.recv(2**16)
        else:
            super().handle()

    def do_GET(self):
        web, authority = self.server.web, self.headers["Host"]
        web._connections.add(self.connection)
        target = self.requestline.split(" ")[1]  # self.path has its leading slashes tidied
        url = target if target.startswith("http://") else f"{web.scheme}://{authority}{target}"
        visit = Visit(self.command, url, {name.lower(): value for name, value in self.headers.items()})
        visit.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self._send(web._answer(visit, authority.rsplit(":", 1)[0]))

    do_HEAD = do_POST = do_CONNECT = do_GET  # noqa: N815

    def _send(self, answer):
        self.close_connection |= answer.raw is not None or answer.stream is not None
        if answer.raw is not None:
            self.wfile.write(answer.raw)
            return
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        headers = dict(answer.headers)
        if answer.type:
            headers["Content-Type"] = answer.type
        headers |= {"Connection": "close"} if answer.stream else {"Content-Length": len(body)}
        lines = [f"HTTP/1.1 {answer.status} Status", *(f"{name}: {value}" for name, value in headers.items())]
        head = "\r\n".join([*lines, "", ""]).encode("latin-1")
        self.wfile.write(head if self.command == "HEAD" else head + body)
        if answer.stream and self.command != "HEAD":
            # Or the kernel would take megabytes that nobody reads, and tests could not count what was read.
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2**16)
            for chunk in answer.stream():
                self.wfile.write(chunk)

    def log_message(self, *_):
        pass


_reserved = deque()


def free_port():
    """A port where nothing listens. It stays bound for a while, so that no other test is given it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # lets a server listen there all the same
    holder.bind(("127.0.0.1", 0))
    _reserved.append(holder)
    if len(_reserved) > 50:
        _reserved.popleft().close()
    return holder.getsockname()[1]


def wait_until(condition, seconds=60, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return result
