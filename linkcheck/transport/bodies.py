"""Reads a body within limits of size and time."""

import asyncio
from contextlib import nullcontext, suppress
from typing import NamedTuple

import aiohttp

from linkcheck.bot_walls.signs import MAX_WALL_BYTES
from linkcheck.core import content
from linkcheck.core.content import MAX_BODY_BYTES, MAX_BODY_MEGABYTES, Format
from linkcheck.core.facts import Fault, Need, Result
from linkcheck.transport.compression import DamagedError, decompress
from linkcheck.transport.request_state import DownloadError

MAX_SECONDS = 30
_START_BYTES, _START_SECONDS = 2**20, 5
_READ_ERRORS = (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError)


class Body(NamedTuple):
    data: bytes = b""
    format: Format | None = None  # None if it is not there to be read
    truncated: bool = False


async def read(response: aiohttp.ClientResponse, result: Result) -> Body:
    """As much of the body as is of use. Raises DownloadError."""
    needs, content_type = result.read_for, result.content_type
    if result.method == "HEAD":
        return Body()
    if not result.works and not needs & Need.BROWSER:
        # A wall that has no header of its own is known by its page.
        may_be_a_wall = (
            result.status not in (404, 410) and not result.location and content.is_html(content_type)
        )
        may_say_why = result.status == 403 and needs & Need.RAW  # as the Wayback Machine's API does
        is_wanted = may_be_a_wall or may_say_why
        return await _read_start(response, MAX_WALL_BYTES + 1, 1, None) if is_wanted else Body()
    body_format = content.format_of(needs, content_type) if needs else None
    if body_format is None and not content.may_hide_a_pdf(needs, content_type):
        return Body()
    if body_format is Format.START:
        return await _read_start(response, MAX_WALL_BYTES + 1, _START_SECONDS, body_format)
    if needs & ~Need.SNIFF == Need.TEXT:
        return await _read_start(response, _START_BYTES, _START_SECONDS, body_format)
    return await _whole(response, needs, content_type)


async def _read_start(
    response: aiohttp.ClientResponse, size: int, seconds: float, body_format: Format | None
) -> Body:
    data = bytearray()
    with suppress(*_READ_ERRORS):  # TimeoutError is one
        async with asyncio.timeout(seconds):
            await _fill(data, response, size)
    try:
        body, is_whole = decompress(bytes(data), _coding_of(response), size)
    except DamagedError:
        body, is_whole = b"", False
    return Body(body, body_format, truncated=not (is_whole and response.content.at_eof()))


async def _whole(response: aiohttp.ClientResponse, needs: int, content_type: str) -> Body:
    coding, data = _coding_of(response), bytearray()
    try:
        async with nullcontext() if response.content.is_eof() else asyncio.timeout(MAX_SECONDS):
            await _fill(data, response, content.SNIFF_BYTES)
            if not (coding or content.format_of(needs, content_type, bytes(data[: content.SNIFF_BYTES]))):
                return Body()
            await _fill(data, response, MAX_BODY_BYTES + 1)
        body, is_whole = decompress(bytes(data), coding, MAX_BODY_BYTES + 1)
        size = max(len(data), len(body))
    except TimeoutError:
        raise DownloadError(Fault.ENDLESS, f"{MAX_SECONDS} seconds") from None
    except _READ_ERRORS:
        raise DownloadError(Fault.CUT_OFF) from None
    except DamagedError:
        raise DownloadError(Fault.UNDECODABLE, "its compressed data is damaged") from None
    finally:
        data.clear()  # an error's traceback would keep it
    body_format = content.format_of(needs, content_type, body[: content.SNIFF_BYTES])
    if body_format is None:
        return Body()
    if size > MAX_BODY_BYTES:
        del body
        raise DownloadError(Fault.TOO_LARGE, f"over {MAX_BODY_MEGABYTES} MB")
    # Some servers flush their compressor and never finish its stream.
    if not (is_whole or body[-64:].rstrip().lower().endswith(b"</html>")):
        raise DownloadError(Fault.CUT_OFF)
    return Body(body, body_format)


def _coding_of(response: aiohttp.ClientResponse) -> str:
    return ",".join(response.headers.getall("Content-Encoding", ()))


async def _fill(data: bytearray, response: aiohttp.ClientResponse, enough: int) -> None:
    while len(data) < enough and (chunk := await response.content.readany()):
        data += chunk
