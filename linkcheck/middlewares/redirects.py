"""Follows the redirects that set cookies, one hop at a time, so that each passes every other middleware.

A redirect's target usually answers everyone alike. It then goes to the frontier, which has it tested once
for all the links that lead there. Once a hop sets a cookie, the rest of the chain is this visitor's own,
and is followed here. So are all redirects of a user's own requests.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from scrapy import Request
from scrapy.crawler import Crawler

from linkcheck.core import urls
from linkcheck.core.chains import MAX_HOPS
from linkcheck.core.facts import Fault, Hop, Need, Result
from linkcheck.middlewares.base import ExchangeMiddleware
from linkcheck.scheduler.frontier import passed_on
from linkcheck.signin import tokens
from linkcheck.signin.login_pages import is_sign_in
from linkcheck.subresources.referer import referer_for
from linkcheck.throttle.pace import http_date
from linkcheck.transport.cookies import Jar
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import RequestState

_META_OF_ONE_HOP = ("download_slot", "download_latency")


@dataclass
class CookieChain:
    latest: RequestState
    asked: set[tuple[str, str]]  # each address, with the cookies that it got
    jar: Jar = field(default_factory=Jar)
    hops: list[Hop] = field(default_factory=list)
    on_head: bool = False


class Redirects(ExchangeMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._readers: dict[str, str] = {}  # for each page, the one link whose chain reads it

    async def process_exchange(
        self, request: Request, state: RequestState, exchange: Exchange
    ) -> Request | None:
        result = exchange.result
        if result.location:
            if self.scan.started:
                result.location = self._without_tokens(self._without_session(result.location, state), state)
            if state.cookie_chain is None and _is_followed_here(request, state, exchange):
                state.cookie_chain = CookieChain(state, {(state.url, "")})
        if (chain := state.cookie_chain) is None:
            return None
        chain.on_head |= result.redirected_head
        if result.location and (hop := self._next_hop(state, exchange, chain)):
            chain.latest = hop
            return _request_for(hop, request)
        result.via = tuple(chain.hops)
        result.method = "HEAD" if chain.on_head else "GET"
        return None

    def _without_session(self, location: str, state: RequestState) -> str:
        """The id stays where the redirect is only there to add it."""
        plain = self.scan.sessions.without_id(location) if self.scope.is_own(location) else location
        return location if plain == state.url else plain

    def _without_tokens(self, location: str, state: RequestState) -> str:
        """A hidden token stops the request. A sign-in page is still asked, as it shows an ended session."""
        found = self.scope.tokens_in(location, passed_on(state.needs))
        return tokens.replace_in_url(location, found, "" if found and is_sign_in(location) else tokens.HIDDEN)

    def _next_hop(self, state: RequestState, exchange: Exchange, chain: CookieChain) -> RequestState | None:
        result, address = exchange.result, state.address
        target = result.location
        assert target
        needs = passed_on(state.needs) | state.needs & Need.GET
        cookies = self._cookies_for(target, needs, state, exchange)
        if (target, cookies) in chain.asked:
            _mark_as_loop(result, cookies)
            return None
        if len(chain.hops) >= MAX_HOPS or self.scope.skip_reason(target, needs):
            return None
        comes_round_again = any(url == target for url, _ in chain.asked)
        without_cookies = self.scan.store.addresses.result_of(target) if address else None
        if without_cookies and without_cookies.works and not comes_round_again:
            return None

        chain.hops.append(Hop(result.url, exchange.status))
        chain.asked.add((target, cookies))
        reading = self.scan.frontier.reading(target, needs, address.depth) if address else state.reading
        if address and not (without_cookies or comes_round_again) and reading:
            reading = reading if self._readers.setdefault(target, address.url) == address.url else 0
        return RequestState(
            target,
            needs,
            reading,
            address=address,
            visit=state.visit,
            is_control=state.is_control,
            is_foreign=state.is_foreign,
            referer=state.referer and referer_for(target, needs, self.scope),
            cookies=cookies,
            cookie_chain=chain,
        )

    def _cookies_for(self, target: str, needs: int, state: RequestState, exchange: Exchange) -> str:
        chain, credentials = state.cookie_chain, self.scope.credentials
        assert chain
        had_credentials = credentials.headers_for(state.origin.origin) and not state.anonymous
        if had_credentials and (
            self.scope.withholds_credentials(target, needs)
            or not credentials.headers_for(urls.origin_of(target))
        ):
            chain.jar = Jar()  # it may hold a renewed session
            return ""
        now = http_date(exchange.header("Date")) or datetime.now(UTC)  # browsers go by the server's clock too
        for line in exchange.header_values("Set-Cookie"):
            chain.jar.keep(exchange.result.url, line, now)
        return chain.jar.header_for(target)


def _is_followed_here(request: Request, state: RequestState, exchange: Exchange) -> bool:
    if state.is_foreign:
        return request.method == "GET" and not request.meta.get("dont_redirect")
    return "Set-Cookie" in exchange.headers and not state.fixed_method


def _mark_as_loop(result: Result, cookies: str) -> None:
    result.fault = Fault.LOOP
    if not cookies.isascii():
        result.fault, result.detail = Fault.UNEXPECTED, "its cookie cannot be sent back byte for byte"


def _request_for(hop: RequestState, earlier: Request) -> Request:
    """The headers and cookies stay behind, since they may be meant for one origin."""
    meta = {key: value for key, value in earlier.meta.items() if key not in _META_OF_ONE_HOP}
    if not (hop.is_foreign or earlier.url.startswith(f"{hop.origin.origin}/")):
        meta.pop("proxy", None)  # it was chosen for another origin
    return earlier.replace(url=hop.url, headers=None, cookies=None, meta=meta | hop.standard_meta())
