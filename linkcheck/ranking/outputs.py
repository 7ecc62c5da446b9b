"""The ranking as JSON, CSV and HTML, for the command and for the service."""

import csv
import json
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any, TextIO

from linkcheck.formats import as_csv, as_html
from linkcheck.options import OPTIONS
from linkcheck.ranking import method
from linkcheck.ranking.records import Result, SiteRecord
from linkcheck.throttle.pace import CAUTIOUS_INTERVAL

FORMAT = 1
Entry = dict[str, Any]
_OF_RESULT = [each.name for each in fields(Result)]
_OF_ATTEMPT = ["last_attempt", "attempted_at", "reason"]
_COLUMNS = ["rank", "site", *(name for name in _OF_RESULT if not name.endswith("_links")), *_OF_ATTEMPT]
PACE = {name: OPTIONS[name].default_in(method.PROFILE) for name in ("rate", "per_host", "deadline")}
PACE["cautious_rate"] = f"{1 / CAUTIOUS_INTERVAL:g}"


def entry_of(record: SiteRecord, rank: int | None = None) -> Entry:
    result = vars(record.result) if record.result else dict.fromkeys(_OF_RESULT)
    return {
        "rank": rank,
        "site": record.site,
        **result,
        **{name: getattr(record, name) for name in _OF_ATTEMPT},
    }


def ranked(records: Iterable[SiteRecord]) -> list[Entry]:
    """The entries, best first. Equal scores share a rank, and the one with more evidence comes first."""
    entries: list[Entry] = []
    for place, record in enumerate(sorted(records, key=_order), 1):
        is_tied = record.result and entries and entries[-1]["score"] == record.result.score
        entries.append(entry_of(record, entries[-1]["rank"] if is_tied else place if record.result else None))
    return entries


def _order(record: SiteRecord) -> tuple[float, int, str]:
    result = record.result
    return (-result.score, -result.healthy - result.broken, record.site) if result else (1, 0, record.site)


def write_json(entries: list[Entry], file: TextIO) -> None:
    json.dump({"format": FORMAT, "method": method.VERSION, "sites": entries}, file, indent=1)
    file.write("\n")


def write_csv(entries: list[Entry], file: TextIO) -> None:
    file.write(as_csv.UTF8_MARK)
    writer = csv.writer(file)
    writer.writerow(_COLUMNS)
    writer.writerows([as_csv.as_text(entry[name]) for name in _COLUMNS] for entry in entries)


def write_html(entries: list[Entry], file: TextIO) -> None:
    file.write(render("page.html", entries=entries, pages=None, style=as_html.inline(as_html.RANKING_STYLES)))


def render(template: str, **context: object) -> str:
    return as_html.render(f"ranking/{template}", method=method, pace=PACE, **context)


WRITERS: dict[str, Callable[[list[Entry], TextIO], None]] = {
    "json": write_json,
    "csv": write_csv,
    "html": write_html,
}
