"""What a robots.txt allows, by RFC 9309."""

import re
from dataclasses import dataclass
from functools import cached_property

from protego import Protego

from linkcheck.core.facts import Fault, Result
from linkcheck.verdicts import table as verdicts

TOKEN = "linkcheck"
MAX_BYTES = 500 * 1024
MAX_CRAWL_DELAY = 60.0
_AGENT = re.compile(
    r"(?:^|(?<=\r))[ \t]*user[- ]?agent[ \t]*:[ \t]*([\w*-]*)[^\r\n]*", re.IGNORECASE | re.MULTILINE
)
_AS_GOOD_AS_NONE = (Fault.LOOP, Fault.TOO_MANY_HOPS, Fault.NO_LOCATION, Fault.OTHER_SCHEME, Fault.BOT_WALL)


@dataclass(frozen=True)
class Robots:
    rules: Protego | None = None
    error: str = ""  # why it could not be read, which disallows everything
    exists: bool = False  # and is not a catch-all HTML page

    def allows(self, url: str) -> bool:
        return not self.error and (self.rules is None or self.rules.can_fetch(url, TOKEN))

    @property
    def sitemaps(self) -> list[str]:
        return list(self.rules.sitemaps) if self.rules else []

    @cached_property
    def crawl_delay(self) -> float:
        delay = self.rules.crawl_delay(TOKEN) if self.rules else None
        return min(delay, MAX_CRAWL_DELAY) if delay and delay > 0 else 0.0


def read_robots(result: Result, body: bytes) -> Robots:
    verdict = verdicts.of_result(result)
    if verdict is None:
        if len(body) > MAX_BYTES:
            body = body[:MAX_BYTES].rpartition(b"\n")[0]  # half a rule is another rule
        text = body.decode("utf-8-sig", errors="replace")
        return Robots(Protego.parse(_AGENT.sub(_exact_agent, text)), exists=not text.lstrip().startswith("<"))
    if result.fault in _AS_GOOD_AS_NONE or not (result.fault or 500 <= (result.status or 0) < 600):
        return Robots()
    return Robots(error=verdict.message)


def _exact_agent(line: re.Match[str]) -> str:
    """Normalises a User-agent line: Protego would match "link" to us, and not "linkcheck/1.0"."""
    name = line[1].lower()
    return f"User-agent: {name if name in (TOKEN, '*') else 'another'}"


def why_kept_out(origin: str, error: str) -> str:
    if error:
        return f"{origin}/robots.txt cannot be read, which disallows everything ({error})"
    return f"{origin}/robots.txt disallows it"
