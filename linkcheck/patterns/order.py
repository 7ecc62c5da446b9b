"""The order in which pages are read: the start's section first, and content before listings and tools."""

import re
from functools import lru_cache

from linkcheck.core import urls
from linkcheck.core.facts import SITEMAP_DEPTH, TOOL_DEPTH, Address, Need
from linkcheck.patterns.parameters import only_name_a_page, parameters_of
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


def depth_to_count_from(depth: int, is_machinery: bool) -> int:
    """Puts the links of a copy or a tool view after those of content."""
    if depth >= SITEMAP_DEPTH:
        return depth
    return depth % TOOL_DEPTH + (TOOL_DEPTH if is_machinery else 0)


def lane_of(address: Address, section: str | None) -> int:
    """For an address that is to be read."""
    url, needs = address.url, address.needs
    is_listing = _LISTING.search(url) and not needs & Need.SITEMAP
    is_a_view = address.pattern and (needs & (Need.NOFOLLOW | Need.RECURRING) or "?" in url)
    if address.is_behind_tools or (is_a_view and not is_listing):
        return Lane.VIEW
    is_filtered = "?" in url and not (needs & Need.UNCAPPED or only_name_a_page(parameters_of(url)))
    if section and url.startswith(section):
        return Lane.SECTION_LISTING if is_listing or is_filtered else Lane.SECTION
    return Lane.LISTING if is_listing or is_filtered else Lane.CONTENT
