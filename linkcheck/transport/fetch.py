"""Requests that the scan awaits instead of scheduling them, such as those for robots.txt."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from linkcheck.core.chains import Chain, follow
from linkcheck.core.facts import Need, Skip
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.network import Network
from linkcheck.transport.request_state import DownloadError, RequestState, SkippedError, state_of
from linkcheck.transport.responses import exchange_for


async def send(crawler: Crawler, request: Request) -> Exchange:
    """Sends it through all downloader middlewares. Raises SkippedError."""
    state = state_of(request)
    assert state
    try:
        response = await crawler.engine.download_async(request)
    except (DownloadError, IgnoreRequest) as error:
        return exchange_at_end(request, state, error, Network.of(crawler))
    return exchange_at_end(response.request or request, state, response, Network.of(crawler))


def exchange_at_end(
    request: Request, state: RequestState, outcome: Response | BaseException, network: Network
) -> Exchange:
    """Finishes the request. Raises SkippedError if it was ignored, and any exception that is no failure."""
    if state.cookie_chain:
        state = state.cookie_chain.latest
    state.finish()
    if isinstance(outcome, Response):
        return exchange_for(request, state, outcome, network)
    if isinstance(outcome, DownloadError) and state.exchange:
        return state.exchange
    if isinstance(outcome, IgnoreRequest) and not isinstance(outcome, SkippedError):
        raise SkippedError(Skip.EXCLUDED, f"a middleware has ignored the request for {state.url}")
    raise outcome


async def fetch(crawler: Crawler, url: str, reading: int) -> tuple[Chain, Exchange]:
    """Follows an address to its end. Returns the chain and its last exchange. Raises SkippedError."""
    exchanges: dict[str, Exchange] = {}
    while True:
        chain = follow(url, lambda hop: exchanges[hop].result if hop in exchanges else None)
        if chain.result:
            return chain, exchanges.popitem()[1]
        state = RequestState(chain.final_url, Need.UNLINKED | Need.NAMED | reading, reading)
        exchanges[chain.final_url] = await send(crawler, state.to_request())
