"""Learns, before any more pages are read, whether the site answers a made-up address with status 200."""

from collections.abc import Awaitable, Callable

from linkcheck.core import urls
from linkcheck.core.chains import follow
from linkcheck.core.facts import Address, Need
from linkcheck.core.soft404 import ErrorPage, Likeness
from linkcheck.crawl.start import cannot_scan
from linkcheck.report.probes import Probes, UnaskedError
from linkcheck.scan import Scan

Visit = Callable[[Address], Awaitable[None]]


async def find_error_page(scan: Scan, start_page: str, visit: Visit) -> ErrorPage | None:
    """Raises ScanError if the start page is that page."""
    asked = set()
    while True:
        try:
            error_page = Probes(scan.store, scan.scope).error_page(f"{urls.origin_of(start_page)}/")
            break
        except UnaskedError as unasked:
            needs = unasked.needs | Need.UNLINKED
            scan.frontier.want(unasked.url, needs, depth=0)
            url = follow(unasked.url, scan.store.addresses.answer_of).final_url
            if url in asked:  # a limit keeps it from being answered
                return None
            asked.add(url)
            if scan.store.addresses.answer_of(url) is None and not scan.scope.refusal(url, needs):
                await visit(scan.frontier.reserve(url, needs, depth=0))

    text = scan.store.documents.text_of(start_page)
    if (
        error_page
        and text
        and not error_page.is_like_home
        and error_page.likeness(start_page, text) is Likeness.ERROR_PAGE
    ):
        raise cannot_scan(
            start_page, "it shows the same page as a made-up address does", "check it in a browser"
        )
    return error_page
