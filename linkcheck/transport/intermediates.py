"""Fetches the intermediate certificates that a server omits, as browsers do.

A fetched certificate is used only once it is shown to lead to a trusted root, and the handshake then
verifies the whole chain, the host name and the dates as always.
"""

import asyncio
import ssl
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import cache, partial
from typing import Any, TypeVar

import aiohttp
from yarl import URL

from linkcheck.core import urls
from linkcheck.core.chains import REDIRECT_STATUSES
from linkcheck.core.facts import Fault
from linkcheck.transport import failures, tls
from linkcheck.transport.aiohttp_internals import Client
from linkcheck.transport.network import Network
from linkcheck.transport.request_state import DownloadError

MAX_BYTES = 64 * 1024
MAX_FILES_A_SERVER, MAX_FILES_A_SCAN = 5, 200
_MAX_REDIRECTS = 3
_FAILURES = (
    aiohttp.ClientError,
    aiohttp.http.HttpProcessingError,
    OSError,
    ValueError,
    LookupError,
    DownloadError,
)
T = TypeVar("T")


class Intermediates:
    def __init__(self, network: Network, client: Callable[[bool], Client]) -> None:
        """`client` gives the client for a connection that is proxied, or is not."""
        self._network = network
        self._client = client
        self._searches: dict[str, asyncio.Task[ssl.SSLContext | None]] = {}  # by origin
        self._downloads: dict[str, asyncio.Task[bytes]] = {}  # by URL
        self._completed: dict[str, ssl.SSLContext] = {}  # by origin
        self._context_with = cache(tls.context_with)

    async def send(
        self,
        attempt: Callable[[ssl.SSLContext], Awaitable[T]],
        origin: urls.Parts,
        proxy: URL | None,
        proxy_headers: dict[str, str] | None,
    ) -> T:
        """Makes the attempt, and once more if it lacked only a certificate that can be fetched."""
        completed = self._completed.get(origin.origin)
        try:
            return await attempt(completed or tls.browser_like_context())
        except aiohttp.ClientConnectorCertificateError as error:
            if completed or not failures.lacks_an_issuer(error):
                raise
            search = partial(self._search, origin, proxy, proxy_headers)
            if not (completed := await _once(self._searches, origin.origin, search)):
                raise
        self._completed[origin.origin] = completed
        return await attempt(completed)

    async def _search(
        self, origin: urls.Parts, proxy: URL | None, proxy_headers: dict[str, str] | None
    ) -> ssl.SSLContext | None:
        """Follows the issuers' addresses from the server's certificate, until they reach a root."""
        from linkcheck.transport import certificates  # most scans never need it

        known = certificates.parse(await self._certificate_of(origin, proxy, proxy_headers))
        tried: set[str] = set()
        for certificate in known:  # which grows
            for url in certificates.issuer_urls(certificate):
                if url in tried or len(tried) == MAX_FILES_A_SERVER:
                    continue
                tried.add(url)
                known += certificates.parse(await self._file_at(url))
                if issuers := certificates.trusted_issuers(known[0], known[1:]):
                    return self._context_with(issuers)
        return None

    async def _certificate_of(
        self, origin: urls.Parts, proxy: URL | None, proxy_headers: dict[str, str] | None
    ) -> bytes:
        """This takes a handshake of its own, since a failed one does not hand the certificate over."""
        with suppress(*_FAILURES):
            async with asyncio.timeout(self._network.options.timeout):
                return await self._client(proxy is not None).certificate_of(
                    URL(origin.origin, encoded=True), tls.unverified_context(), proxy, proxy_headers
                )
        return b""

    async def _file_at(self, url: str) -> bytes:
        if url not in self._downloads and len(self._downloads) >= MAX_FILES_A_SCAN:
            return b""
        return await _once(self._downloads, url, partial(self._download, url))

    async def _download(self, address: str) -> bytes:
        """Empty if it fails."""
        url = urls.normalise(address)
        with suppress(*_FAILURES):
            async with asyncio.timeout(self._network.options.timeout):
                for _ in range(1 + _MAX_REDIRECTS):
                    if url is None or urls.matches_any(self._network.options.exclude, url):
                        break
                    async with await self._get(url) as response:
                        if response.status not in REDIRECT_STATUSES:
                            return await _body_of(response)
                        url = urls.resolve(urls.escape_bytes(response.headers["Location"]), url)
        return b""

    async def _get(self, url: str) -> aiohttp.ClientResponse:
        """Sends a request through the guard, without the user's credentials."""
        origin = urls.parts_of(url)
        proxy = self._network.proxies.for_origin(origin)
        try:
            await self._network.resolver.vet(origin)
        except DownloadError as error:
            if proxy is None or error.fault is Fault.PRIVATE_ADDRESS:  # else the proxy may know the name
                raise
        headers = {"User-Agent": self._network.options.user_agent, "Accept-Encoding": "identity"}
        return await self._client(proxy is not None).send(
            "GET", URL(url, encoded=True), headers, tls=tls.browser_like_context(), proxy=proxy
        )

    def close(self) -> None:
        for task in (*self._searches.values(), *self._downloads.values()):
            task.cancel()


async def _once(tasks: dict[str, asyncio.Task[T]], key: str, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
    """Does the work for the first who asks, and gives its result to all."""
    if key not in tasks:
        tasks[key] = asyncio.create_task(work())
    return await asyncio.shield(tasks[key])


async def _body_of(response: aiohttp.ClientResponse) -> bytes:
    """Empty unless it is a success within the limit of size."""
    body = b""
    while response.status == 200 and (chunk := await response.content.readany()):
        body += chunk
        if len(body) > MAX_BYTES:
            return b""
    return body
