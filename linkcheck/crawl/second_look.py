"""Once the frontier is empty: what must still be asked before a verdict can stand."""

from linkcheck.core.facts import Need
from linkcheck.report.judge import Judge
from linkcheck.scan import Scan


def queue_doubts(scan: Scan) -> None:
    judge = Judge(scan.store, scan.scope)
    for address in scan.store.addresses.open_to_doubt():
        for url, needs in judge.decide(address).doubts:
            scan.frontier.want(url, needs | Need.UNLINKED, address.depth)
