"""The download handler for http and https: one request, and the exact cause if it fails.

The address guard, the credentials and each host's pace apply here, so no component can get round them.
"""

from collections.abc import Awaitable
from ssl import SSLContext
from time import monotonic

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.python import to_unicode
from yarl import URL

from linkcheck.core import urls
from linkcheck.core.facts import Fault, Need
from linkcheck.throttle.gate import Gate
from linkcheck.transport import bodies, failures, responses
from linkcheck.transport.aiohttp_internals import Client, VettedResolver
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.intermediates import Intermediates
from linkcheck.transport.network import Network
from linkcheck.transport.proxies import parse_proxy
from linkcheck.transport.request_state import META_KEY, DownloadError, RequestState

_SESSION_HEADERS = ("Cookie", "Authorization")
# As in Chromium. Image hosts answer with a web page if the request accepts one.
_ACCEPT_IMAGES = "image/avif,image/webp,image/apng,image/svg+xml,image/*,*/*;q=0.8"
_IMAGE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp")


class HttpHandler(BaseDownloadHandler):
    lazy = True  # aiohttp is slow to import, and a build folder may not need it

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._network = Network.of(crawler)
        self._stats = crawler.stats
        self._gate = Gate(self._network.hosts, self._network.allowance.active, self._network.options.timeout)
        self._timeouts = self._network.timeouts
        self._credentials = self._network.credentials
        defaults = crawler.settings.getdict("DEFAULT_REQUEST_HEADERS")
        self._headers = {"User-Agent": self._network.options.user_agent} | {
            name.title(): str(value) for name, value in defaults.items() if value is not None
        }
        self._clients: dict[tuple[bool, bool], Client] = {}
        self._sloppy_origins: set[str] = set()
        self._intermediates = Intermediates(self._network, lambda proxied: self._client(proxied, True))

    async def download_request(self, request: Request) -> Response:
        """Raises DownloadError."""
        state: RequestState = request.meta[META_KEY]
        turn = await self._gate.enter(state)
        try:
            return await self._download(request, state)
        finally:
            self._gate.leave(state, turn)

    async def _download(self, request: Request, state: RequestState) -> Response:
        try:
            url, origin = (state.url, state.origin) if request.url == state.url else _parse(request.url)
            proxy = self._proxy_for(request, origin)
            await self._require_reachable(origin, proxy)
        except DownloadError as error:
            raise state.fail_unsent(error.fault, error.detail) from None

        if _is_the_scans_own(request, state):
            url = self._credentials.reveal(url)
        elif self._credentials.headers_for(state.origin.origin):
            state.anonymous = True
        exchange = state.exchange = Exchange(responses.new_result(request, state), sent=True)
        try:
            await self._fill(
                exchange, await self._send(request, state, url, origin, proxy), proxied=bool(proxy)
            )
        except DownloadError as error:
            exchange.result.fault, exchange.result.detail = error.fault, error.detail
            self._stats.inc_value("downloader/exception_count")
            if error.fault is Fault.NOT_HTTP:
                self._sloppy_origins.add(origin.origin)
            raise
        finally:
            request.meta["download_latency"] = seconds = monotonic() - exchange.sent_at
            exchange.result.duration_ms = round(seconds * 1000)
        if exchange.truncated:
            request.meta["dont_cache"] = True
        self._stats.inc_value("downloader/response_count")
        self._stats.inc_value(f"downloader/response_status_count/{exchange.status}")
        self._stats.inc_value("downloader/response_bytes", len(exchange.body))
        return responses.response_for(request, exchange, self._network)

    def _proxy_for(self, request: Request, origin: urls.Parts) -> URL | None:
        if "proxy" not in request.meta:
            return self._network.proxies.for_origin(origin)
        chosen = request.meta["proxy"]
        return parse_proxy(chosen, "A request's meta['proxy']") if chosen else None

    async def _require_reachable(self, origin: urls.Parts, proxy: URL | None) -> None:
        if self._timeouts.has_given_up(origin):
            raise DownloadError(Fault.SILENT)
        if not urls.fits_dns(origin.host):
            raise DownloadError(Fault.NO_SUCH_DOMAIN)
        try:
            await self._network.resolver.vet(origin)
        except DownloadError as error:
            # Behind a proxy, it is often only the proxy that can look names up.
            if proxy is None or error.fault is Fault.PRIVATE_ADDRESS:
                raise

    async def _send(
        self, request: Request, state: RequestState, url: str, origin: urls.Parts, proxy: URL | None
    ) -> aiohttp.ClientResponse:
        self._network.requests_sent += 1
        state.times_sent += 1
        self._stats.inc_value("downloader/request_count")
        self._stats.inc_value(f"downloader/request_method_count/{request.method}")

        headers = self._headers_for(request, state)
        is_direct_or_tunnelled = proxy is None or origin.scheme == "https"
        proxy_login = headers.pop("Proxy-Authorization", None) if is_direct_or_tunnelled else None
        # After a failure, a kept connection may be the cause, and so may a strict parser.
        tolerant = state.fresh_connection or origin.origin in self._sloppy_origins
        seconds = max(request.meta.get("download_timeout", self._network.options.timeout), state.min_timeout)
        proxy_headers = {"Proxy-Authorization": proxy_login} if proxy and proxy_login else None

        def attempt(tls: "SSLContext | None") -> "Awaitable[aiohttp.ClientResponse]":
            response = self._client(proxy is not None, tolerant).send(
                request.method, _verbatim(url, origin), headers, request.body, tls, proxy, proxy_headers
            )
            return self._timeouts.wait_for(response, origin, seconds)

        try:
            if origin.scheme == "https":
                return await self._intermediates.send(attempt, origin, proxy, proxy_headers)
            return await attempt(None)
        except (aiohttp.ClientError, OSError) as error:
            raise failures.explain(error, origin.host, proxied=proxy is not None) from None
        except (ValueError, LookupError) as error:  # whatever a site can provoke costs one row
            raise DownloadError(Fault.UNEXPECTED, type(error).__name__) from None

    def _headers_for(self, request: Request, state: RequestState) -> dict[str, str]:
        headers = self._headers.copy()
        if state.needs & Need.IMAGE or (not state.reading and state.url.endswith(_IMAGE_ENDINGS)):
            headers["Accept"] = _ACCEPT_IMAGES
        if state.referer:
            headers["Referer"] = state.referer
        for name, values in request.headers.items() if request.headers else ():
            if values:
                headers[name.decode().title()] = b", ".join(values).decode(errors="replace")
        if request.cookies:
            headers["Cookie"] = "; ".join(filter(None, [headers.get("Cookie"), *_cookies_of(request)]))
        if state.anonymous and not state.needs & Need.BROWSER:
            # A user's cookie jar may have picked the session up from a signed-in response.
            headers = {name: value for name, value in headers.items() if name not in _SESSION_HEADERS}
        secret = {} if state.anonymous else self._credentials.headers_for(state.origin.origin)
        may_leak_a_session = self._credentials and request.url != state.url
        cookies = [secret.get("Cookie"), headers.get("Cookie"), "" if may_leak_a_session else state.cookies]
        headers |= secret
        if any(cookies):
            headers["Cookie"] = "; ".join(filter(None, cookies))
        return headers

    async def _fill(self, exchange: Exchange, response: aiohttp.ClientResponse, proxied: bool) -> None:
        try:
            if proxied and response.status == 407:
                raise failures.proxy_error(response.status)
            exchange.status, exchange.headers = response.status, responses.headers_from(response.raw_headers)
            responses.read_head(exchange, self._network)
            exchange.body, exchange.body_format, exchange.truncated = await bodies.read(
                response, exchange.result
            )
            if "Content-Encoding" in response.headers:  # the body is decoded
                del exchange.headers["Content-Encoding"]
        finally:
            response.release()  # closes the connection, unless the whole body has arrived

    def _client(self, proxied: bool, tolerant: bool) -> Client:
        if (proxied, tolerant) not in self._clients:
            # The user chose the proxy, so the guard does not apply to the proxy's own address.
            resolver = aiohttp.ThreadedResolver() if proxied else VettedResolver(self._network.resolver)
            self._clients[proxied, tolerant] = Client(
                resolver, self._timeouts.accepted, tolerant, self._network.allowance.idle
            )
        return self._clients[proxied, tolerant]

    async def close(self) -> None:
        self._intermediates.close()
        for client in self._clients.values():
            await client.close()


def _is_the_scans_own(request: Request, state: RequestState) -> bool:
    """Whether the request is still the one for which the scan decided on the credentials."""
    only_reads = request.method in ("GET", "HEAD") or bool(state.needs & Need.BROWSER)
    return request.url == state.url and only_reads and not state.is_foreign


def _cookies_of(request: Request) -> list[str]:
    given = request.cookies
    pairs = given.items() if isinstance(given, dict) else [(each["name"], each["value"]) for each in given]
    return [
        "=".join(to_unicode(part) if isinstance(part, bytes) else str(part) for part in pair)
        for pair in pairs
    ]


def _parse(url: str) -> tuple[str, urls.Parts]:
    if normal := urls.normalise(url):
        return normal, urls.parts_of(normal)
    raise DownloadError(Fault.INVALID_URL)


def _verbatim(url: str, origin: urls.Parts) -> URL:
    """With the query given as part of the path, yarl changes nothing, and keeps even a bare "?"."""
    return URL.build(scheme=origin.scheme, authority=origin.authority, path=urls.target_of(url), encoded=True)
