"""What a robots.txt allows, by RFC 9309."""

from dataclasses import dataclass

from protego import Protego

from linkcheck.core import verdicts
from linkcheck.core.facts import Answer, Fault

# Protego looks for a group's name anywhere in the agent, so it gets the token and not the whole header.
TOKEN = "linkcheck"
MAX_BYTES = 500 * 1024
MAX_CRAWL_DELAY = 60.0
_AS_GOOD_AS_NONE = (Fault.LOOP, Fault.TOO_MANY_HOPS, Fault.NO_LOCATION, Fault.OTHER_SCHEME)


@dataclass(frozen=True)
class Robots:
    rules: Protego | None = None
    trouble: str = ""  # why it could not be read, which means: keep out

    def allows(self, url: str) -> bool:
        return not self.trouble and (self.rules is None or self.rules.can_fetch(url, TOKEN))

    @property
    def crawl_delay(self) -> float:
        delay = self.rules.crawl_delay(TOKEN) if self.rules else None
        return min(delay, MAX_CRAWL_DELAY) if delay and delay > 0 else 0.0


def read_robots(answer: Answer, body: bytes) -> Robots:
    verdict = verdicts.of_answer(answer)
    if verdict is None:
        if len(body) > MAX_BYTES:
            body = body[:MAX_BYTES].rpartition(b"\n")[0]  # half a rule is another rule
        return Robots(Protego.parse(body.decode("utf-8-sig", errors="replace")))
    if answer.fault in _AS_GOOD_AS_NONE or not (answer.fault or 500 <= (answer.status or 0) < 600):
        return Robots()
    return Robots(trouble=verdict.message)
