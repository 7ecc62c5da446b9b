"""Decides, when an address's turn comes, whether it is requested, waits for samples, or is left."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable
from enum import Enum, auto

from linkcheck.core import content
from linkcheck.core.facts import Address, Need, Role, Skip
from linkcheck.core.scope import Scope
from linkcheck.patterns.sampling import Patterns
from linkcheck.patterns.traps import Traps
from linkcheck.patterns.variants import Variants
from linkcheck.store.addresses import Addresses


class Admitted(Enum):
    YES = auto()
    TO_TEST = auto()  # but not to read
    LATER = auto()


class Admission:
    def __init__(
        self,
        addresses: Addresses,
        scope: Scope,
        patterns: Patterns,
        variants: Variants | None,
        traps: Traps | None,
        queue_again: Callable[[Address], None],
    ) -> None:
        self._addresses = addresses
        self._scope = scope
        self._patterns = patterns
        self._variants = variants
        self._traps = traps
        self._queue_again = queue_again
        self._samples: dict[str, str] = {}  # in flight, each with the pattern that it had when it began
        # By what they depend on, which is a pattern or a page's path.
        self._waiting: defaultdict[str, OrderedDict[str, Address]] = defaultdict(OrderedDict)
        self._left: defaultdict[str, list[Address]] = defaultdict(list)

    def decide(self, address: Address) -> Admitted | Skip:
        if self._traps and address.url in self._traps.behind and self._traps.cuts_off(address):
            return Skip.MAX_TRAP_PAGES
        if not (address.pattern or "?" in address.url):
            return Admitted.YES
        decision, depends_on = self._decide(address)
        if decision is Admitted.LATER:
            self._waiting[depends_on][address.url] = address
        elif decision is Skip.SAMPLED:
            self._left[address.pattern].append(address)
        elif decision is Admitted.YES:
            self._begin(address)
        return decision

    def _decide(self, address: Address) -> tuple[Admitted | Skip, str]:
        url, pattern = address.url, self._patterns[address.pattern] if address.pattern else None
        if (
            pattern
            and url in self._patterns.need_originals
            and self._is_pending(original := url.partition("?")[0])
        ):
            return Admitted.LATER, original
        if pattern and url not in pattern.in_flight and not self._is_exempt(address):
            if pattern.is_closed:
                return Skip.SAMPLED, ""
            if not pattern.has_room:
                return Admitted.LATER, address.pattern
        if self._variants and self._is_capped(address) and not self._variants.has_room(url):
            if self._variants.may_get_room(url):
                return Admitted.LATER, url.partition("?")[0]
            # The link that redirects here deserves its verdict, but the page is not read.
            is_untested_target = not (address.needs & Need.LINKED or self._addresses.result_of(url))
            return (Admitted.TO_TEST if is_untested_target else Skip.MAX_VARIANTS), ""
        return Admitted.YES, ""

    def _is_pending(self, url: str) -> bool:
        addresses = self._addresses
        return bool(addresses.find(url)) and not (addresses.result_of(url) or addresses.why_skipped(url))

    def _is_exempt(self, address: Address) -> bool:
        """Whether it is requested whatever the samples of its pattern show."""
        if address.url in self._patterns.spot_checks or self._addresses.result_of(address.url):
            return True
        if address.url not in self._patterns.need_originals:
            return False
        original = self._addresses.result_of(address.url.partition("?")[0])
        return not (original and original.works)

    def _is_capped(self, address: Address) -> bool:
        url = address.url
        if (
            "?" not in url
            or url.endswith("?")
            or address.needs & Need.UNCAPPED
            or not self._scope.is_own(url)
        ):
            return False
        # An address that only ends like a file, and turned out to be a page, can breed too.
        return not content.names_a_file(url) or self._addresses.result_of(url) is not None

    def _begin(self, address: Address) -> None:
        if address.pattern:
            self._patterns[address.pattern].in_flight.add(address.url)
            self._samples[address.url] = address.pattern
        if self._variants and self._is_capped(address):
            self._variants.begin(address.url)

    def pattern_in_flight(self, address: Address) -> str:
        return self._samples.get(address.url, "")

    def end(self, address: Address, pattern_name: str, role: Role | None, was_requested: bool) -> None:
        """Takes back the places of an address that is settled, and passes them on."""
        if pattern_name:
            pattern = self._patterns[pattern_name]
            pattern.in_flight.discard(address.url)
            del self._samples[address.url]
            if not pattern.is_closed:  # a spot check may have opened it again
                self._waiting[pattern_name] |= {each.url: each for each in self._left.pop(pattern_name, ())}
        if self._variants and "?" in address.url:
            self._variants.end(address.url, role, was_requested)
        if self._waiting:
            self._release(pattern_name)
            self._release(address.url.partition("?")[0])

    def _release(self, depends_on: str) -> None:
        waiting = self._waiting.get(depends_on)
        while waiting:
            address = next(iter(waiting.values()))
            decision, now_depends_on = self._decide(address)
            if decision is Admitted.LATER and now_depends_on == depends_on:
                return
            del waiting[address.url]
            if decision is Admitted.YES:
                self._begin(address)  # so that its place is kept for it
            self._queue_again(address)

    def release_all(self) -> None:
        """For when nothing is in flight: a user's component may have dropped a sample."""
        while self._samples:
            self._patterns[self._samples.popitem()[1]].in_flight.clear()
        if self._variants:
            self._variants.forget_in_flight()
        while self._waiting:
            for address in self._waiting.popitem()[1].values():
                self._queue_again(address)
