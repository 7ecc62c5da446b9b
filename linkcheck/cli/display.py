"""What the command shows: in colour and with live progress on a terminal, and plain otherwise."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from linkcheck.formats import terminal
from linkcheck.formats.terminal import Line

if TYPE_CHECKING:  # it imports Scrapy, which only a scan needs
    from linkcheck.extensions.progress import LiveProgress

_RATE_SECONDS = 5


def show(lines: Iterable[Line]) -> None:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        with piped_output():
            terminal.write_plain((text for _, text in lines), sys.stdout)
        return
    from rich.console import Console  # piped runs skip this import
    from rich.text import Text

    console = Console(soft_wrap=True)  # an address that is broken over lines cannot be clicked
    for style, text in lines:
        console.print(Text(terminal.printable(text), style))


@contextmanager
def piped_output() -> Iterator[None]:
    """Ignores a broken pipe, as after `| head`, so that it does not change the exit status."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def live_progress(read_progress: "Callable[[], LiveProgress]", wanted: bool) -> Iterator[None]:
    if not (wanted and sys.stderr.isatty()):
        yield
        return
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner

    spinner, meter = Spinner("dots"), Meter()

    def frame() -> Spinner:
        spinner.update(text=meter.describe(read_progress(), monotonic()))
        return spinner

    with Live(
        get_renderable=frame,
        console=Console(stderr=True, highlight=False),
        refresh_per_second=8,
        transient=True,
    ):
        yield


class Meter:
    def __init__(self) -> None:
        self._samples: deque[tuple[float, int]] = deque()

    def describe(self, progress: "LiveProgress", now: float) -> str:
        if progress.is_reporting:
            return "Writing the report"
        self._samples.append((now, progress.checked))
        while self._samples[0][0] < now - _RATE_SECONDS:
            self._samples.popleft()
        then, checked_then = self._samples[0]
        rate = (progress.checked - checked_then) / (now - then) if now > then else 0
        parts = [f"{progress.pages:,} pages", f"{progress.checked:,} checked", f"{progress.queued:,} queued"]
        parts += [f"{progress.broken:,} broken", f"{rate:,.0f}/s"]
        if rate and progress.queued:
            # Pages that are not read yet may add more.
            parts.append(f"{_duration(progress.left / rate)}+ left")
        return " · ".join(parts)


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"
