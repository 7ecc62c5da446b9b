"""Judges the subresources of an https site that are at an http address, or are redirected to one."""

from collections.abc import Callable
from dataclasses import replace

from linkcheck.core import urls
from linkcheck.core.chains import Chain, follow
from linkcheck.core.facts import Address, Fault, Need, Result
from linkcheck.core.scope import Scope
from linkcheck.core.staging import Staging
from linkcheck.soft404.detector import NeededRequest
from linkcheck.store.store import Store
from linkcheck.subresources.policies import is_insecure
from linkcheck.verdicts import table as verdicts
from linkcheck.verdicts.decision import Decision
from linkcheck.verdicts.table import Verdict

_LOADED = Need.RESOURCE | Need.EMBEDDED
_NEVER_UPGRADED = Need.SCRIPT | Need.STYLESHEET | Need.FONT | Need.EMBEDDED  # unless the site asks for it
_SAME_IN_BOTH_FORMS = _LOADED | _NEVER_UPGRADED | Need.PAGE | Need.EXACT_TYPE | Need.HOW_LOADED


def https_form(url: str, staging: Staging | None) -> str:
    secure = urls.normalise(f"https{url.removeprefix('http')}") or url
    return staging.on_copy(secure) if staging else secure


def needs_of_https_form(needs: int) -> int:
    loaded = Need.LOADED if needs & Need.RESOURCE else 0
    return needs & _SAME_IN_BOTH_FORMS | Need.UNLINKED | loaded


class MixedContent:
    def __init__(self, store: Store, scope: Scope, decide: Callable[[Address, Chain], Decision]) -> None:
        self._addresses = store.addresses
        self._scope = scope
        self._decide = decide
        self._site_upgrades = store.scan.progress.upgrades_requests
        published = scope.staging.published if scope.staging else scope.root
        self._is_secure = bool(published and published.startswith("https:"))

    def applied_to(self, address: Address, as_linked: Decision) -> Decision:
        """Adds what browsers do where a page loads the address. `as_linked` holds for a plain link."""
        needs, chain = address.needs, as_linked.chain
        is_sent_to_http = self._is_secure and needs & _LOADED and chain.hops and self._has_http_hop(chain)
        if not (needs & Need.MIXED or is_sent_to_http) or self._scope.excludes(address.url):
            return as_linked
        loaded = self._as_loaded(address, as_linked)
        is_linked_too = (
            needs & Need.SAFE if needs & Need.MIXED else needs & (Need.PAGE | Need.EMBEDDED) == Need.PAGE
        )
        if not is_linked_too:
            return loaded
        if as_linked.missing or (as_linked.verdict and as_linked.verdict.broken):
            return as_linked
        if loaded.verdict:
            loaded.verdict = replace(
                loaded.verdict, only_for=loaded.verdict.only_for or needs & Need.MIXED or _LOADED
            )
        return loaded if loaded.verdict or loaded.not_checked == "limit" else as_linked

    def working_https_form(self, address: Address) -> str | None:
        secure = self._secure(address)
        decision = self._decide(secure, follow(secure.url, self._addresses.result_of))
        chain, verdict = decision.chain, decision.verdict
        if decision.not_checked or (verdict and verdict.reason != "redirect") or self._has_http_hop(chain):
            return None
        return chain.final_url if chain.permanent else chain.url

    def _as_loaded(self, address: Address, as_linked: Decision) -> Decision:
        needs, chain, own = address.needs, as_linked.chain, as_linked.own
        if not chain.result:  # it is blocked whatever it would have answered
            chain = replace(chain, result=Result(chain.final_url, fault=Fault.MIXED_CONTENT))
        if needs & Need.BLOCKED:
            only_for = Need.BLOCKED if needs & (Need.SAFE | Need.UPGRADED) else 0
            return Decision(chain, own, replace(verdicts.MIXED_CONTENT, only_for=only_for))
        if needs & _NEVER_UPGRADED and not (needs & Need.UPGRADED or self._site_upgrades):
            return Decision(chain, own, verdicts.SENT_ON_TO_HTTP)
        secure = self._secure(address) if needs & Need.UPGRADED else address
        upgraded = self._decide(secure, follow(secure.url, self._upgraded_result_of))
        if upgraded.chain.result is None and upgraded.not_checked == "limit":
            upgraded.missing = [NeededRequest(upgraded.chain.final_url, needs_of_https_form(needs))]
        return replace(upgraded, own=own, verdict=_verdict_on_upgraded(upgraded.verdict))

    def _secure(self, address: Address) -> Address:
        url = https_form(address.url, self._scope.staging)
        return replace(address, url=url, needs=needs_of_https_form(address.needs))

    def _upgraded_result_of(self, url: str) -> Result | None:
        result = self._addresses.result_of(url)
        if result and result.location and self._is_insecure(result.location):
            result.location = https_form(result.location, self._scope.staging)
        return result

    def _has_http_hop(self, chain: Chain) -> bool:
        return any(map(self._is_insecure, chain.urls[1:]))

    def _is_insecure(self, url: str) -> bool:
        staging = self._scope.staging  # whose own addresses stand for https ones
        return is_insecure(staging.as_published(url) if staging else url)


def _verdict_on_upgraded(over_https: Verdict | None) -> Verdict | None:
    if over_https is None or over_https.reason == "redirect":
        return None
    if not over_https.broken or over_https.reason in ("dns", "server_error"):
        return over_https
    return verdicts.FAILS_OVER_HTTPS.about(cause=over_https.message.replace("Page not", "Not"))
