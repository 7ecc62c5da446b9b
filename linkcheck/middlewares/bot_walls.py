"""Marks an answer that comes from a bot wall and not from the address, before others act on its status."""

from linkcheck.core import content
from linkcheck.core.facts import Fault
from linkcheck.middlewares.base import ScanMiddleware
from linkcheck.transport.messages import Check, Reply
from linkcheck.verdicts.bot_walls import wall_in


class BotWalls(ScanMiddleware):
    def process_response(self, request: Check, response: Reply) -> Reply:
        result = response.result
        page = response.body if response.body and content.is_html(result.content_type) else b""
        if wall := wall_in(response.fields, page, result.location):
            result.fault, result.detail, result.location = Fault.BOT_WALL, wall, None
            response.body_format = None
        return response
