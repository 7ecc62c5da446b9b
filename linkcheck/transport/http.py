"""The download handler for http and https: one request, one exact answer."""

from contextlib import suppress
from time import monotonic, time

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from yarl import URL

from linkcheck.core import urls
from linkcheck.core.chains import REDIRECT_STATUSES
from linkcheck.core.facts import Fault, Result
from linkcheck.transport import bodies, failures, tls
from linkcheck.transport.aiohttp_internals import VettedResolver, open_session
from linkcheck.transport.messages import Check, ExchangeError, Reply, as_text
from linkcheck.transport.network import Network

_BROWSER_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,*/*;q=0.8",
    "Accept-Language": "en-US,en;q=0.9,*;q=0.5",
}


class HttpHandler(BaseDownloadHandler):
    lazy = True  # aiohttp is slow to import, and a build folder may not need it

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._network = Network.of(crawler)
        self._timeouts = self._network.timeouts
        self._resolver = self._network.resolver
        self._credentials = self._network.credentials
        self._headers = {"User-Agent": self._network.options.user_agent, **_BROWSER_HEADERS}
        self._sessions: dict[tuple[bool, bool], aiohttp.ClientSession] = {}
        self._sloppy_origins: set[str] = set()

    async def download_request(self, request: Request) -> Reply:
        assert isinstance(request, Check)
        if self._timeouts.has_given_up(request.origin):
            return Reply.unsent(request, Fault.SILENT)
        if not urls.fits_dns(request.origin.host):
            return Reply.unsent(request, Fault.NO_SUCH_DOMAIN)
        proxy = self._network.proxies.for_origin(request.origin)
        try:
            await self._resolver.vet(request.origin)
        except ExchangeError as error:
            # Behind a proxy, it is often only the proxy that can look names up.
            if proxy is None or error.fault is Fault.PRIVATE_ADDRESS:
                return Reply.unsent(request, error.fault, error.detail)

        self._network.requests_sent += 1
        result = Result(request.url, method=request.method, read_for=request.reading, checked_at=int(time()))
        result.anonymous = request.anonymous
        began = monotonic()
        try:
            reply = await self._exchange(request, proxy, result)
        except ExchangeError as error:
            result.fault, result.detail = error.fault, error.detail
            reply = Reply(result)
        reply.sent_at = began
        result.duration_ms = round((monotonic() - began) * 1000)
        if result.fault is Fault.NOT_HTTP:
            self._sloppy_origins.add(request.origin.origin)
        return reply

    async def _exchange(self, request: Check, proxy: URL | None, result: Result) -> Reply:
        response = await self._send(request, proxy)
        try:
            if proxy and response.status == 407:
                raise failures.proxy_error(response.status)
            result.status = response.status
            content_type = as_text(", ".join(response.headers.getall("Content-Type", ())))
            result.content_type = self._credentials.hide(content_type)[:200]
            if 300 <= response.status < 400:
                self._note_redirect(result, response.headers.get("Location", ""))
            body = await bodies.read(response, result)
            return Reply(result, response.headers, body.data, body.format, truncated=body.truncated)
        finally:
            response.release()  # closes the connection, unless the whole body has arrived

    async def _send(self, request: Check, proxy: URL | None) -> aiohttp.ClientResponse:
        origin = request.origin
        # After a failure, a kept connection may be the cause, and so may a strict parser.
        tolerant = request.fresh_connection or origin.origin in self._sloppy_origins
        try:
            async with self._timeouts.waiting_for(origin, request.least_timeout):
                return await self._session(proxy is not None, tolerant).request(
                    request.method,
                    _verbatim(self._credentials.reveal(request.url)),
                    headers=self._headers_for(request),
                    data=request.body or None,
                    allow_redirects=False,
                    proxy=proxy,
                    ssl=tls.browser_like_context() if origin.scheme == "https" else True,
                )
        except (aiohttp.ClientError, OSError) as error:
            raise failures.explain(error, origin.host, proxied=proxy is not None) from None
        except (ValueError, LookupError) as error:  # whatever a site can provoke costs one row
            raise ExchangeError(Fault.UNEXPECTED, type(error).__name__) from None

    def _headers_for(self, request: Check) -> dict[str, str]:
        secret = {} if request.anonymous else self._credentials.headers_for(request.origin.origin)
        headers = {**self._headers, **request.extra_headers, **secret}
        if "Cookie" in secret and "Cookie" in request.extra_headers:
            headers["Cookie"] += f"; {request.extra_headers['Cookie']}"
        return headers

    def _note_redirect(self, result: Result, header: str) -> None:
        # Browsers escape a Location's bytes as they are, whatever their encoding.
        location = self._credentials.hide(urls.escape_bytes(header))
        result.fault = Fault.NO_LOCATION
        if location and result.status in REDIRECT_STATUSES:
            with suppress(ValueError):
                target, staging = urls.resolve(location, result.url), self._network.staging
                result.location = staging.on_copy(target) if staging and target else target
                result.fault, result.detail = None, location.partition("#")[2]
                if result.location is None:
                    result.fault, result.detail = Fault.OTHER_SCHEME, f"{location.partition(':')[0][:20]}:"

    def _session(self, proxied: bool, tolerant: bool) -> aiohttp.ClientSession:
        if (proxied, tolerant) not in self._sessions:
            # The user chose the proxy, so the guard does not apply to the proxy's own address.
            resolver = aiohttp.ThreadedResolver() if proxied else VettedResolver(self._resolver)
            self._sessions[proxied, tolerant] = open_session(
                resolver, self._timeouts.accepted, tolerant, self._network.allowance.idle
            )
        return self._sessions[proxied, tolerant]

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()


def _verbatim(url: str) -> URL:
    """With the query given as part of the path, yarl changes nothing, and keeps even a bare "?"."""
    origin = urls.parts_of(url)
    return URL.build(scheme=origin.scheme, authority=origin.authority, path=urls.target_of(url), encoded=True)
