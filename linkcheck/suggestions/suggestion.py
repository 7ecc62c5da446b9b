"""A row's one outcome, and the evidence for it."""

from typing import Any, Literal, NamedTuple

from linkcheck.verdicts.table import Verdict

Basis = Literal["redirect", "https", "rule", "slip", "learned", "similar", "capture", "lookup", "none"]
_GUESSES = ("similar", "lookup")


class Suggestion(NamedTuple):
    action: Literal["move", "archive", "remove", "leave"]
    evidence: str
    basis: Basis = "none"
    url: str | None = None
    is_doubtful: bool = False  # a guess, though others of its basis are not

    def as_field(self) -> dict[str, Any]:
        target = {"url": self.url} if self.url else {}
        guess = self.is_doubtful or self.basis in _GUESSES
        return {
            "action": self.action,
            **target,
            "basis": self.basis,
            "guess": guess,
            "evidence": self.evidence,
        }


def leave(evidence: str) -> Suggestion:
    return Suggestion("leave", evidence)


def is_dead(verdict: Verdict) -> bool:
    return verdict.broken and verdict.certainty != "temporary" and not _is_about_the_link(verdict)


def _is_about_the_link(verdict: Verdict) -> bool:
    """Whether the fault is in how the link is written or used, and not in its address."""
    return verdict.reason in ("invalid_url", "missing_fragment", "unwritten", "mixed_content") or bool(
        verdict.only_for
    )


def may_be_permanently_down(verdict: Verdict) -> bool:
    """Whether the server may be permanently down. A scan cannot tell, but a user who wrote a rule can."""
    return verdict.broken and verdict.reason in ("connection", "timeout")


def why_left(verdict: Verdict) -> str:
    if verdict.reason == "hotlinking":
        return "Its host does not want it shown on other sites."
    if _is_about_the_link(verdict):
        return "Only its author can tell what was meant."
    if verdict.certainty == "temporary":
        return "The failure may be temporary."
    return "The scan could not tell whether it works."
