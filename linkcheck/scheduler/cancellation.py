"""Cancels the downloads and callbacks in hand when a scan must stop."""

import asyncio
from types import TracebackType
from typing import Any
from weakref import WeakSet

from scrapy.exceptions import DownloadCancelledError


class Cancellation:
    """As a context manager, it marks a part of a callback that may be cut short, and is then left quietly."""

    def __init__(self) -> None:
        self.has_begun = False
        self._downloads: WeakSet[asyncio.Task[Any]] = WeakSet()
        self._callbacks: set[asyncio.Task[Any]] = set()

    def track_download(self) -> None:
        """Call it from a downloader middleware: Scrapy runs each request's middlewares in a task."""
        if self.has_begun:
            raise DownloadCancelledError
        self._downloads.add(_current_task())

    def cancel_all(self) -> None:
        self.has_begun = True
        for task in (*self._downloads, *self._callbacks):
            task.cancel()

    def __enter__(self) -> None:
        self._callbacks.add(_current_task())

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        task = _current_task()
        self._callbacks.discard(task)
        if self.has_begun and task.cancelling():
            task.uncancel()  # Scrapy would wait for ever for a callback that ends cancelled
        return self.has_begun and isinstance(error, asyncio.CancelledError | DownloadCancelledError)


def _current_task() -> asyncio.Task[Any]:
    task = asyncio.current_task()
    assert task
    return task
