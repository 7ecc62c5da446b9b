"""Builds a scan's report from its stored facts."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from linkcheck.build_folder.files import BuildFolder
from linkcheck.core import urls
from linkcheck.core.advice import (
    Spelling,
)
from linkcheck.core.facts import Address
from linkcheck.core.scope import Scope
from linkcheck.extract.document import Document
from linkcheck.formats.view import Report
from linkcheck.items import Occurrence, Row, Summary
from linkcheck.options import Options
from linkcheck.patterns import summary as pattern_summary
from linkcheck.patterns.copies import Copies
from linkcheck.report import coverage, rows
from linkcheck.report.changes import Changes
from linkcheck.report.gaps import Gaps
from linkcheck.report.places import Places
from linkcheck.signin import withheld
from linkcheck.store.documents import Targets
from linkcheck.store.findings import Findings
from linkcheck.store.store import Store
from linkcheck.suggestions.suggester import Suggester
from linkcheck.suggestions.suggestion import Suggestion, leave, why_left
from linkcheck.verdicts import table as verdicts
from linkcheck.verdicts.anchors import Anchors
from linkcheck.verdicts.decision import Decision
from linkcheck.verdicts.failing import fails
from linkcheck.verdicts.judge import Judge
from linkcheck.verdicts.table import FOUR_LISTS, Listing

if TYPE_CHECKING:
    from linkcheck.report.baseline import Baseline


class ReportBuilder:
    def __init__(
        self,
        store: Store,
        scope: Scope,
        options: Options,
        folder: BuildFolder | None,
        baseline: "Baseline | None",
        spelling: Spelling,
    ) -> None:
        self._spelling = spelling
        self._baseline = baseline
        if baseline:
            baseline.place_at(_top_of_site(scope, options))
        self._folder = folder
        self._places = Places(folder)
        self._copies = Copies(store)
        self._failing = self._known = self._replaceable = self._moves = 0
        self._gaps = Gaps(store, scope, options)
        self._store = store
        self._scope = scope
        self._options = options
        self._findings = store.findings
        self._offline = coverage.is_offline(store, scope)
        self._judge = Judge(store, scope, self._offline)
        self._suggestions = Suggester(store, scope, options, self._judge, folder)
        self._anchors = Anchors(store, scope, self._judge, self._places)
        self._changes = Changes(store, self._judge, self._anchors)
        self._statuses = store.addresses.working_statuses()

    def build(self, stopped_by: str | None, notes: list[str]) -> Report:
        self._store.scans.drop_findings(self._store.scan)  # a resumed scan has some
        self._add_address_rows()
        if self._scope.fragments:
            self._add_anchor_rows()
        self._changes.resolve_or_remember()
        self._store.scan.summary = summary = self._summary(stopped_by, notes)
        return stored_report(summary, self._findings)

    def rows_without_fault(self) -> Iterator[Row]:
        """Every address that was checked and is in none of the four lists."""
        for address in self._store.addresses.linked(working=True):
            decision = self._judge.decide(address)
            in_a_list = decision.verdict and decision.verdict.listing is not Listing.EXTERNAL_REDIRECTS
            if not (decision.not_checked or in_a_list):
                yield rows.describe(address.url, decision, self._spelling)

    def is_fixed(self, spellings: Collection[str]) -> bool:
        """Whether the report is evidence that none of these addresses has a row any more."""
        for url in spellings:
            is_open = any(listing in FOUR_LISTS for listing in self._store.history.open_lists(url))
            if is_open or self._findings.is_not_checked(url.partition("#")[0]):
                return False
            if "#" in url and not self._scope.fragments:
                return False
        return self._gaps.saw_every_link or any(self._store.addresses.result_of(url) for url in spellings)

    def _add_address_rows(self) -> None:
        with_row: dict[int, str] = {}  # deciding twice costs less than holding every decision
        only_for: dict[int, int] = {}
        for address in self._store.addresses.linked(working=False):
            decision = self._judge.decide(address)
            self._gaps.note(address, decision)
            if decision.not_checked:
                self._findings.add_not_checked(address.url, decision.not_checked)
                continue
            self._count(decision)
            if decision.verdict:
                with_row[address.id] = address.url
                if decision.verdict.only_for:
                    only_for[address.id] = decision.verdict.only_for
        self._findings.add_occurrences(self._occurrences(with_row, only_for))
        for address_id, url in with_row.items():
            address = self._store.addresses.get(address_id)
            self._add_row(url, address, self._judge.decide(address))

    def _add_anchor_rows(self) -> None:
        with_row: dict[str, int] = {}
        for url, address_id, place in self._anchors.missing():
            if self._scope.excludes(url):
                self._findings.add_not_checked(url, "excluded")
                continue
            with_row[url] = address_id
            self._findings.add_occurrences([(url, place)])
        for url, address_id in with_row.items():
            address = self._store.addresses.get(address_id)
            decision = self._judge.decide(address)
            self._count(decision)
            verdict, meant = self._anchors.explain(url, address_id)
            self._add_row(url, address, replace(decision, verdict=verdict), meant or leave(why_left(verdict)))

    def _occurrences(
        self, wanted: dict[int, str], only_for: dict[int, int]
    ) -> Iterator[tuple[str, Occurrence]]:
        """A copy or a tool view is a place only for links that no other page has."""
        unplaced, put_off = set(wanted), []
        for document, targets in self._store.documents.linking_to(wanted.keys()):
            if document.url in self._copies.machinery:
                put_off.append((document, targets))
            else:
                here = (wanted.keys() & targets) - self._copies.links_of_original(document)
                unplaced -= here
                yield from self._places_in(document, targets, {each: wanted[each] for each in here}, only_for)
        for document, targets in put_off:
            here = unplaced.intersection(targets)
            unplaced -= here
            yield from self._places_in(document, targets, {each: wanted[each] for each in here}, only_for)

    def _places_in(
        self, document: Document, targets: Targets, wanted: dict[int, str], only_for: dict[int, int]
    ) -> Iterator[tuple[str, Occurrence]]:
        for index in [index for index, target in enumerate(targets) if target in wanted]:
            target, (source, raw, text) = targets[index], document.link_at(index)
            if target not in only_for or source.needs & only_for[target]:
                yield wanted[target], self._places.of(document, source, raw, text)

    def _count(self, decision: Decision) -> None:
        result = decision.chain.result
        self._statuses[str(result.status) if result and result.status else "none"] += 1

    def _add_row(
        self, url: str, address: Address, decision: Decision, suggestion: Suggestion | None = None
    ) -> None:
        assert decision.verdict
        row = rows.describe(url, decision, self._spelling)
        rows.add_places(row, self._findings.occurrences(url))
        # The start address and /sitemap.xml need no link to them, and have a row only if they cannot be read.
        if row.pages or row.reason == "unreadable":
            listing = rows.listing_of(row, decision.verdict.listing)
            self._changes.date(row, listing)
            self._decide_failure(row, listing)
            row.generated = self._copies.is_generated(address, self._findings.occurrences(url))
            if row.generated and decision.verdict.broken:
                row.advice = verdicts.GENERATED_ADVICE
            row.suggestion = (suggestion or self._suggestion(row, address, decision)).as_field()
            self._replaceable += "url" in row.suggestion and not row.suggestion["guess"]
            self._moves += row.suggestion["action"] == "move"
            self._findings.add_row(listing, row)

    def _suggestion(self, row: Row, address: Address, decision: Decision) -> Suggestion:
        suggestion = self._suggestions.of(address, decision, row.first_seen or "", self._spelling)
        if row.generated and decision.verdict and decision.verdict.broken and suggestion.basis != "rule":
            return leave("No author has written this link.")
        # A tool's address often ends in the name of the page that it is about.
        leads_back = any(place["page"] == suggestion.url for place in row.pages)
        if suggestion.basis == "similar" and (leads_back or address.is_behind_tools):
            return leave("No new address was found on the site.")
        return suggestion

    def _decide_failure(self, row: Row, listing: Listing) -> None:
        is_new = self._changes.is_news(row, listing)
        row.fails = fails(self._options.fail_on, listing, row.certainty or "", row.internal, is_new)
        row.fails &= not (listing is Listing.CHECK_BY_HAND and row.reason == "redirect_loop")  # it works
        if self._baseline and listing in FOUR_LISTS:
            # With `new` or `never`, what is broken today must still go into the baseline.
            would_fail = row.fails or fails("broken", listing, row.certainty or "", row.internal, is_new)
            row.baseline = self._baseline.reason_for(row.url, would_fail)
            row.fails &= row.baseline is None
        self._failing += row.fails
        self._known += row.baseline is not None

    def _summary(self, stopped_by: str | None, notes: list[str]) -> Summary:
        store = self._store
        cut_short_by = coverage.causes(store, self._scope, stopped_by, self._offline)
        on_coverage = coverage.notes(store, self._scope, cut_short_by, self._options)
        notes = [note.spelled(self._spelling) for note in on_coverage] + notes
        notes = self._gaps.added_to(notes, self._spelling)
        patterns = withheld.withheld(store, self._scope)
        self._gaps.saw_every_link &= not any(each["requested"] for each in patterns)
        notes += [note.spelled(self._spelling) for note in withheld.notes(patterns)]
        sampled = pattern_summary.sampled(store)
        notes += pattern_summary.sampled_notes(sampled)
        notes += self._folder.notes() if self._folder else []
        notes += self._baseline.notes() if self._baseline else []
        counts, checked = self._findings.row_counts(), self._statuses.total()
        broken = counts[Listing.BROKEN_LINKS] + counts[Listing.BROKEN_IMAGES]
        pages_read = store.documents.page_count()
        pages_known = (cut_short_by and store.addresses.pages_in_sitemaps()) or 0
        now = {"date": store.scan.began, "broken": broken, "checked": checked, "complete": not cut_short_by}
        return Summary(
            start=self._options.start.url,
            folder=str(folder) if (folder := self._options.start.folder) else None,
            site_url=self._options.site_url,
            scan=store.scan.id,
            date=store.scan.began,
            previous_date=store.previous_date,
            complete=not cut_short_by,
            stopped_by=cut_short_by[0] if cut_short_by else None,
            notes=notes,
            trend=[*store.earlier_trend(), now][-self._options.keep :],
            learned_rules=self._suggestions.moves.redirects.learned_rules(),
            landings=self._suggestions.moves.redirects.shared_landings(),
            withheld=patterns[: withheld.MOST_SHOWN],
            sampled=sampled[: pattern_summary.MOST_SHOWN],
            traps=pattern_summary.traps(store)[: pattern_summary.MOST_SHOWN],
            stats={
                "pages_read": pages_read,
                "pages_known": pages_known if pages_known > pages_read else None,
                "requests": store.scan.progress.requests,
                "checked": checked,
                "broken_percent": round(100 * broken / checked, 2) if checked else 0.0,
                "failing": self._failing,
                "known": self._known,
                "replaceable": self._replaceable,
                "moves": self._moves,
                "statuses": dict(sorted(self._statuses.items())),
            },
        )


def _top_of_site(scope: Scope, options: Options) -> str:
    """The scanned URL that corresponds to `site_url`, or else the site's root."""
    root = scope.root or options.start.url
    return (
        urls.origin_of(root) + urls.path_of(urls.folder_of(options.start.url)) if options.site_url else root
    )


def stored_report(summary: Summary, findings: Findings) -> Report:
    return Report(
        summary,
        findings.row_counts(),
        findings.new_counts(),
        findings.not_checked_counts(),
        findings.resolved_count(),
        findings.rows,
        findings.occurrences,
        findings.not_checked,
        findings.resolved,
    )
