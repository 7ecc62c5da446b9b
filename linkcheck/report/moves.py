"""Looks for a dead link's new address, and offers only one that is known to work."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from linkcheck.build_folder import BuildFolder
from linkcheck.core import content, urls
from linkcheck.core.extract.text import says_not_found
from linkcheck.core.facts import Address, Need
from linkcheck.core.repair import similar
from linkcheck.core.repair.suggestion import Basis, Suggestion, is_dead, may_be_switched_off
from linkcheck.core.scope import Scope
from linkcheck.core.soft404 import Likeness
from linkcheck.core.staging import Staging
from linkcheck.probes import UnaskedError
from linkcheck.report.judge import Decision, Judge
from linkcheck.report.redirects import Redirects, objection_to
from linkcheck.store.store import Store

_TRIES = 3  # for each link, of the user's rules and again of the learned ones


class Candidate(NamedTuple):
    url: str  # a rule may give it a fragment
    basis: Basis
    source: str  # how a sentence about it begins


class Search(NamedTuple):
    found: Suggestion | None
    remarks: list[str]  # on what was tried in vain
    unasked: list[tuple[str, int]]  # what could give a better result, and the needs with which to ask


class Moves:
    def __init__(
        self,
        store: Store,
        scope: Scope,
        judge: Judge,
        folder: BuildFolder | None,
        staging: Staging | None,
    ) -> None:
        self._store = store
        self._scope = scope
        self._judge = judge
        self._folder = folder
        self._staging = staging
        self.redirects = Redirects(store, judge)

    def has_candidates(self, url: str) -> bool:
        """Quicker than a verdict, which most dead links are then spared."""
        return next(self._candidates(url, is_dead=True, remarks=[]), None) is not None

    def search(self, address: Address, decision: Decision) -> Search:
        verdict, remarks, unasked = decision.verdict, list[str](), []
        if not (verdict and (is_dead(verdict) or may_be_switched_off(verdict))):
            return Search(None, [], [])
        for candidate in self._candidates(address.url, is_dead(verdict), remarks):
            try:
                result = self._try(address, candidate)
            except UnaskedError as question:
                unasked.append((question.url, question.needs))
                result = "could not be tested"
            if isinstance(result, Suggestion):
                return Search(result, remarks, unasked)
            if candidate.basis != "similar":
                remarks.append(f"{candidate.source} gives {candidate.url}, which {result}.")
        return Search(None, remarks, unasked)

    def _candidates(self, url: str, is_dead: bool, remarks: list[str]) -> Iterator[Candidate]:
        """The surest first."""
        yield from islice(self._by_rules(url), _TRIES)
        if not is_dead:
            return
        yield from islice(self._by_learned_rules(url), _TRIES)
        if self._scope.is_own(url):
            yield from self._by_name(url, remarks)

    def _by_rules(self, url: str) -> Iterator[Candidate]:
        staging = self._staging
        published = staging.as_published(url) if staging else url
        for number, rule in enumerate(self._scope.rules.moves, 1):
            if new := rule.apply(url) or (published != url and rule.apply(published)):
                address, mark, fragment = new.partition("#")
                address = staging.on_copy(address) if staging else address
                yield Candidate(address + mark + fragment, "rule", f"Your rule {number}")

    def _by_learned_rules(self, url: str) -> Iterator[Candidate]:
        for rule, links, _ in self.redirects.learned_for(url):
            if new := rule.apply(url):
                yield Candidate(new, "learned", f"The pattern by which {links:,} links on its host redirect")

    def _by_name(self, url: str, remarks: list[str]) -> Iterator[Candidate]:
        path, mark, query = url.partition("?")
        # The only link to a file may be the misspelt one, so the scan may not know the file.
        lower = urls.in_lower_case(path) + mark + query
        if lower != url and not self._folder:
            yield Candidate(lower, "similar", "Its name in lower case")
        fits = similar.best_fits(url, self._namesakes.get(similar.name_of(url), ()))
        if len(fits) == 1:
            yield Candidate(fits[0], "similar", "A search of the site for its name")
        elif fits:
            remarks.append(f"{fits[0]} and {fits[1]} both have its name.")

    @cached_property
    def _namesakes(self) -> dict[similar.Name, list[str]]:
        """The site's live addresses that have the name of a failing one."""
        addresses, is_own = self._store.addresses, self._scope.is_own
        failing = {each.url for each in addresses.linked(working=False) if urls.is_address(each.url)}
        wanted = {similar.name_of(url) for url in failing if is_own(url)}
        live = filter(is_own, addresses.linked_and_working())
        files = (file.url for file in self._folder.files()) if self._folder else ()
        found = defaultdict(list)
        for url in chain(live, files):
            if (name := similar.name_of(url)) in wanted and not (url in failing and self._has_a_row(url)):
                found[name].append(url)
        return found

    def _has_a_row(self, url: str) -> bool:
        address = self._store.addresses.find(url)
        return bool(address and self._judge.decide(address).verdict)

    def _try(self, old: Address, candidate: Candidate) -> Suggestion | str:
        """The move, or what is wrong with the candidate. Raises UnaskedError."""
        url, _, fragment = candidate.url.partition("#")
        if self._scope.refusal(url, Need.UNLINKED | Need.PAGE):
            return "this scan must not request"
        address = self._store.addresses.find(url)
        decision = address and self._judge.decide(address)
        if not decision or decision.not_checked:
            doubts = decision.doubts if decision else []
            reading = 0 if content.names_a_file(url) else Need.TEXT
            raise UnaskedError(*(doubts[0] if doubts else (url, reading)))
        if decision.verdict and decision.verdict.reason != "redirect":
            return f"does not work ({decision.verdict.message})"
        if objection := objection_to(old, decision) or self._objection_to_text(decision):
            return objection
        if decision.chain.permanent:
            url, fragment = decision.chain.final_url, decision.chain.fragment or fragment
        evidence = f"{candidate.source} gives this address, which works."
        return Suggestion("move", evidence, candidate.basis, url + (f"#{fragment}" if fragment else ""))

    def _objection_to_text(self, decision: Decision) -> str | None:
        """A made-up candidate is just what a host answers with a soft 404, so its page is always read."""
        url, answer, probes = decision.chain.final_url, decision.chain.answer, self._judge.probes
        assert answer
        was_judged = self._scope.is_own(url) and (
            answer.read_for & Need.PAGE or probes.error_page(probes.root(url)) is None
        )
        if was_judged or not content.is_html(answer.content_type):
            return None
        text = probes.text(decision.chain.url)
        if text is None or probes.trouble(url):
            return "could not be told from an error page"
        if text.for_sale:
            return "is for sale"
        if probes.likeness(url, text) is not Likeness.OTHER or says_not_found(f"{text.title} {text.heading}"):
            return "shows an error page, or the same as a made-up address does"
        return None
