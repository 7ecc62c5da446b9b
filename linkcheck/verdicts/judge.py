"""Derives the verdict on one address from the stored facts."""

from linkcheck.core.chains import Chain, follow
from linkcheck.core.facts import NO_CONNECTION, Address, Fault, Need, Skip
from linkcheck.core.scope import Scope
from linkcheck.core.session_ids import differ_in_a_session_id
from linkcheck.extract.text import says_not_found
from linkcheck.signin.login_pages import is_sign_in, leads_to_sign_in
from linkcheck.signin.trust import admin_area_of
from linkcheck.soft404.detector import NeededRequest, Soft404Detector
from linkcheck.soft404.landings import is_home, is_meant_to_redirect
from linkcheck.store.store import Store
from linkcheck.subresources import wrong_type
from linkcheck.subresources.mixed_content import MixedContent
from linkcheck.verdicts import table as verdicts
from linkcheck.verdicts import unusable, videos
from linkcheck.verdicts.decision import Decision
from linkcheck.verdicts.lasting_outages import LastingOutages
from linkcheck.verdicts.table import Verdict

_NOT_CHECKED_REASONS = {
    Skip.ROBOTS: "robots",
    Skip.EXCLUDED: "excluded",
    Skip.UNSAFE: "unsafe",
    Skip.NEEDS_SIGN_IN: "needs_sign_in",
    Skip.OFFLINE: "offline",
    Skip.MAX_VARIANTS: "query_variants",
    Skip.MAX_TRAP_PAGES: "trap",
    Skip.SAMPLED: "sampled",
}


class Judge:
    def __init__(self, store: Store, scope: Scope, offline: bool = False) -> None:
        """`offline` says that no other site could be reached."""
        self._addresses = store.addresses
        self._documents = store.documents
        self._scope = scope
        self._offline = offline
        self.mixed_content = MixedContent(store, scope, self._decide)
        self.detector = Soft404Detector(store, scope)
        self.outages = LastingOutages(store, offline)

    def decide(self, address: Address) -> Decision:
        as_linked = self._decide(address, follow(address.url, self._addresses.result_of))
        return self.mixed_content.applied_to(address, as_linked)

    def _decide(self, address: Address, chain: Chain) -> Decision:
        result = chain.result
        if result and result.fault is Fault.INVALID_URL and not chain.hops:
            if self._scope.excludes(address.url):
                return Decision(chain, own=False, not_checked="excluded")
            return Decision(chain, own=False, verdict=unusable.verdict_on(result))
        own = self._scope.is_own(address.url)
        if result is None:
            return Decision(chain, own, not_checked=self._why_not_checked(chain.final_url))
        if self._scope.skip_reason(address.url, address.needs | Need.SAFE) is Skip.EXCLUDED:
            return Decision(chain, own, not_checked="excluded")  # excluded when the scan was resumed
        if self._offline and result.fault in NO_CONNECTION and not self._scope.is_own(chain.final_url):
            return Decision(chain, own, not_checked="offline")
        verdict = self._verdict(address, chain, own)
        if isinstance(verdict, NeededRequest):
            return self._undecided(chain, own, [verdict])
        if verdict and (chain.anonymous if verdict.reason == "login" and chain.moved else result.anonymous):
            if self._may_be_for_members(chain, verdict):
                return Decision(chain, own, not_checked="needs_sign_in")
            if verdict.reason == "not_found":
                verdict = verdicts.NOT_FOUND_ANONYMOUSLY
        if verdict and verdict.broken and chain.on_head_alone:
            return self._undecided(chain, own, [NeededRequest(url, Need.GET) for url in chain.on_head_alone])
        return Decision(chain, own, verdict and self.outages.applied_to(verdict, result))

    def _verdict(self, address: Address, chain: Chain, own: bool) -> Verdict | NeededRequest | None:
        assert chain.result
        verdict = verdicts.of_result(chain.result)
        if not (verdict and verdict.broken) and (video := videos.find(chain, self._addresses)):
            return videos.verdict_on(video, address.needs, self._addresses)  # whatever its page has shown
        # Sign-in pages give bots all kinds of errors. Only one that is gone is gone for people too.
        if leads_to_sign_in(chain) and not (verdict and verdict.reason in ("not_found", "dns")):
            return verdicts.SIGN_IN
        return verdict or self._verdict_on_success(address, chain, own)

    def _verdict_on_success(
        self, address: Address, chain: Chain, own: bool
    ) -> Verdict | NeededRequest | None:
        needs, ends_on_the_site = address.needs, self._scope.is_own(chain.final_url)
        if own and self._lands_on_a_sign_in_form(chain):
            return verdicts.SIGN_IN
        if needs & Need.UNWRITTEN and self._says_not_found(chain.final_url):
            return verdicts.UNWRITTEN
        fault = self.detector.soft_404(chain, is_page=bool(needs & Need.PAGE))
        fault = fault or wrong_type.verdict_on(chain, needs, self._addresses, ends_on_the_site)
        if fault or differ_in_a_session_id(chain.url, chain.final_url):
            return fault
        return verdicts.of_redirect(chain, own)

    def _says_not_found(self, url: str) -> bool:
        text = self._documents.text_of(url)
        return bool(text and says_not_found(f"{text.title} {text.heading}"))

    def _lands_on_a_sign_in_form(self, chain: Chain) -> bool:
        """Sidebars have such forms too, so the redirect must be a temporary one, and not to the home page."""
        if not chain.moved or chain.permanent or is_sign_in(chain.url) or is_meant_to_redirect(chain.url):
            return False
        text = self._documents.text_of(chain.final_url)
        is_home_page = is_home(chain.final_url) and "?" not in chain.final_url
        return bool(text and text.sign_in_form and not is_home_page and chain.final_url != f"{chain.url}/")

    def _may_be_for_members(self, chain: Chain, verdict: Verdict) -> bool:
        """Whether an anonymous request may have failed for lack of a login. Some sites answer 404 then."""
        if verdict.reason != "not_found":
            return verdict.reason in (
                "login",
                "blocked",
                "http_error",
                "server_error",
                "soft_404",
                "wrong_type",
            )
        without_query = self._addresses.result_of(chain.final_url.partition("?")[0])
        return bool(admin_area_of(chain.final_url) or (without_query and without_query.works))

    def _undecided(self, chain: Chain, own: bool, missing: list[NeededRequest]) -> Decision:
        return Decision(chain, own, not_checked=self._why_not_checked(missing[0].url), missing=missing)

    def _why_not_checked(self, url: str) -> str:
        skip = self._addresses.why_skipped(url)
        return _NOT_CHECKED_REASONS.get(skip, "limit") if skip else "limit"
