"""Keeps the user's credentials from addresses that may not be plain pages."""

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from linkcheck.core import content
from linkcheck.core.facts import Need, Result, Skip
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.signin.login_pages import is_sign_in
from linkcheck.transport.messages import Check, Reply, SkippedError


class SignIn(ScanMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.scan.scope.signed_in:
            raise NotConfigured

    def process_request(self, request: Check) -> None:
        if not request.needs & Need.BROWSER:  # those are asked as their page was
            request.anonymous = self.scan.scope.withholds_credentials(request.url, request.needs)

    def process_response(self, request: Check, response: Reply) -> Reply:
        """Being turned away without credentials is no finding, and no sign of a firewall either."""
        if request.anonymous and not request.needs & Need.BROWSER and self._turns_away(response.result):
            raise SkippedError(Skip.NEEDS_SIGN_IN)
        return response

    def _turns_away(self, result: Result) -> bool:
        if is_sign_in(result.url):  # the way here may show that the session has ended
            return False
        if result.location and result.status not in (301, 308):
            return self.scan.scope.is_own(result.location) and not content.names_a_file(result.location)
        return result.status in (401, 403) and result.method == "GET"
