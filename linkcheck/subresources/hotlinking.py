"""When a file is denied, asks again with the Referer changed, to learn whether that was the cause."""

from scrapy import Request

from linkcheck.core import content
from linkcheck.core.facts import Fault, Need
from linkcheck.middlewares.base import ExchangeMiddleware
from linkcheck.subresources.referer import referer_for
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import RefererTrial, RequestState


class Hotlinking(ExchangeMiddleware):
    """It comes before the rate limits, which would take barred images for a reason to slow down."""

    async def process_exchange(
        self, request: Request, state: RequestState, exchange: Exchange
    ) -> Request | None:
        result = exchange.result
        is_denied = result.status == 403 and not result.fault
        if not (is_denied or state.referer_trial) or request.method != "GET" or not state.address:
            return None
        match state.referer_trial:
            case RefererTrial.NONE:
                return request if self._change_referer(state) else None
            case RefererTrial.WITHOUT:
                state.referer = referer_for(state.url, state.needs, self.scope)
                has_helped = result.works or result.location
                state.referer_trial = RefererTrial.WITH_AGAIN if has_helped else RefererTrial.OVER
                return request if has_helped else None  # a rate limit may just have ended
            case RefererTrial.WITH_AGAIN if is_denied:
                result.fault = Fault.HOTLINKING
        state.referer_trial = RefererTrial.OVER
        return None

    def _change_referer(self, state: RequestState) -> bool:
        if not self.scope.is_own(state.url):
            had_one = bool(state.referer)
            state.referer, state.referer_trial = "", RefererTrial.WITHOUT if had_one else RefererTrial.OVER
            return had_one
        if state.referer or state.needs & Need.RESOURCE or not content.names_a_file(state.url):
            return False
        state.referer = referer_for(state.url, Need.REFERER, self.scope)  # as a click on its link sends
        state.referer_trial = RefererTrial.OVER
        return bool(state.referer)
