"""What the ranking measures and keeps.

`asdict` makes JSON of each, and `of` reads that. Times are ISO texts.
"""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

Outcome = Literal["works", "gone", "other"]


@dataclass(frozen=True)
class Sample:
    method: int
    home: str
    addresses: dict[str, str]  # each with a page that links to it
    drawn_at: str = ""  # empty until it is stored


@dataclass(frozen=True)
class Seen:
    """An address in one pass."""

    outcome: Outcome
    answer: str  # in words


@dataclass
class Attempt:
    """The spider gets it with any sample to reuse, and fills it in."""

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
class Reading:
    """Two passes have agreed."""

    state: str  # healthy or broken
    at: str
    answer: str


@dataclass(frozen=True)
class Result:
    """docs/ranking.md describes the fields."""

    score: float
    measured_at: str
    method: int
    home: str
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
    is_too_small: bool = False  # trying again soon would not help

    @classmethod
    def of(cls, stored: dict[str, Any]) -> Self:
        parts: dict[str, Any] = {
            "result": stored["result"] and Result(**stored["result"]),
            "sample": stored["sample"] and Sample(**stored["sample"]),
            "readings": {url: Reading(**reading) for url, reading in stored["readings"].items()},
        }
        return cls(**stored | parts)
