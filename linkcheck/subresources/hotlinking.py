"""When a file is denied, asks once more with the Referer changed, to learn whether that was the cause."""

from scrapy import Request

from linkcheck.core import content
from linkcheck.core.facts import Fault, Need
from linkcheck.middlewares.base import ExchangeMiddleware
from linkcheck.subresources.referer import referer_for
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import RequestState


class Hotlinking(ExchangeMiddleware):
    async def process_exchange(
        self, request: Request, state: RequestState, exchange: Exchange
    ) -> Request | None:
        result = exchange.result
        if state.denied_with_referer and (result.works or result.location):
            result.status, result.fault, result.location = 403, Fault.HOTLINKING, None
            exchange.body_format = None
        if result.status != 403 or result.fault or not state.address or state.referer_was_changed:
            return None
        if state.referer and not self.scope.is_own(state.url):
            state.referer, state.denied_with_referer = "", True
        elif not (state.referer or state.needs & Need.RESOURCE) and content.names_a_file(state.url):
            state.referer = referer_for(state.url, Need.REFERER, self.scope)  # as a click on its link sends
            if not state.referer:
                return None
        else:
            return None
        state.referer_was_changed = True
        return request
