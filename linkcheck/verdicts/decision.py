"""What the judge has concluded about one address."""

from dataclasses import dataclass, field

from linkcheck.core.chains import Chain
from linkcheck.soft404.detector import NeededRequest
from linkcheck.verdicts.table import Verdict


@dataclass(slots=True)
class Decision:
    chain: Chain
    own: bool
    verdict: Verdict | None = None  # None if it works, or was not checked
    not_checked: str | None = None
    missing: list[NeededRequest] = field(default_factory=list)  # requests without which there is no verdict
