"""Marks a response that comes from a bot wall, before other middlewares act on its status."""

from scrapy import Request

from linkcheck.bot_walls.signs import wall_in
from linkcheck.core import content
from linkcheck.core.facts import Fault
from linkcheck.middlewares.base import ExchangeMiddleware
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import RequestState


class BotWalls(ExchangeMiddleware):
    async def process_exchange(self, request: Request, state: RequestState, exchange: Exchange) -> None:
        result = exchange.result
        page = exchange.body if exchange.body and content.is_html(result.content_type) else b""
        if wall := wall_in(exchange.headers, exchange.header_values("Set-Cookie"), page, result.location):
            result.fault, result.detail, result.location = Fault.BOT_WALL, wall, None
            exchange.body_format = None
