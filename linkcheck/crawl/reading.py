"""From a reply to the item that tells of it."""

import asyncio

from linkcheck.core.content import Format
from linkcheck.core.extract.document import Document, UnreadableError
from linkcheck.core.extract.html import read_html
from linkcheck.core.facts import Address, Fault, Need
from linkcheck.items import Checked
from linkcheck.transport.messages import Reply
from linkcheck.transport.threads import in_thread

MAX_PARSE_SECONDS = 15
_LARGE = 64 * 1024


async def read(address: Address, reply: Reply) -> Checked:
    answer = reply.answer
    if reply.body_format is None:
        return Checked(address, answer)
    try:
        if len(reply.body) < _LARGE:
            document = _extract(reply)
        else:
            # The parser releases the GIL, so other answers flow meanwhile and do not seem to time out.
            document = await asyncio.wait_for(in_thread(lambda: _extract(reply)), MAX_PARSE_SECONDS)
    except TimeoutError:
        answer.fault, answer.detail = Fault.UNDECODABLE, f"parsing took over {MAX_PARSE_SECONDS} seconds"
        return Checked(address, answer)
    except UnreadableError as error:
        answer.fault, answer.detail = Fault.UNDECODABLE, str(error)
        return Checked(address, answer)
    is_page = reply.body_format is Format.HTML and bool(answer.read_for & Need.PAGE)
    return Checked(address, answer, document, is_page)


def _extract(reply: Reply) -> Document:
    return read_html(reply.url, reply.answer.content_type, reply.body)
