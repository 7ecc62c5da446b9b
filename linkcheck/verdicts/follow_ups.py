"""Once the frontier is empty, queues the requests that some verdicts still need."""

import math
from itertools import islice

from linkcheck.core.facts import SITEMAP_DEPTH, Need, Skip
from linkcheck.report.former_referrers import unread_referrers
from linkcheck.scan import Scan
from linkcheck.verdicts.anchors import MOST_REFRESHES
from linkcheck.verdicts.judge import Judge

_MOST_FORMER_REFERRERS = 1000


def queue_follow_ups(scan: Scan, asked: set[tuple[str, int]]) -> bool:
    """Queues the follow-up requests and adds them to `asked`. Returns whether any was new."""
    judge, before = Judge(scan.store, scan.scope), len(asked)
    for address in scan.store.addresses.doubtful():
        for url, needs in judge.decide(address).missing:
            asked.add((url, needs))
            scan.frontier.want(url, needs | Need.UNLINKED, address.depth)
    for url, depth, hops in scan.store.documents.refresh_targets() if scan.scope.fragments else ():
        is_harmless = url and not scan.scope.tokens_in(url, Need.LINKED | Need.PAGE)
        if is_harmless and "#" not in url and hops < MOST_REFRESHES:
            asked.add((url, Need.ANCHORS))
            scan.frontier.want(url, Need.ANCHORS | Need.UNLINKED, depth, hops + 1)
    for address in scan.store.addresses.asked_anonymously():
        # The site may since have declared it, or URLs of its shape, as a page.
        is_trusted = not scan.scope.withholds_credentials(address.url, address.needs)
        if is_trusted and (address.url, 0) not in asked:
            asked.add((address.url, 0))
            scan.frontier.ask_anew(address)
    for page in list(islice(unread_referrers(scan.store, Skip.SAMPLED), _MOST_FORMER_REFERRERS)):
        asked.add((page, Need.PAGE))
        scan.frontier.want(page, Need.PAGE, SITEMAP_DEPTH)  # which takes it out of its pattern
    if 0 < scan.frontier.pages_left < math.inf:  # error pages may have given their places back late
        unread = sorted(scan.store.addresses.over_max_pages(), key=lambda each: each.depth)
        for address in unread[: int(scan.frontier.pages_left)]:
            asked.add((address.url, Need.PAGE))
            scan.frontier.queue_again(address)
    return len(asked) > before


def queue_former_referrers(scan: Scan) -> None:
    """Queues the pages that must be read again before a link that is gone from the site counts as fixed."""
    frontier = scan.frontier
    frontier.is_final = True
    pages = filter(scan.scope.is_own, unread_referrers(scan.store, None))
    for page in list(islice(pages, int(min(frontier.pages_left, _MOST_FORMER_REFERRERS)))):
        frontier.want(page, Need.PAGE | Need.STYLESHEET | Need.UNLINKED | Need.FORMER_REFERRER, SITEMAP_DEPTH)
