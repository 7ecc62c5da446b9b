"""Searches, filters, sorts and pages a report, as formats/templates/query.js does in the file."""

from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.db.models import Q, QuerySet, Window
from django.db.models.functions import RowNumber

from linkcheck.core.content import Kind
from linkcheck.formats.view import TITLES
from linkcheck.service.models import Entry, Finding, Page, Place, Report
from linkcheck.service.reports.totals import count_by
from linkcheck.verdicts.table import Listing

ENTRY_LISTS = {"resolved": "Resolved", "not_checked": "Not checked"}
LISTS = {**{listing.value: title for listing, title in TITLES.items()}, **ENTRY_LISTS}
_MOST_WORDS = 8
# For each filter, its label, and what each choice asks of a row.
FILTERS: dict[str, tuple[str, dict[str, Q]]] = {
    "certainty": (
        "Certainty",
        {each: Q(certainty=each) for each in ("confirmed", "probable", "temporary", "unknown")},
    ),
    "kind": ("Kind", {kind.value: Q(kind=kind) for kind in Kind}),
    "site": ("Leads to", {"own": Q(internal=True), "other": Q(internal=False)}),
    "suggestion": ("Suggestion", {each: Q(action=each) for each in ("move", "archive", "remove", "leave")}),
    "change": ("Change", {each: Q(change=each) for each in ("new", "persistent")}),
    "mark": ("Mark", {"unmarked": Q(mark=""), "checked": Q(mark="checked"), "ignored": Q(mark="ignored")}),
}
ORDERS = {"address": "url", "problem": "message", "newest": "-first_seen", "oldest": "first_seen"}


def _choice(label: str, choices: dict[str, str], default: str = "All") -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices={"": default} | choices, required=False)


class QueryForm(forms.Form):
    view = forms.ChoiceField(choices={"address": "By address", "page": "By page"}, required=False)
    search = forms.CharField(max_length=500, required=False)
    on = forms.IntegerField(min_value=0, max_value=2**31 - 1, required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any) -> None:
        super().__init__(data, label_suffix="")
        self.fields["list"] = _choice("List", LISTS)
        for name, (label, choices) in FILTERS.items():
            labels = {each: f"{each} site" if name == "site" else each for each in choices}
            self.fields[name] = _choice(label, {each: text.capitalize() for each, text in labels.items()})
        self.fields["sort"] = _choice("Sort by", {each: each.capitalize() for each in ORDERS}, "Most first")

    def clean_search(self) -> str:
        search: str = self.cleaned_data["search"]
        if len(search.split()) > _MOST_WORDS:
            raise forms.ValidationError(f"Search for {_MOST_WORDS} words at most.")
        return search


@dataclass
class Selection:
    findings: list[Finding] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)


class Query:
    def __init__(self, report: Report, asked: dict[str, Any]) -> None:
        """`asked` is a QueryForm's cleaned data."""
        self._report = report
        self._list, self._sort, self._on = asked.get("list"), asked.get("sort"), asked.get("on")
        self._words = list(dict.fromkeys((asked.get("search") or "").lower().split()))
        self._filters = [choices[asked[name]] for name, (_, choices) in FILTERS.items() if asked.get(name)]
        self._findings = Finding.objects.filter(report=report)
        self._pages = Page.objects.filter(report=report)
        self._places = Place.objects.filter(report=report)

    @property
    def is_narrowed(self) -> bool:
        return bool(self._list or self._words or self._filters) or self._on is not None

    def counts(self) -> dict[str, int]:
        """The number of matches in each list that has any, in the lists' order."""
        stored = self._report.counts
        if self._words or self._filters or self._on is not None:
            found = count_by(self._rows(), "listing") | count_by(self._entries(), "listing")
        else:
            not_checked = sum(stored["not_checked"].values())
            found = stored["rows"] | {"resolved": stored["resolved"], "not_checked": not_checked}
        return {name: found[name] for name in LISTS if found.get(name) and self._list in (name, "", None)}

    def select(self, counts: dict[str, int], offset: int, limit: int) -> Selection:
        """One page of matches, counted through the lists in order."""
        selection = Selection()
        for name, count in counts.items():
            first, last = max(offset, 0), min(offset + limit, count)
            if first < last and name in ENTRY_LISTS:
                selection.entries += self._entries().filter(listing=name).order_by("pk")[first:last]
            elif first < last:
                order = [ORDERS[self._sort], "number"] if self._sort else ["number"]
                # Sorting the numbers alone spares the database from carrying whole rows through it.
                in_order = self._rows().filter(self._in_list(name)).order_by(*order)
                numbers = list(in_order.values_list("number", flat=True)[first:last])
                selection.findings += self._findings.filter(number__in=numbers).order_by(*order)
            offset -= count
        return selection

    def pages(self) -> QuerySet[Page]:
        """The pages with a matching place."""
        pages = (
            self._pages.filter(number__in=self._matching_places().values("page"))
            if self.is_narrowed
            else self._pages
        )
        order = ["url"] if self._sort == "address" else ["-broken", "-listed"]
        return pages.order_by(*order, "number")

    def first_places_on(self, pages: list[int], most: int) -> QuerySet[Place]:
        rank = Window(RowNumber(), partition_by="page", order_by=("finding", "pk"))
        return self._matching_places().filter(page__in=pages).alias(rank=rank).filter(rank__lte=most)

    def _matching_places(self) -> QuerySet[Place]:
        places = self._places if self._on is None else self._places.filter(page=self._on)
        filters = [*self._filters, self._in_list(self._list)] if self._list else self._filters
        if filters:
            places = places.filter(finding__in=self._findings.filter(*filters).values("number"))
        for word in self._words:
            in_row = Q(finding__in=self._findings.filter(words__contains=word).values("number"))
            places = places.filter(self._on_a_page_with(word) | in_row)
        return places

    def _rows(self) -> QuerySet[Finding]:
        rows = self._findings.filter(*self._filters)
        if self._on is not None:
            rows = rows.filter(number__in=self._places.filter(page=self._on).values("finding"))
        for word in self._words:
            on_a_page = Q(number__in=self._places.filter(self._on_a_page_with(word)).values("finding"))
            rows = rows.filter(Q(words__contains=word) | on_a_page)
        return rows

    def _on_a_page_with(self, word: str) -> Q:
        return Q(page__in=self._pages.filter(words__contains=word).values("number"))

    def _in_list(self, name: str) -> Q:
        """A filter for one list, as a range of row numbers, so that it can use an index."""
        first = 0
        for listing in Listing:
            count = self._report.counts["rows"].get(listing, 0)
            if listing == name:
                return Q(number__gte=first, number__lt=first + count)
            first += count
        return Q(pk__in=[])

    def _entries(self) -> QuerySet[Entry]:
        if self._filters or self._on is not None:  # these filters do not apply to entries
            return Entry.objects.none()
        return Entry.objects.filter(*(Q(words__contains=word) for word in self._words), report=self._report)
