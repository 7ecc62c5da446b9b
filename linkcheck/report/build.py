"""Draws a scan's findings from its facts."""

from collections import Counter
from collections.abc import Iterator

from linkcheck.core import verdicts
from linkcheck.core.extract.document import tidy
from linkcheck.core.scope import Scope
from linkcheck.core.verdicts import Listing
from linkcheck.formats.view import Report
from linkcheck.items import Occurrence, Row, Summary
from linkcheck.options import Options
from linkcheck.report import coverage, rows
from linkcheck.report.anchors import missing_anchors
from linkcheck.report.judge import Decision, Judge
from linkcheck.store.store import Store

NEEDS_RENDER = (
    "This site draws its pages with JavaScript, so most links were not seen: scan it with render=true."
)


def build_report(
    store: Store, scope: Scope, options: Options, stopped_by: str | None, notes: list[str]
) -> Report:
    findings = store.findings
    findings.clear()
    offline = coverage.is_offline(store, scope)
    judge = Judge(store, scope, offline)
    statuses = store.addresses.working_statuses()
    decided: dict[str, Decision] = {}
    wanted: dict[int, str] = {}
    for address in store.addresses.linked(working=False):
        decision = judge.decide(address)
        if decision.not_checked:
            findings.add_not_checked(address.url, decision.not_checked)
            continue
        statuses[_status_of(decision)] += 1
        if decision.verdict:
            decided[address.url], wanted[address.id] = decision, address.url

    findings.add_occurrences(_occurrences(store, wanted))
    for url, decision, occurrence in missing_anchors(store, judge) if scope.fragments else ():
        statuses[_status_of(decision)] += url not in decided
        decided[url] = decision
        findings.add_occurrences([(url, occurrence)])
    for url, decision in decided.items():
        _add_row(store, url, decision)

    cut_short_by = coverage.causes(store, stopped_by, offline)
    notes = coverage.notes(store, cut_short_by, options) + notes
    if not options.render and _draws_with_scripts(store, scope, decided):
        notes.append(NEEDS_RENDER)
    summary = Summary(
        start=options.start.url,
        date=store.began,
        complete=not cut_short_by,
        stopped_by=cut_short_by[0] if cut_short_by else None,
        notes=notes,
        stats=_stats(store, statuses),
    )
    store.record_summary(summary)
    return Report(
        summary,
        findings.row_counts(),
        findings.not_checked_counts(),
        findings.rows,
        findings.occurrences,
        findings.not_checked,
    )


def rows_without_fault(store: Store, scope: Scope) -> Iterator[Row]:
    """Every address that was checked and is in none of the four lists."""
    judge = Judge(store, scope, coverage.is_offline(store, scope))
    for address in store.addresses.linked(working=True):
        decision = judge.decide(address)
        in_a_list = decision.verdict and decision.verdict.listing is not Listing.EXTERNAL_REDIRECTS
        if not (decision.not_checked or in_a_list):
            yield rows.describe(address.url, decision)


def _add_row(store: Store, url: str, decision: Decision) -> None:
    assert decision.verdict
    row = rows.describe(url, decision)
    rows.add_places(row, store.findings.occurrences(url))
    # The start address and /sitemap.xml need no link to them, and have a row only if they cannot be read.
    if row.pages or row.reason == "unreadable":
        store.findings.add_row(rows.listing_of(row, decision.verdict.listing), row)


def _occurrences(store: Store, wanted: dict[int, str]) -> Iterator[tuple[str, Occurrence]]:
    for document, targets in store.documents.linking_to(wanted.keys()):
        for index in [index for index, target in enumerate(targets) if target in wanted]:
            source, raw, text = document.link_at(index)
            place = Occurrence(document.url, raw, source.element, source.attribute, source.kind, tidy(text))
            yield wanted[targets[index]], place


def _draws_with_scripts(store: Store, scope: Scope, decided: dict[str, Decision]) -> bool:
    start = store.documents.text_of(scope.start_page or "")
    return bool(start and start.shell) or any(each.verdict is verdicts.APP_SHELL for each in decided.values())


def _status_of(decision: Decision) -> str:
    answer = decision.chain.answer
    return str(answer.status) if answer and answer.status else "none"


def _stats(store: Store, statuses: Counter[str]) -> dict[str, object]:
    counts = store.findings.row_counts()
    broken, checked = counts[Listing.BROKEN_LINKS] + counts[Listing.BROKEN_IMAGES], statuses.total()
    return {
        "pages_read": store.documents.page_count(),
        "requests": store.requests,
        "checked": checked,
        "broken_percent": round(100 * broken / checked, 2) if checked else 0.0,
        "statuses": dict(sorted(statuses.items())),
    }
