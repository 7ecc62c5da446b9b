"""The session ids that servers write into addresses."""

import re
from collections.abc import Iterable

from linkcheck.signin.tokens import HIDDEN

WELL_KNOWN = ("jsessionid", "phpsessid", "zenid", "oscsid")
ASP_NET = "/(s("  # how its session's folder begins


def pattern_for(parameters: Iterable[str]) -> re.Pattern[str]:
    names = "|".join(map(re.escape, parameters))
    return re.compile(rf"[;?&](?:{names})=[^;?&/#]{{8,}}|/\(S\(\w+\)\)(?=/)", re.IGNORECASE)


_WELL_KNOWN_ID = pattern_for(WELL_KNOWN)


def without_session_id(url: str, pattern: re.Pattern[str] = _WELL_KNOWN_ID) -> str:
    if not (found := pattern.search(url)) or HIDDEN in found[0]:  # the user's own, given in the start
        return url
    before, after = url[: found.start()], url[found.end() :]
    return before + ("?" + after[1:] if found[0][0] == "?" and after.startswith("&") else after)


def differ_in_a_session_id(url: str, other: str) -> bool:
    return url != other and url == without_session_id(other)
