"""Marks an answer that comes from a bot wall and not from the address, before others act on its status."""

from linkcheck.core import content
from linkcheck.core.facts import Fault
from linkcheck.core.walls import wall_in
from linkcheck.middlewares.base import Policy
from linkcheck.transport.messages import Check, Reply


class BotWalls(Policy):
    def process_response(self, request: Check, response: Reply) -> Reply:
        answer = response.answer
        page = response.body if response.body and content.is_html(answer.content_type) else b""
        if wall := wall_in(response.fields, page, answer.location):
            answer.fault, answer.detail, answer.location = Fault.BOT_WALL, wall, None
            response.body_format = None
        return response
