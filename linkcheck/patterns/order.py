"""The order in which pages are read: the start's section first, and content before listings and tools."""

import re
from functools import lru_cache

from linkcheck.core import urls
from linkcheck.core.facts import Address, Need
from linkcheck.store.queue import Lane

_LISTING = re.compile(
    r"/(tags?|categor(y|ies)|authors?|archives?|labels?)/|/page/\d+/?$|/(19|20)\d\d(/\d\d?){0,2}/?$"
    r"|[?&](tag|cat|category|author|paged|m|offset|start)=|[?&]page=\d"
)


@lru_cache(maxsize=16)
def section_of(start_page: str) -> str | None:
    """The folder that the start page is in or stands for, unless that is the whole host."""
    page = start_page.partition("?")[0]
    is_a_file = "." in urls.path_of(page).rpartition("/")[2]
    folder = urls.folder_of(page) if is_a_file else f"{page.rstrip('/')}/"
    return folder if urls.path_of(folder) != "/" else None


def lane_of(address: Address, section: str | None) -> int:
    """For an address that is to be read."""
    is_in_section = bool(section and address.url.startswith(section))
    if _LISTING.search(address.url) and not address.needs & Need.SITEMAP:
        return Lane.SECTION_LISTING if is_in_section else Lane.LISTING
    if address.pattern and (address.needs & Need.NOFOLLOW or "?" in address.url):
        return Lane.VIEW
    return Lane.SECTION if is_in_section else Lane.CONTENT
