"""Once the frontier is empty: what must still be asked before a verdict can stand."""

from linkcheck.core.facts import Need
from linkcheck.scan import Scan
from linkcheck.verdicts.judge import Judge


def queue_doubts(scan: Scan, raised: set[tuple[str, int]]) -> bool:
    """Whether there were doubts besides those `raised` before, to which they are added."""
    judge, before = Judge(scan.store, scan.scope), len(raised)
    for address in scan.store.addresses.open_to_doubt():
        for url, needs in judge.decide(address).doubts:
            raised.add((url, needs))
            scan.frontier.want(url, needs | Need.UNLINKED, address.depth)
    for address in scan.store.addresses.asked_anonymously():
        # The site may have named it, or its kind, as a page since.
        if (address.url, 0) not in raised and not scan.scope.withholds_credentials(
            address.url, address.needs
        ):
            raised.add((address.url, 0))
            scan.frontier.ask_anew(address)
    return len(raised) > before
