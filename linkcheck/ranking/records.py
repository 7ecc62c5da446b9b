"""What the ranking measures and keeps.

`asdict` makes JSON of each, and `of` reads that. Times are ISO texts.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

Outcome = Literal["works", "gone", "other"]


@dataclass(frozen=True)
class Sample:
    method: int
    home: str
    addresses: dict[str, str]  # each with a page that links to it
    is_whole: bool = True  # none of its source pages had a transient fault
    drawn_at: str = ""  # empty until it is stored


@dataclass(frozen=True)
class Seen:
    """An address's outcome in one pass."""

    outcome: Outcome
    answer: str  # in words


@dataclass
class Attempt:
    """One measurement of a site. The spider gets it with any sample to reuse, and fills it in."""

    sample: Sample | None = None
    first: dict[str, Seen] = field(default_factory=dict)
    second: dict[str, Seen] = field(default_factory=dict)
    found: dict[str, bool] = field(default_factory=dict)  # robots_txt, sitemap and icon
    error: str = ""  # why it could not be made

    @classmethod
    def of(cls, stored: dict[str, Any]) -> Self:
        first, second = (
            {url: Seen(**seen) for url, seen in stored[name].items()} for name in ("first", "second")
        )
        return cls(
            stored["sample"] and Sample(**stored["sample"]), first, second, stored["found"], stored["error"]
        )


@dataclass(frozen=True)
class RankingJob:
    """One site for the spider to measure. Unlike the rest, it is not stored."""

    attempt: Attempt
    # Called with the home page if that is on another site. Returns why it must not be measured, or "".
    why_not_measured: Callable[[str], str]
    on_end: Callable[[Attempt], None]


def without_private_ips(message: str) -> str:
    """Removes private IP addresses from a message, since the scanner's network must not be published."""
    return re.sub(r"(?<=private network address) \([^)]*\)", "", message)


@dataclass(frozen=True)
class Reading:
    """An address's state, on which two passes agreed."""

    state: str  # healthy or broken
    at: str
    answer: str


@dataclass(frozen=True)
class Result:
    """A site's score and its evidence. docs/ranking.md describes the fields."""

    score: float
    measured_at: str
    method: int
    home: str
    sampled_at: str
    sample_size: int
    healthy: int
    broken: int
    unknown: int
    carried_over: int
    robots_txt: bool
    sitemap: bool
    icon: bool
    broken_links: list[dict[str, Any]]
    unknown_links: list[dict[str, Any]]


@dataclass(frozen=True)
class SiteRecord:
    site: str
    start: str
    result: Result | None = None
    sample: Sample | None = None
    readings: dict[str, Reading] = field(default_factory=dict)
    last_attempt: str | None = None  # verified or inconclusive
    attempted_at: str | None = None
    reason: str | None = None  # why it was inconclusive

    @classmethod
    def of(cls, stored: dict[str, Any]) -> Self:
        parts: dict[str, Any] = {
            "result": stored["result"] and Result(**stored["result"]),
            "sample": stored["sample"] and Sample(**stored["sample"]),
            "readings": {url: Reading(**reading) for url, reading in stored["readings"].items()},
        }
        return cls(**stored | parts)
