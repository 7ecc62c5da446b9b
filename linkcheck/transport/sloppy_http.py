"""Repairs the faults in a response's head that browsers overlook and a strict parser rejects."""

import re

_BLANK_LINE = re.compile(rb"\n\r?\n")
_STATUS_LINE = re.compile(rb".{0,4}?HTTP(?:/(\d)\.?(\d)?)?\S*[ \t]*(\d{3})?", re.IGNORECASE | re.DOTALL)
_FIELD = re.compile(rb"([!#$%&'*+.^_`|~0-9A-Za-z-]+)[ \t]*:(.*)")
_CONTROL = re.compile(rb"[\x00-\x08\x0a-\x1f\x7f]")


def may_be_http(start: bytes) -> bool:
    return len(start) < 8 or bool(_STATUS_LINE.match(start))


def end_of_head(start: bytes) -> re.Match[bytes] | None:
    status = _STATUS_LINE.match(start)
    return _BLANK_LINE.search(start, status.end()) if status else None


def status_of(head: bytes) -> int:
    status = _STATUS_LINE.match(head)
    return int(status[3]) if status and status[3] else 200


def repair(head: bytes) -> bytes:
    """`head` is the status line and the header lines, and begins like HTTP."""
    lines = re.sub(rb"\r?\n[ \t]+", b" ", head[head.upper().index(b"HTTP") :]).split(b"\n")[1:]
    fields = [
        (field[1].lower(), _CONTROL.sub(b"", field[2]).strip())
        for line in lines
        if (field := _FIELD.fullmatch(line))
    ]
    framing = (b"content-length", b"transfer-encoding")
    repaired = [field for field in fields if field[0] not in framing] + _framing(fields)
    lines = [b"HTTP/1.1 %03d -" % status_of(head), *(b"%s: %s" % field for field in repaired)]
    return b"\r\n".join(lines) + b"\r\n\r\n"


def _framing(fields: list[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    """The one header that says where the body ends; without any, it ends with the connection."""
    if any(name == b"transfer-encoding" and b"chunked" in value.lower() for name, value in fields):
        return [(b"transfer-encoding", b"chunked")]
    lengths = {
        part.strip() for name, value in fields if name == b"content-length" for part in value.split(b",")
    }
    if len(lengths) == 1 and re.fullmatch(rb"\d{1,18}", length := lengths.pop()):
        return [(b"content-length", length)]
    return []
