"""What a scan keeps in a request's `meta`, and the exceptions that end a request."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from scrapy import Request
from scrapy.exceptions import DownloadFailedError, IgnoreRequest

from linkcheck.core import urls
from linkcheck.core.facts import Address, Fault, Result, Skip
from linkcheck.transport.exchange import Exchange

if TYPE_CHECKING:
    from linkcheck.middlewares.redirects import CookieChain
    from linkcheck.scheduler.scheduler import Visit

META_KEY = "linkcheck"


@dataclass(slots=True, eq=False)
class RequestState:
    """The state of one check. Copies of its request share it, so it lasts through retries."""

    url: str  # the address that is being checked, even if a middleware sends the request elsewhere
    needs: int = 0
    reading: int = 0  # the needs for which the body is wanted; with none, headers are enough
    origin: urls.Parts = field(init=False)

    # Whom it serves.
    address: Address | None = None  # the frontier's entry
    visit: "Visit | None" = None  # once the scheduler has handed it out
    is_new: bool = False  # it is on its way from the spider into the frontier's queue
    is_control: bool = False  # it is sent to explain another request's failure, which waits for it
    is_foreign: bool = False  # a user's component made it
    is_finished: bool = False
    on_finish: "Callable[[RequestState], None] | None" = None

    # How to send it.
    fixed_method: bool = False  # a browser, or an API, has chosen the method
    anonymous: bool = False  # without the user's credentials
    alone: bool = False  # with no other request to its host under way
    fresh_connection: bool = False
    min_timeout: float = 0.0
    referer: str = ""
    cookies: str = ""
    cookie_chain: "CookieChain | None" = None

    # What has happened to it.
    exchange: Exchange | None = None  # the latest try
    times_charged: int = 0  # to `max_requests`
    times_sent: int = 0
    head_failed: bool = False
    referer_was_changed: bool = False
    denied_with_referer: bool = False
    retries: int = 0
    retries_are_over: bool = False
    rechecks: int = 0
    times_throttled: int = 0
    outages: int = 0
    seconds_lost: float = 0.0

    def __post_init__(self) -> None:
        self.origin = urls.parts_of(self.url)

    def to_request(self, **arguments: Any) -> Request:
        """Takes the other arguments of Request."""
        return Request(self.url, meta=self.standard_meta(), dont_filter=True, **arguments)

    def standard_meta(self) -> dict[str, Any]:
        # Scrapy would escape the address differently from a browser. Naming the handler saves it a parse.
        meta = {META_KEY: self, "verbatim_url": True, "download_handler": "http"}
        if self.is_control or self.cookies:
            meta["dont_cache"] = True
        return meta

    def finish(self) -> None:
        self.is_finished = True
        if self.on_finish:
            self.on_finish(self)

    def fail_unsent(self, fault: Fault, detail: str = "") -> "DownloadError":
        """Records a failure that needed no request, and returns the exception to raise."""
        self.exchange = Exchange(Result(self.url, fault=fault, detail=detail, read_for=self.reading))
        return DownloadError(fault, detail)


def state_of(request: Request) -> RequestState | None:
    """None if it has none of its own: a finished one was copied from a response's `meta`."""
    state: RequestState | None = request.meta.get(META_KEY)
    return None if state is None or state.is_finished else state


class DownloadError(DownloadFailedError):
    """No response, or not all of it, arrived."""

    def __init__(self, fault: Fault, detail: str = "") -> None:
        super().__init__(f"{fault} ({detail})" if detail else str(fault))
        self.fault = fault
        self.detail = detail


class SkippedError(IgnoreRequest):
    """A policy keeps the request from being sent."""

    def __init__(self, why: Skip, explanation: str = "") -> None:
        super().__init__(explanation or why)
        self.why = why
