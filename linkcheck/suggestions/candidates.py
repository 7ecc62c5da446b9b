"""Once all links are checked: tests the addresses that dead ones may have moved to."""

from collections.abc import Iterator
from itertools import chain

from linkcheck.core import mail
from linkcheck.core.facts import Address, Need, Result
from linkcheck.extract.document import Mail
from linkcheck.scan import Scan
from linkcheck.suggestions.search import MoveSearch
from linkcheck.verdicts.judge import Judge


def queue_candidates(scan: Scan, judge: Judge, moves: MoveSearch) -> Iterator[None]:
    """Queues requests in rounds, and yields after each. A link gets one a round: a candidate or a probe."""
    scan.frontier.is_final = True
    searching = [
        each
        for each in chain(scan.store.addresses.failing(), scan.store.addresses.invalid_links())
        if not _is_a_tool_link(each) and moves.has_candidates(each.url)
    ]
    asked: set[tuple[str, int]] = set()
    while searching and not scan.frontier.is_halted:
        judge.detector.forget_error_pages()
        questions = {}
        for address in searching:
            missing = moves.search(address, judge.decide(address)).missing
            if new := [each for each in missing if each not in asked]:
                questions[address.id] = new[0]
        searching = [address for address in searching if address.id in questions]
        for address in searching:
            url, needs = questions[address.id]
            asked.add((url, needs))
            if mail.is_mail(url):
                scan.frontier.want(Mail(url), 0, address.depth)  # a later phase looks it up
            else:
                scan.frontier.want(url, needs | Need.UNLINKED, address.depth)
        yield


def _is_a_tool_link(address: Address) -> bool:
    return bool(
        address.pattern and (address.needs & (Need.NOFOLLOW | Need.NAMES_A_PAGE) or address.is_behind_tools)
    )


def would_undo_a_verdict(scan: Scan, address: Address, result: Result) -> bool:
    """Whether a link that passed its test failed when read as a candidate, which must not count."""
    earlier = scan.store.addresses.result_of(address.url)
    return bool(earlier and earlier.works and not result.works)
