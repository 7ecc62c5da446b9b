"""What rests on the internals of Scrapy and aiohttp, and so may break with a new version."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydispatch import dispatcher
from scrapy.http import Headers
from yarl import URL

from linkcheck.extensions.signals import FastSignalManager
from linkcheck.transport.aiohttp_internals import MAX_HEAD_BYTES, Client, VettedResolver
from linkcheck.transport.responses import headers_from

OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"
_NAMES = st.sampled_from([b"ETag", b"etag", b"SET-COOKIE", b"set-cookie", b"x_a1b", b"\xe9"])


@given(st.lists(st.tuples(_NAMES, st.binary(max_size=5)), max_size=6))
def test_headers_from_agrees_with_scrapy(lines):
    """Only the case of the names may differ, which no look-up shows."""
    quick, expected = headers_from(lines), Headers(lines)
    assert (type(quick), len(quick)) == (Headers, len(expected))
    for name, _ in lines:
        assert (quick[name], quick.getlist(name.upper())) == (expected[name], expected.getlist(name))


@pytest.mark.parametrize("from_any_sender", [False, True])
@pytest.mark.parametrize("for_any_signal", [False, True])
def test_a_signal_reaches_its_receiver_however_that_was_connected(from_any_sender, for_any_signal):
    def receiver(number):
        return number

    signal, signals = object(), FastSignalManager(Loopback())
    assert signals.send_catch_log(signal, number=1) == []
    connection = {
        "signal": dispatcher.Any if for_any_signal else signal,
        "sender": dispatcher.Any if from_any_sender else signals.sender,
    }
    dispatcher.connect(receiver, **connection)
    try:
        assert signals.send_catch_log(signal, number=1) == [(receiver, 1)]
    finally:
        dispatcher.disconnect(receiver, **connection)


class Loopback:
    """Stands in for GuardedResolver."""

    def vetted(self, host, port):
        return ["127.0.0.1"]


class Server:
    """Gives its answers in turn, each a list of packets. None closes the connection."""

    def __init__(self, answers):
        self.answers = list(answers)
        self.connections = []
        self.requests = []
        self.accepted = set()

    async def serve(self, reader, writer):
        self.connections.append(reader)
        try:
            while request := await reader.readuntil(b"\r\n\r\n"):
                self.requests.append(request)
                for packet in self.answers.pop(0):
                    if packet is None:
                        return
                    writer.write(packet)
                    await asyncio.sleep(0.002)
        except (asyncio.IncompleteReadError, ConnectionError):
            pass
        finally:
            writer.close()

    async def get(self, host="a.test", method="GET"):
        async with await self.client.send(method, URL(f"http://{host}:{self.port}/"), {}) as response:
            return response.status, await response.read()


@asynccontextmanager
async def serving(*answers, tolerant=False, most_idle=10):
    server = Server(answers)
    listener = await asyncio.start_server(server.serve, "127.0.0.1", 0)
    server.port, server.stop_listening = listener.sockets[0].getsockname()[1], listener.close
    server.client = Client(VettedResolver(Loopback()), server.accepted, tolerant, most_idle)
    async with listener:
        try:
            yield server
        finally:
            await server.client.close()


@pytest.mark.parametrize(
    "packets",
    [
        [b"HTTP/1.1 200 OK\r\nBad Name: 1\r\nContent-Length: 2\r\n\r\nok"],
        [b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\nContent-Length: 2\r\n\r\nok and more"],
        [b"HT", b"TP/1.1 200\nno colon\n", b"\no", b"k", None],
        [b"HTTP/1.1 103 Hints\r\nno colon\r\n\r\n" + OK],
    ],
    ids=["bad name", "two lengths and surplus", "in pieces", "interim"],
)
async def test_only_a_tolerant_client_reads_a_sloppy_answer(packets):
    async with serving(packets, tolerant=True) as server:
        assert await server.get() == (200, b"ok")
    async with serving(packets) as server:
        with pytest.raises(aiohttp.ClientError):
            await server.get()


async def test_a_tolerant_client_ignores_a_body_after_head_and_reuses_no_connection():
    async with serving([OK], [OK], tolerant=True) as server:
        assert [await server.get(method="HEAD"), await server.get()] == [(200, b""), (200, b"ok")]
        assert len(server.connections) == 2


@pytest.mark.parametrize(
    "packet",
    [b"SSH-2.0-OpenSSH\r\n", b"HTTP/1.1 200 OK\r\nX: " + b"a" * MAX_HEAD_BYTES],
    ids=["ssh", "endless"],
)
async def test_a_tolerant_client_does_not_wait_for_what_is_no_answer(packet):
    async with serving([packet], tolerant=True) as server:
        with pytest.raises(aiohttp.ClientResponseError):
            await server.get()


async def test_large_heads_pass_and_neither_bodies_nor_cookies_are_handled():
    fields = (
        b"Set-Cookie: a=1\r\nContent-Encoding: gzip\r\nX: " + b"a" * 100_000 + b"\r\n" + b"Y: 1\r\n" * 500
    )
    async with serving([OK.replace(b"Content-Length", fields + b"Content-Length")], [OK]) as server:
        assert await server.get() == (200, b"ok")
        await server.get()
        assert server.requests[1] == server.requests[0]


async def test_a_connection_is_closed_when_its_request_is_cancelled():
    async with serving([], [OK]) as server:
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(server.get(), 0.1)
        assert await server.get() == (200, b"ok")
        assert [reader.at_eof() for reader in server.connections] == [True, False]


async def test_a_kept_connection_that_fails_is_not_silently_replaced():
    async with serving([OK], [None], [OK]) as server:
        await server.get()
        with pytest.raises(aiohttp.ServerDisconnectedError):
            await server.get()
        assert len(server.connections) == 1


async def test_only_hosts_that_accept_a_connection_are_collected():
    async with serving([None]) as server:
        with pytest.raises(aiohttp.ServerDisconnectedError):
            await server.get("mute.test")
        server.stop_listening()
        with pytest.raises(aiohttp.ClientConnectorError):
            await server.get("closed.test")
        assert server.accepted == {("mute.test", server.port)}


async def test_the_oldest_idle_connections_are_closed():
    async with serving(*[[OK]] * 5, most_idle=2) as server:
        for host in "abcdd":
            await server.get(f"{host}.test")
        await asyncio.sleep(0.05)
        assert [reader.at_eof() for reader in server.connections] == [True, True, False, False]
