"""Once all links are checked: tests the addresses that dead ones may have moved to."""

from linkcheck.core.facts import Address, Need, Result
from linkcheck.scan import Scan
from linkcheck.scheduler.scheduler import Dispatcher
from linkcheck.suggestions.search import MoveSearch
from linkcheck.verdicts.judge import Judge


async def try_candidates(scan: Scan, dispatcher: Dispatcher, judge: Judge, moves: MoveSearch) -> None:
    """Each round asks one more thing for each link: a candidate, its host's probe, or the next candidate."""
    scan.frontier.is_final = True
    searching = [each for each in scan.store.addresses.failing() if moves.has_candidates(each.url)]
    asked: set[tuple[str, int]] = set()
    while searching and not dispatcher.halted:
        judge.detector.error_page.cache_clear()
        questions = {}
        for address in searching:
            unasked = moves.search(address, judge.decide(address)).unasked
            if new := [each for each in unasked if each not in asked]:
                questions[address.id] = new[0]
        searching = [address for address in searching if address.id in questions]
        for address in searching:
            url, needs = questions[address.id]
            asked.add((url, needs))
            scan.frontier.want(url, needs | Need.UNLINKED, address.depth)
        await dispatcher.run()


def would_undo_a_verdict(scan: Scan, address: Address, result: Result) -> bool:
    """A link that has passed its test is not blamed for what it does when it is read as a candidate."""
    earlier = scan.store.addresses.result_of(address.url)
    return bool(earlier and earlier.works and not result.works)
