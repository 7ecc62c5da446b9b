"""Requests that the scan makes outside the frontier, such as for robots.txt."""

from collections.abc import Callable

from scrapy.crawler import Crawler

from linkcheck.core.chains import Chain, follow
from linkcheck.core.facts import Need
from linkcheck.transport.messages import Check, Reply


async def send(crawler: Crawler, request: Check) -> Reply:
    """Through the engine and all middlewares. Raises SkippedError."""
    reply = await crawler.engine.download_async(request)
    assert isinstance(reply, Reply)
    return reply


async def fetch(
    crawler: Crawler, url: str, reading: int, vet: Callable[[str], None] | None = None
) -> tuple[Chain, dict[str, Reply]]:
    """Follow an address to its end. Returns the chain, and the reply to each address asked, in order."""
    replies: dict[str, Reply] = {}
    while True:
        chain = follow(url, lambda hop: replies[hop].result if hop in replies else None)
        if chain.result:
            return chain, replies
        if vet:
            vet(chain.final_url)
        request = Check(chain.final_url, Need.UNLINKED | Need.NAMED | reading, reading)
        replies[chain.final_url] = await send(crawler, request)
