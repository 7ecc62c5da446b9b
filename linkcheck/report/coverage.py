"""Whether a scan is complete and, if not, why and how to go on."""

from collections import Counter

from linkcheck.core.facts import Skip
from linkcheck.options import Options

_LIMITS = (Skip.MAX_PAGES, Skip.MAX_REQUESTS, Skip.MAX_LINKS, Skip.MAX_DEPTH, Skip.MAX_VARIANTS)
_NOT_LIMITS = {
    "interrupted": "it was interrupted. Run it again",
    "offline": "this machine's network or the site went down. Run it again once they are up",
    "blocked": "the site blocked or throttled it. Have it let linkcheck in, or lower rate, and run it again",
}


def causes(stopped_by: str | None, skips: Counter[Skip]) -> list[str]:
    """All that cut the scan short, the weightiest first."""
    found = [stopped_by] if stopped_by else []
    return found + [skip.value for skip in (Skip.OFFLINE, *_LIMITS) if skips[skip]]


def explain(cut_short_by: list[str], options: Options) -> str:
    if cut_short_by[0] in _NOT_LIMITS:
        return f"The scan is incomplete: {_NOT_LIMITS[cut_short_by[0]]}."
    limits = " and ".join(
        f"{name}={getattr(options, name):g}" for name in cut_short_by if hasattr(options, name)
    )
    way_on = "a higher limit" if options.profile == "full" else "profile=full, or a higher limit"
    return f"The scan is incomplete: it was cut short by {limits}. To go on, run it again with {way_on}."
