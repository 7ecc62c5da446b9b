"""The report's rows, which the spider yields as items, and its summary."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Occurrence(NamedTuple):
    page: str
    raw: str
    element: str
    attribute: str
    kind: str
    text: str
    title: str = ""  # of the page
    file: str | None = None  # in a build folder
    line: int | None = None
    pdf_page: int | None = None  # counted from 1


@dataclass(kw_only=True)
class Row:
    """A row of the report. docs/report.md describes the fields."""

    url: str
    status: int | None = None
    reason: str | None = None
    certainty: str | None = None
    message: str = ""
    advice: str = ""
    kind: str | None = None
    internal: bool = True
    generated: bool = False
    final_url: str | None = None
    redirects: list[dict[str, Any]] = field(default_factory=list)
    content_type: str | None = None
    duration_ms: int | None = None
    page_count: int = 0
    occurrence_count: int = 0
    pages: list[dict[str, Any]] = field(default_factory=list)
    change: str | None = None
    first_seen: str | None = None
    fails: bool = False
    baseline: str | None = None
    suggestion: dict[str, Any] | None = None


@dataclass(kw_only=True)
class Summary:
    """The report's summary fields."""

    start: str
    folder: str | None
    scan: int
    date: str
    previous_date: str | None
    complete: bool
    stopped_by: str | None
    notes: list[str]  # what the reader must know about coverage; the first says why a scan was cut short
    stats: dict[str, Any]
    trend: list[dict[str, Any]]  # for each stored scan up to this one: date, broken, checked, complete
    site_url: str | None = None
    learned_rules: list[dict[str, Any]] = field(default_factory=list)
    landings: list[dict[str, Any]] = field(default_factory=list)
    withheld: list[dict[str, Any]] = field(default_factory=list)
    sampled: list[dict[str, Any]] = field(default_factory=list)
    traps: list[dict[str, str]] = field(default_factory=list)
