"""Takes up an unfinished scan from its facts."""

from linkcheck.core.facts import NO_CONNECTION, Fault, Skip
from linkcheck.report import coverage
from linkcheck.scan import Scan

_COUNTED = (Skip.MAX_PAGES, Skip.MAX_REQUESTS)


def restore_limits(scan: Scan) -> None:
    """Limits count from the scan's beginning. One that ended the last run is granted anew, unless raised."""
    record, options = scan.store.scan, scan.options
    progress, pages = record.progress, scan.store.documents.page_count()
    ended_by_limit = record.summary is not None and record.summary.stopped_by in _COUNTED
    used = (pages - progress.pages_before, progress.requests - progress.requests_before)
    limits = (options.max_pages, options.max_requests)
    if (
        ended_by_limit
        and progress.reported
        and any(most and count >= most for count, most in zip(used, limits, strict=True))
    ):
        progress.pages_before, progress.requests_before = pages, progress.requests
    progress.reported = False

    scan.network.requests_sent = progress.requests
    scan.network.hosts.restore(progress.back_off)
    # Opening the start page again is no new work, so it is not charged.
    scan.frontier.pages_left = max(scan.frontier.pages_left - (pages - progress.pages_before), 0) + 1


def restore_frontier(scan: Scan) -> None:
    """Answers that tell of the scan's trouble, and not of the address, are asked for again."""
    store = scan.store
    offline = coverage.is_offline(store, scan.scope)
    if coverage.is_blocked(store, scan.scope):
        store.addresses.forget_refused_pages()
    for url in coverage.signed_out_of(store, scan.scope):
        store.addresses.forget_answer(url)
    store.addresses.forget_answers({Fault.HOST_CLOSED, *(NO_CONNECTION if offline else ())})
    scan.frontier.restore()
