"""Once the frontier is empty: what must still be asked before a verdict can stand."""

from linkcheck.core.facts import Need
from linkcheck.report.judge import Judge
from linkcheck.scan import Scan


def queue_doubts(scan: Scan, raised: set[tuple[str, int]]) -> bool:
    """Whether there were doubts besides those `raised` before, to which they are added."""
    judge, before = Judge(scan.store, scan.scope), len(raised)
    for address in scan.store.addresses.open_to_doubt():
        for url, needs in judge.decide(address).doubts:
            raised.add((url, needs))
            scan.frontier.want(url, needs | Need.UNLINKED, address.depth)
    return len(raised) > before
