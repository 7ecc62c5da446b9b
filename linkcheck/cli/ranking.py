"""`linkcheck rank`"""

import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from linkcheck.cli import display
from linkcheck.core import urls
from linkcheck.core.errors import ScanError
from linkcheck.formats.files import require_writable
from linkcheck.formats.out_folder import OutFolder
from linkcheck.formats.terminal import Line, write_plain
from linkcheck.options import Given, Options, parse_one
from linkcheck.ranking import folder, method, outputs
from linkcheck.ranking.records import Attempt, RankingJob, SiteRecord
from linkcheck.ranking.site_list import read_site_list
from linkcheck.runner import new_process, run_ranking_jobs
from linkcheck.verdicts.failing import CUT_SHORT, FINE


def rank(site_list: Path, out: Path, cache_days: str, flags: Given, debug: bool) -> int:
    """Measures the sites, writes the ranking and returns the exit status. Raises ScanError."""
    days = parse_one("cache_days", cache_days)
    sites, remarks = read_site_list(site_list)
    remarks = [f"{site_list}: {remark}" for remark in remarks]
    require_writable(out / "ranking.json", "the ranking")
    records = {site.site: folder.load(out, site, remarks) for site in sites}
    write_plain(remarks, sys.stderr)
    # One name per site: aliases would multiply its request rate and its rows.
    names = {urls.site_of(each.result.home): name for name, each in records.items() if each.result}
    names |= {name: name for name in records}
    due = [record for record in records.values() if method.needs_measuring(record, _now(), days)]
    left = len(due)

    def why_not_measured(record: SiteRecord, home: str) -> str:
        name = names.setdefault(urls.site_of(home), record.site)
        return "" if name == record.site else f"which is in the list as {name}"

    def keep(record: SiteRecord, attempt: Attempt) -> None:
        nonlocal left
        records[record.site] = method.apply(record, attempt, _now())
        folder.save(out, records[record.site])
        left -= 1
        if sys.stderr.isatty():
            print(
                f"\r{len(due) - left:,} of {len(due):,} sites measured",
                end="" if left else "\n",
                file=sys.stderr,
            )

    work = [
        (
            Options.parse({**flags, "start": record.start, "profile": method.PROFILE}),
            RankingJob(
                Attempt(method.reusable_sample(record, _now())),
                partial(why_not_measured, record),
                partial(keep, record),
            ),
        )
        for record in due
    ]
    try:
        if work:
            run_ranking_jobs(new_process(debug), work)
        entries = outputs.ranked(_each_site_once(records))
        files = OutFolder(out)
        files.write({f"ranking.{form}": partial(write, entries) for form, write in outputs.WRITERS.items()})
        write_plain(files.remarks, sys.stderr)
    except OSError as error:
        raise ScanError(f"Cannot write to {out} ({error.strerror}): choose another --out.") from None
    display.show([*_table(entries), *_closing(out, len(due) - left, len(records) - len(due), left)])
    return CUT_SHORT if left else FINE


def _now() -> datetime:
    return datetime.now(UTC)


def _each_site_once(records: dict[str, SiteRecord]) -> Iterator[SiteRecord]:
    for name, record in records.items():
        site = urls.site_of(record.result.home) if record.result else name
        is_doubled = site != name and site in records and records[site].result
        yield method.as_alias_of(record, site) if is_doubled else record


def _table(entries: list[outputs.Entry]) -> Iterator[Line]:
    for entry in entries:
        if entry["score"] is None:
            yield Line("dim", f"{'':4} {'-':>5}  {entry['site']}  {entry['reason'] or 'Not measured.'}")
            continue
        evidence = "{broken} broken, {healthy} healthy, {unknown} unknown, on {measured_at:.10}".format(
            **entry
        )
        if (measured := urls.site_of(entry["home"])) != entry["site"]:
            evidence += f", at {measured}"
        since = f". The last attempt was inconclusive: {entry['reason']}" if entry["reason"] else ""
        yield Line("", f"{entry['rank']:4} {entry['score']:5.1f}  {entry['site']}  {evidence}{since}")


def _closing(out: Path, measured: int, reused: int, left: int) -> Iterator[Line]:
    yield Line("", "")
    yield Line("", f"Measured now: {measured:,} · Reused: {reused:,}")
    if left:
        yield Line("yellow", f"Stopped with {left:,} left: run it again to measure those.")
    yield Line("bold", f"Ranking: {out / 'ranking.html'}")
