"""Keeps batches on disk until the application has them, and renews the lease meanwhile.

It has its own thread, so that neither the crawl nor building a long report blocks it.
"""

import threading
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

from linkcheck.extensions.progress import ProgressReader
from linkcheck.node import wire
from linkcheck.node.client import Client

BEAT_SECONDS = 1


class Outbox:
    def __init__(
        self, client: Client, folder: Path, progress: ProgressReader, stop_the_job: Callable[[], None]
    ) -> None:
        self._client = client
        self._folder = folder
        self._progress = progress
        self._stop_the_job = stop_the_job
        self._waiting: SimpleQueue[tuple[int, wire.Kind] | None] = SimpleQueue()
        self._count = 0
        self.is_cancelled = False
        self.failure: Exception | None = None
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def put(self, kind: wire.Kind, value: Any) -> None:
        (self._folder / f"{self._count + 1}.batch").write_bytes(wire.pack(value))
        self._count += 1
        self._waiting.put((self._count, kind))

    def close(self) -> None:
        """Waits until all is sent. Raises LeaseLostError."""
        self._waiting.put(None)
        self._thread.join()
        if self.failure:
            raise self.failure

    def _run(self) -> None:
        next_beat = 0.0
        try:
            while True:
                if monotonic() >= next_beat:
                    self._beat()
                    next_beat = monotonic() + BEAT_SECONDS
                try:
                    batch = self._waiting.get(timeout=max(next_beat - monotonic(), 0))
                except Empty:
                    continue
                if batch is None:
                    return
                if self._send(*batch)["has_ended"]:
                    return
        except Exception as error:
            self.failure = error
            self._stop_the_job()

    def _send(self, number: int, kind: wire.Kind) -> Any:
        file = self._folder / f"{number}.batch"
        answer = self._client.ask(f"batches/{number}/{kind}", file.read_bytes())
        file.unlink()
        return answer

    def _beat(self) -> None:
        if self._client.ask("progress", wire.pack(asdict(self._progress.read())))["cancel"]:
            self.is_cancelled = True
            self._stop_the_job()
