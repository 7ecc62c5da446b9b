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
        job = partial(with_addresses, work)
        try:
            return await (self._in_a_process(pickle.dumps(job)) if self._processes else in_thread(job))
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


class _Process:
    def __init__(self) -> None:
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", parser_process.__name__],
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # Scrapyd's egg is only there
                start_new_session=True,  # Ctrl-C is for the scan to handle
            )
        self._streams = asyncio.create_task(asyncio.open_connection(sock=self._socket, limit=2**24))
        self._receiving = asyncio.create_task(self._receive())
        self._waiting: deque[asyncio.Future[bytes]] = deque()
        self.backlog = 0
        self.has_ended = False

    async def run(self, job: bytes) -> bytes:
        self.backlog += len(job)
        try:
            _, writer = await self._streams
            if self.has_ended:
                raise _NotParsedError
            self._waiting.append(asyncio.get_running_loop().create_future())
            if not writer.is_closing():
                writer.writelines([LENGTH.pack(len(job)), job])
            return await self._waiting[-1]
        finally:
            self.backlog -= len(job)

    async def _receive(self) -> None:
        reader, _ = await self._streams
        try:
            while True:
                result = await reader.readexactly(*LENGTH.unpack(await reader.readexactly(LENGTH.size)))
                if not (waiting := self._waiting.popleft()).done():
                    waiting.set_result(result)
        except (asyncio.IncompleteReadError, OSError):
            self.has_ended = True
            errors = [self._cause_of_death(), *(_NotParsedError() for _ in self._waiting)]
            for waiting, error in zip(self._waiting, errors, strict=False):
                if not waiting.done():
                    waiting.set_exception(error)

    def _cause_of_death(self) -> Exception:
        status = self._process.wait()
        if status == -signal.SIGALRM:
            return UnreadableError(f"parsing took over {MAX_SECONDS} seconds")
        if status < 0:
            return _CrashedError()
        return RuntimeError(f"a parser process ended with status {status}")

    def close(self) -> None:
        self._receiving.cancel()
        self._process.kill()
        self._process.wait()
