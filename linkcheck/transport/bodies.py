"""Reads a body within limits of size and time."""

import asyncio
import re

import aiohttp

from linkcheck.core import content
from linkcheck.core.content import Format
from linkcheck.core.facts import Fault
from linkcheck.transport.failures import ExchangeError

MAX_SECONDS = 30
MAX_MEGABYTES = 64  # after decompression
_DECODED_BY_AIOHTTP = frozenset({"gzip", "deflate", "br", "zstd"})
_COMPRESSED = re.compile(r"gzip|deflate|compress|\bbr\b|zstd")


async def read(
    response: aiohttp.ClientResponse, needs: int, content_type: str
) -> tuple[bytes, Format | None]:
    """The body and its format, or neither if it is of no use for these needs. Raises ExchangeError."""
    body_format = content.format_of(needs, content_type)
    if body_format is None:
        return b"", None
    coding = response.headers.get("Content-Encoding", "").lower()
    if coding not in _DECODED_BY_AIOHTTP and _COMPRESSED.search(coding):
        raise ExchangeError(Fault.UNDECODABLE, "its Content-Encoding is not supported")

    body = bytearray()
    try:
        async with asyncio.timeout(MAX_SECONDS):
            if content.is_untyped(content_type):
                await _fill(body, response, content.SNIFF_BYTES)
                body_format = content.format_of(needs, content_type, bytes(body))
                if body_format is None:
                    return b"", None
            await _fill(body, response, MAX_MEGABYTES * 2**20 + 1)
    except TimeoutError:
        raise ExchangeError(Fault.ENDLESS, f"{MAX_SECONDS} seconds") from None
    except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
        if re.search(r"content-encoding|ContentEncodingError", repr(error)):
            raise ExchangeError(Fault.UNDECODABLE, "its compressed data is damaged") from None
        raise ExchangeError(Fault.CUT_OFF) from None
    if len(body) > MAX_MEGABYTES * 2**20:
        raise ExchangeError(Fault.TOO_LARGE, f"over {MAX_MEGABYTES} MB")
    return bytes(body), body_format


async def _fill(body: bytearray, response: aiohttp.ClientResponse, enough: int) -> None:
    while len(body) < enough and (chunk := await response.content.readany()):
        body += chunk
