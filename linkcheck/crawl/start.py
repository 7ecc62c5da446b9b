"""Opens the start address, which decides what the site is."""

from scrapy.crawler import Crawler

from linkcheck.core import content, verdicts
from linkcheck.core.errors import ScanError
from linkcheck.core.facts import Answer, Need, Skip
from linkcheck.crawl.reading import read
from linkcheck.items import Checked
from linkcheck.scan import Scan
from linkcheck.transport.fetch import fetch
from linkcheck.transport.messages import RefusedError

_WAYS_OUT = {
    "dns": "check its spelling, and this machine's network",
    "tls": "check its certificate; SSL_CERT_FILE can name your own certificate authority",
    "timeout": "try again later, or with a higher timeout",
    "login": "scan a page that is open to all",
    "blocked": "have the site let the user agent linkcheck in",
    "rate_limited": "try again later, with a lower rate",
    "private_address": "start from that address, or add its network to allow_networks",
}


async def open_start(crawler: Crawler) -> list[Checked]:
    """The facts of the start address, its redirects and the page they lead to. Raises ScanError."""
    scan = Scan.of(crawler)
    start = scan.options.start.url
    if scan.scope.excludes(start):
        raise _cannot_scan(start, "the option exclude matches it", "narrow that pattern")
    try:
        chain, replies = await fetch(crawler, start, scan.scope.reading(start, Need.PAGE))
    except RefusedError as refusal:
        if refusal.why is Skip.ROBOTS:
            raise _cannot_scan(start, str(refusal), "for a site of your own, use robots=false") from None
        raise _cannot_scan(start, f"{refusal.why} is too low to reach it", "raise it") from None
    assert chain.answer
    _require_working(start, chain.answer)

    scan.scope.start_page = chain.final_url
    items = []
    for url, reply in replies.items():
        address = scan.frontier.reserve(url, Need.PAGE | Need.UNLINKED, depth=0)
        items.append(await read(address, reply))
    _require_working(start, items[-1].answer)
    if not items[-1].is_page:
        kind = content.media_type(chain.answer.content_type) or "a file"
        raise _cannot_scan(start, f"it is not a web page but {kind}", "start from an HTML page")
    scan.frontier.want(items[-1].address.url, Need.LINKED, depth=0)  # so that it counts as checked
    return items


def _require_working(start: str, answer: Answer) -> None:
    verdict = verdicts.of_answer(answer)
    if verdict:
        cause = verdict.message[0].lower() + verdict.message[1:]
        if answer.url != start:
            cause += f" at {answer.url}"
        raise _cannot_scan(start, cause, _WAYS_OUT.get(verdict.reason, "check it in a browser"))


def _cannot_scan(start: str, cause: str, way_out: str) -> ScanError:
    return ScanError(f"Cannot scan {start}: {cause}; {way_out}.")
