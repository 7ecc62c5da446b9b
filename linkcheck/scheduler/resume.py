"""Takes up an unfinished scan from its facts."""

from datetime import UTC, datetime
from time import time

from linkcheck.core import urls
from linkcheck.core.advice import (
    Message,
    Use,
)
from linkcheck.core.errors import StartError
from linkcheck.core.facts import NO_CONNECTION, Fault, Skip
from linkcheck.report import coverage
from linkcheck.scan import Scan
from linkcheck.throttle.pace import MAX_WAIT

_COUNTED = (Skip.MAX_PAGES, Skip.MAX_REQUESTS)


def restore_limits(scan: Scan) -> None:
    """Sets what is left of the limits. One that ended the last run starts afresh, unless it is raised."""
    record, options = scan.store.scan, scan.options
    progress, pages = record.progress, scan.store.documents.page_count()
    ended_by_limit = progress.reported and record.summary and record.summary.stopped_by in _COUNTED
    pages_spent = options.max_pages and pages - progress.pages_before >= options.max_pages
    requests_spent = (
        options.max_requests and progress.requests - progress.requests_before >= options.max_requests
    )
    if ended_by_limit and (pages_spent or requests_spent):
        progress.pages_before, progress.requests_before = pages, progress.requests
    progress.reported = False

    scan.network.requests_sent = progress.requests
    scan.network.hosts.restore(progress.back_off)
    # Opening the start page again is no new work, so it is not charged.
    left = scan.frontier.pages_left - (pages - progress.pages_before)
    if options.total_pages:
        left = min(left, options.total_pages - pages)
    scan.frontier.pages_left = max(left, 0) + 1


def require_rest_to_be_over(scan: Scan) -> None:
    """Raises ScanError if the site has asked for a longer rest than this run can wait."""
    progress = scan.store.scan.progress
    until, _ = progress.back_off.get(urls.parts_of(progress.root).host, (0, 0))
    if until - time() > min(MAX_WAIT, scan.options.deadline or MAX_WAIT):
        cause = f"the site asked for a rest until {datetime.fromtimestamp(until, UTC):%Y-%m-%d %H:%M:%S} UTC"
        raise StartError(scan.options.start.url, cause, "go on after that")


def restore_frontier(scan: Scan) -> None:
    """Queues what was left open, and the addresses that an outage or a block has failed."""
    store, scope = scan.store, scan.scope
    if urls.site_of(scope.root or "") != urls.site_of(store.scan.progress.root):
        cause = f"it now leads to {scope.root}, and the unfinished scan is of {store.scan.progress.root}"
        raise StartError(
            scan.options.start.url, cause, Message("leave ", Use("resume"), " out to start afresh")
        )
    offline, blocked = coverage.is_offline(store, scope), coverage.is_blocked(store, scope)
    refused = [
        address.url for address, result in coverage.refused(store, scope) if blocked or result.is_blocked
    ]
    for url in [*refused, *coverage.signed_out_of(store, scope), *coverage.unread(store, scope)]:
        store.addresses.forget_result(url)
    store.addresses.forget_results({Fault.HOST_CLOSED, *(NO_CONNECTION if offline else ())})
    for address in store.addresses.named_with_a_query():
        scope.trust.learn(address.url)
    scan.frontier.restore()
