"""Decompresses a body as browsers do, up to a size, and tells whether its end was reached."""

import sys
import zlib
from collections.abc import Callable

import brotli

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

GZIP_MAGIC = b"\x1f\x8b"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_MOST_STREAMS = 10_000  # each copies what follows it


class DamagedError(Exception):
    """The data is not in the coding that it claims."""


def decompress(data: bytes, content_encoding: str, most_bytes: int) -> tuple[bytes, bool]:
    """Returns what could be decompressed, and whether that is all. Raises DamagedError.

    Like browsers, it ignores unknown codings such as "utf-8", and bytes after the end of a stream.
    """
    is_whole = True
    for coding in reversed(content_encoding.lower().split(",")):
        if data and (decode := _DECODERS.get(coding.strip())):
            try:
                data, has_ended = decode(data, most_bytes)
            except (zlib.error, brotli.error, zstd.ZstdError):
                raise DamagedError from None
            is_whole &= has_ended
    return data, is_whole


def _streams(
    data: bytes,
    most_bytes: int,
    magic: bytes,
    begin: "Callable[[], zlib._Decompress | zstd.ZstdDecompressor]",
) -> tuple[bytes, bool]:
    """A body may be several streams in a row, each beginning with `magic`."""
    parts = []
    for _ in range(_MOST_STREAMS):
        stream = begin()
        parts.append(stream.decompress(data, most_bytes))
        data, most_bytes = stream.unused_data, most_bytes - len(parts[-1])
        if not (stream.eof and most_bytes and data.startswith(magic)):
            break
    return b"".join(parts), stream.eof and not data.startswith(magic)


def _gzip(data: bytes, most_bytes: int) -> tuple[bytes, bool]:
    return _streams(data, most_bytes, GZIP_MAGIC, lambda: zlib.decompressobj(16 + zlib.MAX_WBITS))


def _zstd(data: bytes, most_bytes: int) -> tuple[bytes, bool]:
    return _streams(data, most_bytes, _ZSTD_MAGIC, zstd.ZstdDecompressor)


def _deflate(data: bytes, most_bytes: int) -> tuple[bytes, bool]:
    has_zlib_header = data[0] & 0x0F == 8  # IIS leaves it out
    stream = zlib.decompressobj(zlib.MAX_WBITS if has_zlib_header else -zlib.MAX_WBITS)
    return stream.decompress(data, most_bytes), stream.eof


def _brotli(data: bytes, most_bytes: int) -> tuple[bytes, bool]:
    stream = brotli.Decompressor()
    return stream.process(data, output_buffer_limit=most_bytes), stream.is_finished()


_DECODERS = {"gzip": _gzip, "x-gzip": _gzip, "deflate": _deflate, "br": _brotli, "zstd": _zstd}
