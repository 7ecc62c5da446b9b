"""Finds the site's sitemaps."""

from scrapy.crawler import Crawler

from linkcheck.core import urls
from linkcheck.core.content import Kind
from linkcheck.core.facts import SITEMAP_DEPTH, Need, Result
from linkcheck.extract.document import Document, Source
from linkcheck.robots.rules import Robots
from linkcheck.scan import Scan
from linkcheck.scheduler.recorder import Checked
from linkcheck.transport.request_state import SkippedError

_DECLARED = Source("robots.txt", "Sitemap", Kind.FILE, listed=True)


async def find_sitemaps(crawler: Crawler) -> Checked | None:
    """Returns robots.txt as a document that links to them. If it names none, queues /sitemap.xml."""
    scan = Scan.of(crawler)
    origin = urls.origin_of(scan.scope.start_page or "")
    try:
        robots = Robots() if scan.network.folder else await scan.robots.of(origin, crawler)
    except SkippedError:
        robots = Robots()
    if not (isinstance(robots, Robots) and robots.sitemaps):
        scan.frontier.want(f"{scan.scope.root}sitemap.xml", Need.SITEMAP | Need.UNLINKED, SITEMAP_DEPTH)
        return None
    url = f"{origin}/robots.txt"
    document = Document(url, url)
    for sitemap in robots.sitemaps:
        document.add(_DECLARED, sitemap)
    address = scan.frontier.reserve(url, Need.UNLINKED, SITEMAP_DEPTH - 1)
    return Checked(
        address,
        Result(url, 200, content_type="text/plain", read_for=Need.RAW),
        document,
        depth=SITEMAP_DEPTH - 1,
    )
