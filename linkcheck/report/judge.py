"""Decides what the facts say of one address."""

from dataclasses import dataclass, field

from linkcheck.core import verdicts
from linkcheck.core.chains import Chain, follow
from linkcheck.core.facts import Address, Fault, Skip
from linkcheck.core.scope import Scope
from linkcheck.core.verdicts import Verdict
from linkcheck.store.store import Store

_NOT_CHECKED_REASONS = {
    Skip.ROBOTS: "robots",
    Skip.EXCLUDED: "excluded",
    Skip.UNSAFE: "unsafe",
    Skip.OFFLINE: "offline",
    Skip.MAX_VARIANTS: "query_variants",
}


@dataclass(slots=True)
class Decision:
    chain: Chain
    own: bool
    verdict: Verdict | None = None  # None if it works, or was not checked
    not_checked: str | None = None
    doubts: list[str] = field(default_factory=list)  # addresses that must be asked with GET first


class Judge:
    def __init__(self, store: Store, scope: Scope) -> None:
        self._addresses = store.addresses
        self._scope = scope

    def decide(self, address: Address) -> Decision:
        chain = follow(address.url, self._addresses.answer_of)
        if chain.answer and chain.answer.fault is Fault.INVALID_URL and not chain.hops:
            return Decision(chain, own=False, verdict=verdicts.of_answer(chain.answer))
        own = self._scope.is_own(address.url)
        if chain.answer is None:
            return Decision(chain, own, not_checked=self._why_not_checked(chain.final_url))
        verdict = verdicts.of_answer(chain.answer) or verdicts.of_redirect(chain, own)
        if verdict and verdict.broken and chain.on_head_alone:
            reason = self._why_not_checked(chain.on_head_alone[0])
            return Decision(chain, own, not_checked=reason, doubts=chain.on_head_alone)
        return Decision(chain, own, verdict)

    def _why_not_checked(self, url: str) -> str:
        skip = self._addresses.why_skipped(url)
        return _NOT_CHECKED_REASONS.get(skip, "limit") if skip else "limit"
