"""Withholds the user's credentials from URLs that may have side effects."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from linkcheck.core import content
from linkcheck.core.facts import Need, Result, Skip
from linkcheck.middlewares.base import ExchangeMiddleware
from linkcheck.signin.login_pages import is_sign_in
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import RequestState, SkippedError, state_of


class SignIn(ExchangeMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.scope.signed_in:
            raise NotConfigured

    async def process_request(self, request: Request) -> None:
        if not (state := state_of(request)):
            return
        if not state.needs & Need.BROWSER:  # a browser's requests follow their page's choice
            state.anonymous = self.scope.withholds_credentials(state.url, state.needs)

    async def process_exchange(self, request: Request, state: RequestState, exchange: Exchange) -> None:
        """Skips an anonymous request that is denied: that is neither a finding nor a sign of a firewall."""
        if state.anonymous and not state.needs & Need.BROWSER and self._denies_access(exchange.result):
            raise SkippedError(Skip.NEEDS_SIGN_IN)
        return

    def _denies_access(self, result: Result) -> bool:
        if is_sign_in(result.url):  # a redirect to it may show that the session has ended
            return False
        if result.location and result.status not in (301, 308):
            return self.scope.is_own(result.location) and not content.names_a_file(result.location)
        return result.status in (401, 403) and result.method == "GET"
