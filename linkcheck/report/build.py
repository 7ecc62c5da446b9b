"""Draws a scan's findings from its facts."""

from collections import Counter
from collections.abc import Iterator

from linkcheck.core.extract.document import tidy
from linkcheck.core.scope import Scope
from linkcheck.core.verdicts import Listing
from linkcheck.formats.view import Report
from linkcheck.items import Occurrence, Row, Summary
from linkcheck.options import Options
from linkcheck.report import coverage, rows
from linkcheck.report.judge import Decision, Judge
from linkcheck.store.store import Store


def build_report(
    store: Store, scope: Scope, options: Options, stopped_by: str | None, notes: list[str]
) -> Report:
    findings, judge = store.findings, Judge(store, scope)
    findings.clear()
    statuses = store.addresses.working_statuses()
    with_row: dict[int, tuple[str, Decision]] = {}
    for address in store.addresses.linked(working=False):
        decision = judge.decide(address)
        if decision.not_checked:
            findings.add_not_checked(address.url, decision.not_checked)
            continue
        statuses[_status_of(decision)] += 1
        if decision.verdict:
            with_row[address.id] = (address.url, decision)

    findings.add_occurrences(_occurrences(store, {id_: url for id_, (url, _) in with_row.items()}))
    for url, decision in with_row.values():
        assert decision.verdict
        row = rows.describe(url, decision)
        rows.add_places(row, findings.occurrences(url))
        if row.pages:  # the start address needs no link to it
            findings.add_row(rows.listing_of(row, decision.verdict.listing), row)

    cut_short_by = coverage.causes(stopped_by, store.addresses.skip_counts())
    summary = Summary(
        start=options.start.url,
        date=store.began,
        complete=not cut_short_by,
        stopped_by=cut_short_by[0] if cut_short_by else None,
        notes=[coverage.explain(cut_short_by, options), *notes] if cut_short_by else notes,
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
    judge = Judge(store, scope)
    for address in store.addresses.linked(working=True):
        decision = judge.decide(address)
        in_a_list = decision.verdict and decision.verdict.listing is not Listing.EXTERNAL_REDIRECTS
        if not (decision.not_checked or in_a_list):
            yield rows.describe(address.url, decision)


def _occurrences(store: Store, wanted: dict[int, str]) -> Iterator[tuple[str, Occurrence]]:
    for document, targets in store.documents.linking_to(wanted.keys()):
        for index in [index for index, target in enumerate(targets) if target in wanted]:
            source, raw, text = document.link_at(index)
            yield (
                wanted[targets[index]],
                Occurrence(document.url, raw, *source, tidy(text)),
            )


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
