"""Parses documents in other processes.

That uses the other cores, keeps the event loop free so that no answer seems to time out, and puts hard
limits on the time and memory that a page can take.
"""

import asyncio
import os
import pickle
import signal
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import cast

from linkcheck.extract import parser_process
from linkcheck.extract.document import Document, UnreadableError, with_addresses
from linkcheck.extract.parser_process import LENGTH, MAX_MEGABYTES, MAX_SECONDS
from linkcheck.transport.threads import in_thread

_MOST_PROCESSES = min(os.cpu_count() or 1, 3)  # more would outrun the one process that crawls
_BACKLOG_BYTES = 300_000  # that a process must have before another is worth starting
_OUT_OF_MEMORY = f"parsing needed over {MAX_MEGABYTES:,} MB"


class _NotParsedError(Exception):
    """An earlier job ended the process."""


class _CrashedError(Exception):
    """A signal ended the process during this job."""


class ParserPool:
    _shared: "ParserPool | None" = None

    @classmethod
    def shared(cls) -> "ParserPool":
        """The one pool of this process, which a ranking's spiders share. Each must `close` it."""
        cls._shared = cls._shared or cls()
        cls._shared._users += 1
        return cls._shared

    def __init__(self) -> None:
        self._users = 0
        # Windows cannot hand a socket to a process as its input, so it gets threads, and no limits.
        self._processes = [] if sys.platform == "win32" else [_Process()]

    async def parse(self, work: Callable[[], Document]) -> Document:
        """`work` must be picklable. Raises UnreadableError."""
        try:
            if not self._processes:
                return await in_thread(partial(with_addresses, work))
            return await self._in_a_process(pickle.dumps(work))
        except MemoryError:
            raise UnreadableError(_OUT_OF_MEMORY) from None
        except (ValueError, RecursionError) as error:
            raise UnreadableError(f"the parser failed on it with {type(error).__name__}") from None

    async def _in_a_process(self, job: bytes) -> Document:
        has_crashed = False
        while True:
            try:
                result = pickle.loads(await self._least_busy().run(job))
            except _NotParsedError:
                continue
            except _CrashedError:
                if has_crashed:
                    raise UnreadableError(f"the parser crashed on it, or {_OUT_OF_MEMORY}") from None
                has_crashed = True  # the process may have been ended from outside
                continue
            if isinstance(result, Document):
                return result
            raise result

    def _least_busy(self) -> "_Process":
        self._processes = [_Process() if process.has_ended else process for process in self._processes]
        process = min(self._processes, key=lambda each: each.backlog)
        if process.backlog > _BACKLOG_BYTES and len(self._processes) < _MOST_PROCESSES:
            self._processes.append(_Process())
        return process

    def close(self) -> None:
        self._users -= 1
        if not self._users:
            ParserPool._shared = None
            for process in self._processes:
                process.close()


def start_process(descriptor: int) -> subprocess.Popen[bytes]:
    """Starts a parser process, with this socket as its input and output."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", parser_process.__name__],
        stdin=descriptor,
        stdout=descriptor,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # Scrapyd's egg is only there
        start_new_session=True,  # Ctrl-C is for the scan to handle
    )


class _Process(asyncio.Protocol):
    """A parser process, which answers its jobs in their order."""

    def __init__(self) -> None:
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = start_process(theirs.fileno())
        self._connecting: asyncio.Task[object] | None = None
        self._transport: asyncio.Transport | None = None
        self._unsent: list[bytes] = []
        self._received = bytearray()
        self._waiting: deque[asyncio.Future[bytes]] = deque()
        self.backlog = 0
        self.has_ended = False

    async def run(self, job: bytes) -> bytes:
        loop = asyncio.get_running_loop()
        self.backlog += len(job)
        try:
            if self._transport is None:
                await self._connect(loop)
            if self.has_ended:
                raise _NotParsedError
            if not self._unsent:
                loop.call_soon(self._send)  # together with the other jobs of this turn
            self._unsent += LENGTH.pack(len(job)), job
            self._waiting.append(loop.create_future())
            return await self._waiting[-1]
        finally:
            self.backlog -= len(job)

    async def _connect(self, loop: asyncio.AbstractEventLoop) -> None:
        """This is left to the first job, since the process may have been started before the loop."""
        if self._connecting is None:
            self._connecting = loop.create_task(loop.create_connection(lambda: self, sock=self._socket))
        await asyncio.shield(self._connecting)

    def _send(self) -> None:
        if self._transport and not self._transport.is_closing():
            self._transport.writelines(self._unsent)
        self._unsent = []

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        received = self._received
        received += data
        while len(received) >= LENGTH.size:
            end = LENGTH.size + LENGTH.unpack_from(received)[0]
            if len(received) < end:
                break
            if not (result := self._waiting.popleft()).done():
                result.set_result(bytes(received[LENGTH.size : end]))
            del received[:end]

    def connection_lost(self, error: Exception | None) -> None:
        self.has_ended = True
        errors = [self._cause_of_death(), *(_NotParsedError() for _ in self._waiting)]
        for result, cause in zip(self._waiting, errors, strict=False):
            if not result.done():
                result.set_exception(cause)

    def _cause_of_death(self) -> Exception:
        status = self._process.wait()
        if status == -signal.SIGALRM:
            return UnreadableError(f"parsing took over {MAX_SECONDS} seconds")
        if status < 0:
            return _CrashedError()
        return RuntimeError(f"a parser process ended with status {status}")

    def close(self) -> None:
        if self._transport:
            self._transport.abort()
        elif self._connecting is None:
            self._socket.close()
        self._process.kill()
        self._process.wait()
