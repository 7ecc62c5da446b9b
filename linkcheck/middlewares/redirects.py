"""Follows redirects by hand, so that each hop passes every other policy.

A redirect's target usually answers everyone alike. It then goes to the frontier, which has it tested once
for all the links that lead there. Once a hop sets a cookie, the rest of the chain is this visitor's own,
and is followed here.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from scrapy.crawler import Crawler

from linkcheck.core import urls
from linkcheck.core.chains import MAX_HOPS
from linkcheck.core.facts import Fault, Hop, Need
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.scheduler.frontier import passed_on
from linkcheck.signin import tokens
from linkcheck.signin.login_pages import is_sign_in
from linkcheck.throttle.pace import http_date
from linkcheck.transport.cookies import Jar
from linkcheck.transport.messages import Check, Reply


@dataclass
class _Trail:
    asked: set[tuple[str, str]]  # each address, with the cookies that it got
    jar: Jar = field(default_factory=Jar)
    hops: list[Hop] = field(default_factory=list)
    on_head: bool = False


class Redirects(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._trails: dict[Check, _Trail] = {}
        self._readers: dict[str, str] = {}  # for each page, the one link whose chain reads it

    def process_response(self, request: Check, response: Reply) -> Check | Reply:
        result = response.result
        if result.location and self.scan.started:
            found = self.scan.scope.tokens_in(result.location, passed_on(request.needs))
            # A sign-in page is still asked, without them, since it shows that the session has ended.
            placeholder = "" if found and is_sign_in(result.location) else tokens.HIDDEN
            result.location = tokens.hide(result.location, found, placeholder)
        trail = self._trails.pop(request, None)
        if trail is None:
            if not (result.location and "Set-Cookie" in response.fields) or request.fixed_method:
                return response
            trail = _Trail({(request.url, "")})
        trail.on_head |= result.redirected_head
        if result.location and (hop := self._next_hop(request, response, trail)):
            self._trails[hop] = trail
            return hop
        result.via = tuple(trail.hops)
        result.method = "HEAD" if trail.on_head else "GET"
        return response

    def process_exception(self, request: Check, exception: Exception) -> None:
        self._trails.pop(request, None)

    def _next_hop(self, request: Check, reply: Reply, trail: _Trail) -> Check | None:
        result, address = reply.result, request.address
        target = result.location
        assert target
        now = http_date(reply.header("Date")) or datetime.now(UTC)  # browsers go by the server's clock too
        for line in reply.fields.getall("Set-Cookie", []):
            trail.jar.keep(reply.url, line, now)
        needs = passed_on(request.needs) | request.needs & Need.GET
        credentials = self.scan.scope.credentials
        had_credentials = credentials.headers_for(request.origin.origin) and not request.anonymous
        if had_credentials and (
            self.scan.scope.withholds_credentials(target, needs)
            or not credentials.headers_for(urls.origin_of(target))
        ):
            trail.jar = Jar()  # it may hold a renewed session
        cookies = trail.jar.header_for(target)
        if (target, cookies) in trail.asked:
            result.fault = Fault.LOOP
            if not cookies.isascii():
                result.fault, result.detail = Fault.UNEXPECTED, "its cookie cannot be sent back byte for byte"
            return None
        if len(trail.hops) >= MAX_HOPS or self.scan.scope.skip_reason(target, needs):
            return None
        comes_round_again = any(url == target for url, _ in trail.asked)
        without_cookies = self.scan.store.addresses.result_of(target) if address else None
        if without_cookies and without_cookies.works and not comes_round_again:
            return None

        trail.hops.append(Hop(reply.url, reply.status))
        trail.asked.add((target, cookies))
        reading = self.scan.frontier.reading(target, needs, address.depth) if address else request.reading
        if address and not (without_cookies or comes_round_again) and reading:
            reading = reading if self._readers.setdefault(target, address.url) == address.url else 0
        hop = Check(target, needs, reading, address)
        hop.is_control = request.is_control
        if cookies:
            hop.extra_headers["Cookie"] = cookies.encode(errors="replace").decode()
        return hop
