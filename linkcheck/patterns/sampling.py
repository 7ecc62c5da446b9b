"""Reads a few views of each pattern, and leaves the rest once those were only copies or tool views."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto

from linkcheck.patterns.views import View

_PROOF = 30  # the sum of the samples' weights that closes a pattern
_CONTENT_FOR_GOOD = 3
_AT_ONCE = 3
_FIRST_SPOT_CHECK = 32  # the address of this number, and of each double of it, is read all the same
_WITH_TEXT = 24


class Finding(Enum):
    """What a sample has shown."""

    CONTENT = auto()  # text of its own
    NEW_LINKS = auto()  # or an error: either way, the next may matter too
    NOTHING = auto()
    MARKED = auto()  # it brought nothing, and the site marks it as a copy or a tool view
    UNMARKED = auto()  # it brought nothing
    MARKED_STEP = auto()  # the same, in a series whose later pages may bring more


_WEIGHTS = {Finding.MARKED: _PROOF / 3, Finding.UNMARKED: _PROOF / 10, Finding.MARKED_STEP: _PROOF / 100}


@dataclass(slots=True)
class Pattern:
    level: int = 1
    only_sorts: bool = True  # every link into it from outside does
    is_of_permalinks: bool = False
    has_tools: bool = False
    addresses: int = 0
    content: int = 0
    weight: float = 0  # of the samples since the last that brought something
    pages: set[int] = field(default_factory=set)  # that were the first to link to one of its addresses
    in_flight: set[str] = field(default_factory=set)
    targets: set[int] = field(default_factory=set)  # of its samples' links

    @property
    def is_content(self) -> bool:
        return self.content >= _CONTENT_FOR_GOOD

    @property
    def is_closed(self) -> bool:
        return self._weight_lacking <= 0 and not self.is_content

    @property
    def has_room(self) -> bool:
        """Whether another sample may be needed, even if those in flight bring nothing."""
        may_come = len(self.in_flight) * _WEIGHTS[Finding.MARKED]
        return self.is_content or (may_come < self._weight_lacking and len(self.in_flight) < _AT_ONCE)

    @property
    def _weight_lacking(self) -> float:
        # The view of a view has its parent's proof to lean on.
        proof = _WEIGHTS[Finding.MARKED] if self.level == 2 else _PROOF
        return proof + _PROOF * self.content - self.weight

    def count_other_links(self, targets: set[int]) -> int:
        """How many addresses a sample links to that the earlier ones did not. None count for the first."""
        other = len(targets - self.targets) if self.targets else 0
        self.targets |= targets
        return other

    def note(self, finding: Finding, is_a_spot_check: bool = False) -> None:
        if finding is Finding.CONTENT and is_a_spot_check:  # the first samples were not typical
            self.content = _CONTENT_FOR_GOOD
        if finding in (Finding.CONTENT, Finding.NEW_LINKS):
            self.weight = 0
        self.content += finding is Finding.CONTENT
        self.weight += _WEIGHTS.get(finding, 0)


class Patterns(defaultdict[str, Pattern]):
    def __init__(self) -> None:
        super().__init__(Pattern)
        self.query_views = 0
        self.originals: dict[str, int] = {}  # for a permalink, the signature of the page that it is on
        self.need_originals: set[str] = set()
        self.spot_checks: set[str] = set()
        self.comparable: set[str] = set()  # views whose page's text is known

    def add(self, url: str, view: View, has_its_pages_text: bool) -> bool:
        """Counts a new address. Returns whether the text of the page that links to it is still wanted."""
        self.query_views += "?" in url
        pattern = self[view.pattern]
        pattern.level = min(pattern.level, view.level) if pattern.addresses else view.level
        if view.needs_original:
            self.need_originals.add(url)
        pattern.only_sorts &= view.only_sorts or view.is_a_step
        pattern.is_of_permalinks |= view.is_a_permalink
        pattern.addresses += 1
        number = pattern.addresses
        is_spot_check = number >= _FIRST_SPOT_CHECK and number.bit_count() == 1
        if is_spot_check:
            self.spot_checks.add(url)
        # Most patterns of paths have one address, which is a page like any other.
        is_early = number <= _WITH_TEXT and (number > 1 or "?" in url) and not pattern.is_closed
        if pattern.is_of_permalinks and not view.duplicate_of:
            return False  # the page that it would repeat is another
        if pattern.is_content or not (is_early or is_spot_check or (has_its_pages_text and "?" in url)):
            return False
        self.comparable.add(url)
        if view.duplicate_of:
            self.originals[url] = view.duplicate_of
        return not has_its_pages_text

    def restore_closed(self, name: str) -> None:
        self[name].weight = _PROOF
