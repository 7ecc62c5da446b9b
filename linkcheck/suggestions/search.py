"""Looks for a dead link's new address, and offers only one that is known to work."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from linkcheck.build_folder.files import BuildFolder
from linkcheck.core import content, mail, urls
from linkcheck.core.facts import Address, Need
from linkcheck.core.scope import Scope
from linkcheck.core.staging import Staging
from linkcheck.extract.text import PageText, says_not_found
from linkcheck.soft404 import landings
from linkcheck.soft404.detector import NeededRequest
from linkcheck.soft404.error_page import ErrorPage, Likeness
from linkcheck.store.store import Store
from linkcheck.suggestions import guesses, similar
from linkcheck.suggestions.redirect_patterns import RedirectPatterns, of_redirect, why_not_a_replacement
from linkcheck.suggestions.slips import Correction
from linkcheck.suggestions.suggestion import Basis, Suggestion, is_dead, leave, may_be_permanently_down
from linkcheck.suggestions.written_links import find_slips
from linkcheck.verdicts.decision import Decision
from linkcheck.verdicts.judge import Judge

_TRIES = 3  # for each link, of the user's rules and again of the learned ones
_GUESSED = "the server guesses: it sends any beginning of that page's name there"


class Candidate(NamedTuple):
    url: str  # a rule may give it a fragment
    basis: Basis
    source: str  # how a sentence about it begins
    is_doubtful: bool = False


class Search(NamedTuple):
    found: Suggestion | None  # a move or, for a link that redirects, why there is none
    remarks: list[str]  # on the candidates that failed
    missing: list[NeededRequest]  # requests that could give a better result


class MoveSearch:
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
        self.redirects = RedirectPatterns(store, judge)

    def has_candidates(self, url: str) -> bool:
        """Whether a search could find anything. This is cheaper than a verdict, and rules out most links."""
        if url in self._slips or not urls.is_address(url):
            return url in self._slips
        return url in self.redirects.suspects or any(self._candidates(url, is_dead=True, remarks=[]))

    def search(self, address: Address, decision: Decision) -> Search:
        verdict, remarks, missing = decision.verdict, list[str](), []
        if verdict and verdict.reason == "redirect":
            return self._by_redirect(address, decision)
        if verdict and (is_dead(verdict) or may_be_permanently_down(verdict)):
            candidates = self._candidates(address.url, is_dead(verdict), remarks)
        elif verdict and verdict.reason in ("invalid_url", "dns"):  # a look-up of "https" may fail any way
            candidates = self._by_slips(address.url)
        else:
            return Search(None, [], [])
        for candidate in candidates:
            outcome = self._try(address, candidate)
            if isinstance(outcome, NeededRequest):
                missing.append(outcome)
                outcome = "could not be tested"
            if isinstance(outcome, Suggestion):
                return Search(outcome, remarks, missing)
            if candidate.basis != "similar":
                remarks.append(f"{candidate.source} gives {candidate.url}, which {outcome}.")
        return Search(None, remarks, missing)

    def _by_redirect(self, address: Address, decision: Decision) -> Search:
        """Suggests the redirect's target. One with an unrelated name may be an error page, so it is read."""
        suggestion, chain = of_redirect(address, decision), decision.chain
        if not (suggestion.url and chain.result):
            return Search(suggestion, [], [])
        if is_a_guess := guesses.is_a_guess(chain, self._store.addresses, self._judge.detector):
            if isinstance(is_a_guess, NeededRequest):
                return Search(
                    leave("It redirects permanently, but that may be the server's guess."), [], [is_a_guess]
                )
            return Search(leave(f"It redirects permanently, but {_GUESSED}. The page may be gone."), [], [])
        text = self._store.documents.text_of(chain.final_url)  # of an own page, kept if it says "not found"
        is_unread = not (text or chain.result.read_for & Need.PAGE) and content.is_html(
            chain.result.content_type
        )
        if is_unread and address.url in self.redirects.suspects:
            landing = self._judge.detector.text(chain.final_url)
            if not isinstance(landing, PageText):
                outcome = leave("It redirects permanently, but the page that it leads to could not be read.")
                return Search(outcome, [], [landing] if landing else [])
            text = landing
        if text and (problem := _problem_in_text(chain.final_url, text)):
            return Search(leave(f"It redirects permanently, but to a page that {problem}."), [], [])
        return Search(suggestion, [], [])

    def _candidates(self, url: str, is_dead: bool, remarks: list[str]) -> Iterator[Candidate]:
        """Yields candidate URLs, the most reliable first."""
        yield from islice(self._by_rules(url), _TRIES)
        if not is_dead:
            return
        yield from self._by_slips(url)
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

    def _by_slips(self, url: str) -> Iterator[Candidate]:
        for link, change, is_doubtful in self._slips.get(url, ()):
            yield Candidate(link, "slip", change, is_doubtful)

    @cached_property
    def _slips(self) -> dict[str, list[Correction]]:
        return find_slips(self._store, self._scope, self._staging)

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
        fits = self._name_index.best_fits(url)
        if len(fits) == 1:
            yield Candidate(fits[0], "similar", "A search of the site for its name")
        elif fits:
            remarks.append(f"{fits[0]} and {fits[1]} both have its name.")

    @cached_property
    def _name_index(self) -> similar.NameIndex:
        """The site's live addresses that have the name of a failing one."""
        addresses, is_own = self._store.addresses, self._scope.is_own
        failing = {each.url for each in addresses.failing() if is_own(each.url)}
        live = filter(is_own, addresses.linked_and_working())
        files = (file.url for file in self._folder.files()) if self._folder else ()
        named = similar.with_names_of(failing, chain(live, files))
        return similar.NameIndex(url for url in named if not (url in failing and self._has_a_row(url)))

    def _has_a_row(self, url: str) -> bool:
        address = self._store.addresses.find(url)
        return bool(address and self._judge.decide(address).verdict)

    def _try(self, old: Address, candidate: Candidate) -> Suggestion | NeededRequest | str:
        """Tests a candidate. Returns the move, a request that is still needed, or what is wrong with it."""
        if mail.is_mail(candidate.url):
            return self._try_mail(candidate)
        url, _, fragment = candidate.url.partition("#")
        if candidate.basis == "slip":
            old = replace(old, url=url)  # where the slip led says nothing about the page that was meant
        if self._scope.skip_reason(url, Need.UNLINKED | Need.PAGE):
            return "this scan must not request"
        address = self._store.addresses.find(url)
        decision = address and self._judge.decide(address)
        if not decision or decision.not_checked:
            reading = 0 if content.names_a_file(url) else Need.TEXT
            return decision.missing[0] if decision and decision.missing else NeededRequest(url, reading)
        if decision.verdict and decision.verdict.reason != "redirect":
            return f"does not work ({decision.verdict.message})"
        if problem := why_not_a_replacement(old, decision) or self._sign_of_soft_404(decision):
            return problem
        if decision.chain.permanent:
            url, fragment = decision.chain.final_url, decision.chain.fragment or fragment
        given = "this address" if candidate.url.startswith(url) else f"{candidate.url}, which leads here"
        evidence = f"{candidate.source} gives {given}, and it works."
        url += f"#{fragment}" if fragment else ""
        return Suggestion("move", evidence, candidate.basis, url, candidate.is_doubtful)

    def _try_mail(self, candidate: Candidate) -> Suggestion | NeededRequest | str:
        address = mail.without_fields(candidate.url)
        result = self._store.addresses.result_of(address)
        if not (result and mail.was_looked_up(result)):
            return NeededRequest(address, 0)
        if not mail.domains_exist(result):
            return "has a domain that does not exist"
        evidence = f"{candidate.source} gives this address, and its domain exists."
        return Suggestion("move", evidence, candidate.basis, candidate.url)

    def _sign_of_soft_404(self, decision: Decision) -> str | NeededRequest | None:
        """Why a candidate seems to be a soft 404. Guessed URLs often are, so the page is always read."""
        url, result, detector = decision.chain.final_url, decision.chain.result, self._judge.detector
        assert result
        if landings.is_among(url, self._scope.rules.soft_404s):
            return "your rules name as a soft 404"
        if lands_alike := detector.redirects_like_folder_probe(decision.chain):
            return (
                lands_alike
                if isinstance(lands_alike, NeededRequest)
                else "leads where a nonexistent URL does"
            )
        if is_a_guess := guesses.is_a_guess(decision.chain, self._store.addresses, detector):
            return is_a_guess if isinstance(is_a_guess, NeededRequest) else f"redirects, but {_GUESSED}"
        if self._scope.is_own(url):
            if result.read_for & Need.PAGE:
                return None  # it has been compared with the error page already
            if not isinstance(error_page := detector.error_page(detector.root(url)), ErrorPage):
                return error_page
        if not content.is_html(result.content_type):
            return None
        text = detector.text(decision.chain.url)
        if isinstance(text, NeededRequest):
            return text
        if text is None or detector.probe_failure(url):
            return "could not be told from an error page"
        if (likeness := detector.likeness(url, text)) is not Likeness.OTHER:
            return (
                likeness
                if isinstance(likeness, NeededRequest)
                else "shows the same as a nonexistent URL does"
            )
        return _problem_in_text(url, text)


def _problem_in_text(url: str, text: PageText) -> str | None:
    if text.for_sale:
        return "is for sale"
    headline = f"{text.title} {text.heading}".lower()
    # An article on "command not found" has those words in its address too.
    is_its_topic = (
        sum(word in headline for word in re.findall(r"\w{3,}", landings.last_segment(url).lower())) >= 3
    )
    return "says that nothing was found" if says_not_found(headline) and not is_its_topic else None
