"""The Wayback Machine: what may be sent to it, and what its CDX API answers."""

import json
import re
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import urlencode

from linkcheck.core import urls
from linkcheck.core.chains import Chain
from linkcheck.core.facts import Fault
from linkcheck.signin.credentials import holds_a_secret

CDX_API = "https://web.archive.org/cdx/search/cdx"
ERROR_HEADER = "X-Archive-Wayback-Runtime-Error"
_COPIES = "https://web.archive.org/web/"
_PRIVATE_NAME = re.compile(
    r"^[^.]+$|\.(localhost|local|localdomain|internal|intranet|private|corp|home|lan|arpa|onion)$"
)
_EXCLUSION = re.compile(r"AccessControlException|Blocked Site Error|Blocked By Robots|has been excluded")
_ERROR_PATH = re.compile(r"/(404|410|errors?|(page[-_]?)?not[-_]?found)(\.\w+|/)?$", re.IGNORECASE)


class Capture(NamedTuple):
    timestamp: str  # as in 20200102030405
    original: str

    @property
    def day(self) -> str:
        return f"{self.timestamp[:4]}-{self.timestamp[4:6]}-{self.timestamp[6:8]}"


def is_confidential(url: str) -> bool:
    """Whether the address itself shows that it is private, or holds a secret."""
    host = urls.parts_of(url).host.rstrip(".")
    ip = urls.as_ip(host)
    return holds_a_secret(url) or (not ip.is_global if ip else bool(_PRIVATE_NAME.search(host)))


def is_a_copy(url: str) -> bool:
    return urls.parts_of(url).host == "web.archive.org"


def dead_end_of(chain: Chain) -> str | None:
    """Where a link redirects to, if that is a dead page whose copy could stand for the link.

    An error page cannot, nor can the home page of the link's own site.
    """
    result, end = chain.result, chain.final_url
    if not (chain.moved and result) or result.works or result.fault in (Fault.LOOP, Fault.TOO_MANY_HOPS):
        return None
    path = urls.path_of(end)
    is_sent_home = path == "/" != urls.path_of(chain.url) and urls.site_of(end) == urls.site_of(chain.url)
    return None if is_sent_home or _ERROR_PATH.search(path) else end


def is_exclusion(status: int, error: str) -> bool:
    """Whether the archive says that it shows no copies of this site. Another 403 may be meant for us."""
    return status == 403 and bool(_EXCLUSION.search(error))


def cdx_query_url(url: str) -> str:
    """The CDX query for one working capture from each of the last 200 months that have one."""
    query = {
        "url": url,
        "matchType": "exact",  # or a * in the address would be a wildcard
        "output": "json",
        "fl": "timestamp,original",
        "filter": "statuscode:200",
        "collapse": "timestamp:6",
        "limit": "-200",
    }
    return f"{CDX_API}?{urlencode(query)}"


def captures_in(result: bytes) -> list[Capture] | None:
    """Parses a CDX response into captures, oldest first. None if it is malformed."""
    try:
        table = json.loads(result)
        if not isinstance(table, list) or table[:1] not in ([], [list(Capture._fields)]):
            return None
        captures = sorted(Capture(*row) for row in table[1:])
        are_sound = all(re.fullmatch(r"\d{14}", each.timestamp) and copy_at(*each) for each in captures)
    except (ValueError, TypeError, RecursionError):
        return None
    return captures if are_sound else None


def choose(captures: list[Capture], worked_at: float | None, dead_since: float, pretends: bool) -> Capture:
    """The latest capture from before the link died. `pretends` means that it still answers 200."""
    if pretends and worked_at is None:
        return captures[0]  # any later one may be of the parking or error page
    limit = timestamp_of(worked_at or dead_since)
    return max((each for each in captures if each.timestamp <= limit), default=captures[0])


def timestamp_of(unix_time: float) -> str:
    return f"{datetime.fromtimestamp(unix_time, UTC):%Y%m%d%H%M%S}"


def copy_at(timestamp: str, original: str, is_page: bool = True) -> str | None:
    """The URL of the capture nearest in time. For a file, `id_` leaves out the archive's frame."""
    return urls.resolve(f"{_COPIES}{timestamp}{'' if is_page else 'id_'}/{original}", _COPIES)
