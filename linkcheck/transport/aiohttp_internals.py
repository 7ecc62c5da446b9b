"""aiohttp's client, adjusted for link checking. All use of aiohttp's internals is here."""

import asyncio
import socket
import ssl
from functools import partial
from typing import Any, cast

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.client_proto import ResponseHandler
from aiohttp.client_reqrep import ConnectionKey
from yarl import URL

from linkcheck.transport import sloppy_http
from linkcheck.transport.resolver import GuardedResolver

MAX_HEAD_BYTES = 256 * 1024  # as in Chromium
_NO_TIMEOUT = aiohttp.ClientTimeout(total=None)


class _TolerantProtocol(ResponseHandler):
    """Mends an answer's head before aiohttp parses it. Serves one request."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(loop)
        self._head: bytes | None = b""
        self._body_left: int | None = None

    def data_received(self, data: bytes) -> None:
        if self._head is None:
            self._body_received(data)
            return
        data = self._head + data
        end = sloppy_http.end_of_head(data)
        if not sloppy_http.may_be_http(data) or (end is None and len(data) > MAX_HEAD_BYTES):
            self._head = None
            super().data_received(b"\0")  # to have it refused
        elif end is None:
            self._head = data
        else:
            self._head_received(data[: end.start()], data[end.end() :])

    def _head_received(self, head: bytes, rest: bytes) -> None:
        if 100 <= sloppy_http.status_of(head) < 200:  # an interim answer; the real one follows
            self._head = b""
        else:
            self._head = None
            repaired = sloppy_http.repair(head)
            _, has_length, length = repaired.rpartition(b"\r\ncontent-length: ")
            if self._skip_payload or sloppy_http.status_of(head) in (204, 304):
                self._body_left = 0
            elif has_length:
                self._body_left = int(length)
            super().data_received(repaired)
        if rest:
            self.data_received(rest)

    def _body_received(self, data: bytes) -> None:
        """Browsers ignore whatever comes after the body."""
        if self._body_left is not None:
            data = data[: self._body_left]
            self._body_left -= len(data)
        super().data_received(data)


class VettedResolver(AbstractResolver):
    def __init__(self, guarded: GuardedResolver) -> None:
        self._guarded = guarded

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=ip,
                port=port,
                family=socket.AF_INET6 if ":" in ip else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for ip in self._guarded.vetted(host, port)
        ]

    async def close(self) -> None:
        pass


class _Connector(aiohttp.TCPConnector):
    def __init__(
        self, resolver: AbstractResolver, accepted: set[tuple[str, int]], tolerant: bool, most_idle: int
    ) -> None:
        super().__init__(limit=0, resolver=resolver, use_dns_cache=False, force_close=tolerant)
        self._accepted = accepted
        self._most_idle = most_idle
        if tolerant:
            self._factory = cast(Any, partial(_TolerantProtocol, loop=self._loop))

    async def _create_connection(
        self, req: aiohttp.ClientRequest, *rest: Any, **named: Any
    ) -> ResponseHandler:
        protocol = await super()._create_connection(req, *rest, **named)
        self._accepted.add((req.url.raw_host or "", req.url.port or 0))
        return protocol

    def _release(self, key: ConnectionKey, protocol: ResponseHandler, *, should_close: bool = False) -> None:
        """Keeps few idle connections, or thousands of hosts would use up the file descriptors."""
        super()._release(key, protocol, should_close=should_close)
        while len(self._conns) > 1 and sum(map(len, self._conns.values())) > self._most_idle:
            for idle, _ in self._conns.pop(next(iter(self._conns))):
                idle.close()


class Client:
    """Sends each request once, as it is given.

    It stands in for ClientSession, whose redirects, cookies, time-outs and silent second tries a scan
    must not have, and which takes its time over them even when they are switched off.
    """

    def __init__(
        self, resolver: AbstractResolver, accepted: set[tuple[str, int]], tolerant: bool, most_idle: int
    ) -> None:
        """`accepted` collects the hosts and ports that accept a connection.

        A tolerant client is slower: it reads sloppy answers, each on a new connection.
        """
        self._loop = asyncio.get_running_loop()
        self._connector = _Connector(resolver, accepted, tolerant, most_idle)

    async def send(
        self,
        method: str,
        url: URL,
        headers: dict[str, str],
        body: bytes = b"",
        tls: ssl.SSLContext | None = None,
        proxy: URL | None = None,
        proxy_headers: dict[str, str] | None = None,
    ) -> aiohttp.ClientResponse:
        """Returns once the head has arrived. The caller must release the response."""
        request = aiohttp.ClientRequest(
            method,
            url,
            headers=headers,
            data=body or None,
            loop=self._loop,
            ssl=tls or True,
            proxy=proxy,
            proxy_headers=proxy_headers,
        )
        connection = await self._connector.connect(request, [], _NO_TIMEOUT)
        response = None
        try:
            assert connection.protocol is not None
            connection.protocol.set_response_params(
                skip_payload=request.method == "HEAD",
                read_until_eof=True,
                # It knows no x-gzip, fails on bytes after a stream and passes half of one.
                auto_decompress=False,
                max_line_size=MAX_HEAD_BYTES,
                max_field_size=MAX_HEAD_BYTES,
                max_headers=4096,
            )
            response = await request.send(connection)
            return await response.start(connection)
        except BaseException:
            if response:
                response.close()
            connection.close()
            raise

    async def certificate_of(
        self, url: URL, tls: ssl.SSLContext, proxy: URL | None, proxy_headers: dict[str, str] | None
    ) -> bytes:
        """The server's certificate in DER, from a connection on which nothing is sent."""
        request = aiohttp.ClientRequest(
            "HEAD", url, loop=self._loop, ssl=tls, proxy=proxy, proxy_headers=proxy_headers
        )
        connection = await self._connector.connect(request, [], _NO_TIMEOUT)
        try:
            session = connection.transport and connection.transport.get_extra_info("ssl_object")
            return (session and session.getpeercert(binary_form=True)) or b""
        finally:
            connection.close()

    async def close(self) -> None:
        await self._connector.close()
