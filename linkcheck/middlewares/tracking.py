"""Prepares every request for the other middlewares, and makes it one that a shutdown can cancel."""

from scrapy import Request, signals
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest, NotSupported
from scrapy.http.request import NO_CALLBACK

from linkcheck.core import urls
from linkcheck.core.facts import Need
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.transport.request_state import META_KEY, DownloadError, RequestState, state_of


class TrackRequests(ScanMiddleware):
    async def process_request(self, request: Request) -> None:
        self.scan.cancellation.track_download()
        if state := state_of(request):
            state.exchange = None
            if request.url == state.url:
                request.meta.setdefault("download_slot", state.origin.host)  # saves Scrapy a parse
            elif request.meta.get("download_slot") == state.origin.host:
                del request.meta["download_slot"]
        elif url := urls.normalise(request.url):
            # A user's request obeys the same guard, robots.txt and pace, and gets its whole body.
            needs = Need.UNLINKED | Need.BROWSER
            request.meta[META_KEY] = RequestState(
                url, needs, Need.BROWSER, is_foreign=True, fixed_method=True
            )
            request.meta["download_handler"] = "http"
            self.crawler.signals.connect(self._finish_if_foreign, signals.response_received)
        elif request.meta.get("download_handler") == "http":
            del request.meta["download_handler"]  # it came with a copy of a response's meta

    def process_exception(self, request: Request, exception: Exception) -> None:
        """Fails the scan on an error that no errback will see, and that Scrapy would only log."""
        self._finish_if_foreign(request)
        is_expected = isinstance(
            exception, DownloadError | IgnoreRequest | DownloadCancelledError | NotSupported
        )
        if request.callback not in (None, NO_CALLBACK) and request.errback is None and not is_expected:
            self.scan.fail(exception)

    def _finish_if_foreign(self, request: Request) -> None:
        """Ends a user's request, so that one made with a copy of its meta gets a state of its own."""
        if (state := state_of(request)) and state.is_foreign:
            state.finish()
