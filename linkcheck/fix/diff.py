"""A change as a unified diff."""

import io
from collections.abc import Iterator
from itertools import chain, groupby
from os import fsencode

from linkcheck.fix.plan import Change
from linkcheck.formats.terminal import Line

_CONTEXT = 3
_LONGEST_SHOWN = 300
_COLOURS = {"-": "red", "+": "green", "@": "cyan"}


def as_patch(change: Change, name: str) -> bytes:
    """The diff in the file's own bytes, so that `git apply` and `patch` accept it."""
    lines = [b"--- " + _file_name(f"a/{name}"), b"+++ " + _file_name(f"b/{name}")]
    for sign, line in _hunks(change.before, change.after):
        lines.append(
            sign.encode() + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")
        )
    return b"".join(lines)


def as_lines(change: Change, name: str) -> Iterator[Line]:
    """The diff as coloured lines for a terminal."""
    yield Line("bold", f"--- a/{name}")
    yield Line("bold", f"+++ b/{name}")
    before, after = (
        data.decode(change.encoding, "replace").encode() for data in (change.before, change.after)
    )
    for sign, line in _hunks(before, after):
        text = line.decode().rstrip("\r\n").removeprefix("\ufeff").expandtabs(4)
        if sign == " " and len(text) > _LONGEST_SHOWN:
            text = f"{text[:_LONGEST_SHOWN]}…"
        yield Line(_COLOURS.get(sign, ""), sign + text)


def _hunks(before: bytes, after: bytes) -> Iterator[tuple[str, bytes]]:
    """Yields the diff's lines. No edit adds or removes a line, so they are compared pairwise."""
    old, new = _lines(before), _lines(after)
    if len(old) != len(new):  # in UTF-16, half of a letter may look like a line end
        yield "@", f"@ -1,{len(old)} +1,{len(new)} @@\n".encode()
        yield from chain((("-", line) for line in old), (("+", line) for line in new))
        return
    spans: list[range] = []
    for number in (number for number, line in enumerate(old) if line != new[number]):
        start = max(number - _CONTEXT, 0)
        if spans and start <= spans[-1].stop:
            start = spans.pop().start
        spans.append(range(start, min(number + _CONTEXT + 1, len(old))))
    for span in spans:
        yield "@", f"@ -{span.start + 1},{len(span)} +{span.start + 1},{len(span)} @@\n".encode()
        for is_same, group in groupby(span, lambda number: old[number] == new[number]):
            numbers = list(group)
            yield from ((" " if is_same else "-", old[number]) for number in numbers)
            yield from (("+", new[number]) for number in numbers if not is_same)


def _lines(data: bytes) -> list[bytes]:
    return io.BytesIO(data).readlines()  # unlike splitlines, and like patch, it breaks at \n alone


def _file_name(name: str) -> bytes:
    if name.isprintable() and not {'"', "\\"} & set(name):
        return fsencode(name) + (b"\t\n" if " " in name else b"\n")
    escaped = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in fsencode(name)
    )
    return f'"{"".join(escaped)}"\n'.encode()
