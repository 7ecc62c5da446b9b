"""The method: what is sampled, what counts, and for how long. templates/ranking/method.html publishes it.

Any change here that can move a score needs a new VERSION.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from linkcheck.ranking.records import Attempt, Outcome, Reading, Result, Sample, Seen, SiteRecord
from linkcheck.verdicts.table import Verdict

VERSION = 1
PROFILE = "sample"
MORE_PAGES = 19  # besides the home page
ADDRESSES = 200
QUERIES_A_PATH = 5  # further ones only fill what room is left
LEAST_VERIFIED = 10
PAUSE_SECONDS = 5
SAMPLE_DAYS = 30
READING_DAYS = 8
RESULT_DAYS = 7
# The shares of the deadline after which no more pages are read, and the first pass ends.
PAGES_UNTIL, FIRST_PASS_UNTIL = 0.2, 0.5
_STATES = {("works", "works"): "healthy", ("gone", "gone"): "broken"}


def draw(urls: Iterable[str], most: int) -> list[str]:
    """Samples URLs in a fixed pseudo-random order, so that no menu or footer is favoured."""
    queries, drawn, spare = Counter[str](), list[str](), list[str]()
    for url in sorted(set(urls), key=lambda url: hashlib.sha256(url.encode()).digest()):
        path, has_query, _ = url.partition("?")
        queries[path] += bool(has_query)
        (spare if has_query and queries[path] > QUERIES_A_PATH else drawn).append(url)
    return (drawn + spare)[:most]


def home_of(url: str) -> str:
    """The home page's URL without parameters, so that a new session id does not count as a move."""
    return re.split("[?;]", url)[0]


def outcome_of(verdict: Verdict | None, was_checked: bool) -> Outcome:
    """Classifies a verdict for the ranking. A soft 404 is neither a success nor a 404."""
    if was_checked and (verdict is None or verdict.reason == "redirect"):
        return "works"
    return "gone" if verdict and verdict.reason == "not_found" else "other"


def deserves_a_second_pass(first: dict[str, Seen]) -> bool:
    return sum(seen.outcome != "other" for seen in first.values()) >= LEAST_VERIFIED


def reusable_sample(record: SiteRecord, now: datetime) -> Sample | None:
    """The stored sample, if it is current and complete. The spider also requires the same home page."""
    sample = record.sample
    is_current = sample and sample.method == VERSION and _is_within(SAMPLE_DAYS, sample.drawn_at, now)
    return sample if sample and is_current and sample.is_whole else None


def needs_measuring(record: SiteRecord, now: datetime, days: float = RESULT_DAYS) -> bool:
    result = record.result
    return not (result and result.method == VERSION and _is_within(days, result.measured_at, now))


def apply(record: SiteRecord, attempt: Attempt, now: datetime) -> SiteRecord:
    """The record after this attempt. Only a verified one changes the result, the sample or a reading."""
    today, sample = now.isoformat(timespec="seconds"), attempt.sample
    fresh = {
        url: Reading(state, today, attempt.second[url].answer)
        for url, seen in attempt.first.items()
        if url in attempt.second and (state := _STATES.get((seen.outcome, attempt.second[url].outcome)))
    }
    if sample is None or len(fresh) < LEAST_VERIFIED:
        reason = attempt.error or _why_too_few(attempt, len(fresh))
        return replace(record, last_attempt="inconclusive", attempted_at=today, reason=reason)

    sample = replace(sample, drawn_at=sample.drawn_at or today)
    readings = _carried_over(record, sample, now) | fresh
    result = _result(attempt, sample, readings, today, carried=len(readings) - len(fresh))
    return SiteRecord(record.site, record.start, result, sample, readings, "verified", today)


def as_alias_of(record: SiteRecord, site: str) -> SiteRecord:
    """The record of an alias, which loses its rank once its target is ranked under its own name."""
    reason = f"It leads to {site}, which is ranked under its own name."
    return SiteRecord(
        record.site,
        record.start,
        last_attempt="inconclusive",
        attempted_at=record.attempted_at,
        reason=reason,
    )


def _carried_over(record: SiteRecord, sample: Sample, now: datetime) -> dict[str, Reading]:
    earlier = record.sample
    if earlier is None or (earlier.method, earlier.home) != (sample.method, sample.home):  # a new baseline
        return {}
    return {
        url: reading
        for url, reading in record.readings.items()
        if url in sample.addresses and _is_within(READING_DAYS, reading.at, now)
    }


def _result(
    attempt: Attempt, sample: Sample, readings: dict[str, Reading], today: str, carried: int
) -> Result:
    broken: list[dict[str, Any]] = []
    unknown: list[dict[str, Any]] = []
    for url, page in sorted(sample.addresses.items()):
        if url not in readings:
            answers = [each[url].answer for each in (attempt.first, attempt.second) if url in each]
            unknown.append({"url": url, "page": page, "answer": ", then ".join(dict.fromkeys(answers))})
        elif readings[url].state == "broken":
            broken.append(
                {"url": url, "page": page, "answer": readings[url].answer, "read_at": readings[url].at}
            )
    healthy = len(readings) - len(broken)
    return Result(
        score=round(100 * healthy / len(readings), 1),
        measured_at=today,
        method=VERSION,
        home=sample.home,
        sampled_at=sample.drawn_at,
        sample_size=len(sample.addresses),
        healthy=healthy,
        broken=len(broken),
        unknown=len(unknown),
        carried_over=carried,
        broken_links=broken,
        unknown_links=unknown,
        **attempt.found,
    )


def _unanswered(attempt: Attempt) -> Counter[str]:
    passes = (attempt.first | attempt.second).values()
    return Counter(seen.answer for seen in passes if seen.outcome == "other")


def _why_too_few(attempt: Attempt, verified_twice: int) -> str:
    size = len(attempt.sample.addresses) if attempt.sample else 0
    if size < LEAST_VERIFIED:
        return f"Its pages link to only {size} of its own addresses, and a score needs {LEAST_VERIFIED}."
    verified = verified_twice if attempt.second else size - _unanswered(attempt).total()
    usually = "".join(f" Most others: {answer}." for answer, _ in _unanswered(attempt).most_common(1))
    return (
        f"Only {verified} of {size} addresses could be verified, and a score needs {LEAST_VERIFIED}.{usually}"
    )


def _is_within(days: float, then: str, now: datetime) -> bool:
    return days > 0 and (now - datetime.fromisoformat(then)) / timedelta(days=1) <= days
