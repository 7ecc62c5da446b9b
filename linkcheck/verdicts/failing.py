"""Which rows fail a run, and the command's exit status."""

from linkcheck.verdicts.table import BROKEN_LISTS, Listing

FAIL_ON = ("broken", "own", "new", "any", "never")
FINE, FAILED, CUT_SHORT = 0, 1, 3


def fails(fail_on: str, listing: Listing, certainty: str, internal: bool, is_new: bool) -> bool:
    if fail_on == "any":
        return listing is not Listing.EXTERNAL_REDIRECTS
    # Another site's bad day is not something that a commit can fix.
    is_broken = listing in BROKEN_LISTS and (internal or certainty != "temporary")
    return is_broken and {"broken": True, "own": internal, "new": is_new, "never": False}[fail_on]


def exit_status(fail_on: str, failing: int, complete: bool) -> int:
    if failing:
        return FAILED
    return FINE if complete or fail_on == "never" else CUT_SHORT
