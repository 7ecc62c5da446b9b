"""Converts between Scrapy's responses and exchanges."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from time import time

from scrapy import Request
from scrapy.http import Headers, HtmlResponse, Response, TextResponse, XmlResponse

from linkcheck.core import content, urls
from linkcheck.core.chains import REDIRECT_STATUSES
from linkcheck.core.content import Format
from linkcheck.core.facts import Fault, Need, Result
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.network import Network
from linkcheck.transport.request_state import RequestState


def new_result(request: Request, state: RequestState) -> Result:
    return Result(
        state.url,
        method=request.method,
        read_for=state.reading,
        checked_at=int(time()),
        anonymous=state.anonymous,
    )


def headers_from(lines: Iterable[tuple[bytes, bytes]]) -> Headers:
    """Like `Headers(lines)`, which takes a twentieth of the time of a request to a fast server."""
    headers = Headers()
    for name, value in lines:
        dict.setdefault(headers, name.title(), []).append(value)
    return headers


def read_head(exchange: Exchange, network: Network) -> None:
    """Fills in the result from the status and the headers."""
    result = exchange.result
    result.status = exchange.status
    result.content_type = network.credentials.hide(", ".join(exchange.header_values("Content-Type")))[:200]
    if 300 <= exchange.status < 400:
        _read_redirect(result, next(iter(exchange.headers.getlist("Location")), b""), network)


def _read_redirect(result: Result, header: bytes, network: Network) -> None:
    # Browsers escape a Location's bytes as they are, whatever their encoding.
    location = network.credentials.hide(urls.escape_bytes(header.decode(errors="surrogateescape")))
    result.fault = Fault.NO_LOCATION
    if location and result.status in REDIRECT_STATUSES:
        with suppress(ValueError):
            target, staging = urls.resolve(location, result.url), network.staging
            result.location = staging.on_copy(target) if staging and target else target
            result.fault, result.detail = None, location.partition("#")[2]
            if result.location is None:
                result.fault, result.detail = Fault.OTHER_SCHEME, f"{location.partition(':')[0][:20]}:"


def response_for(request: Request, exchange: Exchange, network: Network) -> Response:
    is_html = exchange.body_format is Format.HTML
    response_class = HtmlResponse if is_html else _class_for(exchange.result.content_type)
    response = response_class(request.url, status=exchange.status, body=exchange.body)
    response.headers = exchange.headers  # the constructor would copy them
    if network.has_users_middlewares:
        exchange.deciding_parts = _deciding_parts(response)
    return response


@lru_cache(maxsize=256)
def _class_for(content_type: str) -> type[Response]:
    media_type = content.media_type(content_type)
    if content.is_html(content_type):
        return HtmlResponse
    if media_type.endswith("xml"):
        return XmlResponse
    is_text = media_type.startswith("text/") or media_type.endswith(("json", "javascript"))
    return TextResponse if is_text else Response


def exchange_for(request: Request, state: RequestState, response: Response, network: Network) -> Exchange:
    """The exchange as the response tells it now: another middleware may have made or changed the response."""
    known = state.exchange
    if known and not network.has_users_middlewares:
        return known
    if known and known.deciding_parts == _deciding_parts(response):
        known.headers, known.body = response.headers, response.body
        return known

    result = new_result(request, state)
    exchange = state.exchange = Exchange(result, response.status, response.headers, response.body)
    exchange.deciding_parts = _deciding_parts(response)
    read_head(exchange, network)
    if isinstance(response, HtmlResponse) and not result.content_type:
        result.content_type = f"text/html; charset={response.encoding}"
    if known:
        exchange.sent, exchange.sent_at = known.sent, known.sent_at
        result.via, result.duration_ms = known.result.via, known.result.duration_ms
    if state.reading and request.method != "HEAD" and (result.works or state.reading & Need.BROWSER):
        exchange.body_format = content.format_of(state.reading, result.content_type, response.body)
    return exchange


def _deciding_parts(response: Response) -> tuple[object, ...]:
    return response.status, response.headers.get("Content-Type"), response.headers.get("Location")
