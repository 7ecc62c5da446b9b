"""How long to leave a host alone once it has refused a request, and how fast to go afterwards."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

MAX_WAIT = 60.0
RUN = 3  # refused addresses that make a pattern
CAUTIOUS_INTERVAL = 0.5
_A_YEAR = 365 * 24 * 3600.0
_FIRST_INTERVAL = 0.25
_MAX_INTERVAL = 5.0
_CALM_AFTER = 20  # answers in a row


def retry_after(header: str, servers_date: str, now: datetime) -> float | None:
    """Retry-After in seconds. A date is compared with the server's clock, if it sent one."""
    with suppress(ValueError):
        return min(max(0.0, float(header)), _A_YEAR)
    until = http_date(header)
    return max(0.0, (until - (http_date(servers_date) or now)).total_seconds()) if until else None


def http_date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


@dataclass
class Pace:
    """One host's interval between requests, as its rate limit demands. Times are monotonic seconds."""

    since: float  # when the first request was sent, or the last pause ended
    interval: float = 0.0
    paused_at: float = -1.0
    accepted: int = 0  # answers in that time
    pauses: int = 0  # in a row, with no answer in between
    waited: float = 0.0  # in those pauses

    def accept(self, sent_at: float) -> None:
        self.accepted += 1
        if sent_at > self.paused_at:
            self.pauses, self.waited = 0, 0.0
        if self.accepted > _CALM_AFTER:
            self.interval = self.interval * 0.99 if self.interval > 0.002 else 0.0

    def back_off(self, sent_at: float, now: float, asked: float | None, most_pauses: int, news: bool) -> bool:
        """Begin a pause, which lasts until `since`. False if waiting has not helped, and should end.

        A refusal is no `news` if that address was refused before, as some always are.
        """
        if sent_at <= self.paused_at:  # it was under way when this pause began
            self.since = max(self.since, now + (asked or 0))
            return True
        pause = max(asked or 0, 2.0**self.pauses)
        if self.pauses >= most_pauses or self.waited + pause > MAX_WAIT:
            return False
        if news:
            # The rate that it did accept, counting the pause, is one that it can keep up.
            accepted_interval = (
                (now + pause - self.since) / self.accepted if self.accepted else _FIRST_INTERVAL
            )
            cautious = min(accepted_interval, max(pause, _FIRST_INTERVAL) / min(self.accepted or 1, 4))
            self.interval = min(max(self.interval * 1.5, cautious), _MAX_INTERVAL)
        self.paused_at, self.since, self.accepted = now, now + pause, 0
        self.pauses, self.waited = self.pauses + 1, self.waited + pause
        return True
