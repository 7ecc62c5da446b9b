"""Detects signs that even a complete scan has missed links."""

from linkcheck.core import urls
from linkcheck.core.advice import (
    Message,
    Spelling,
    Use,
)
from linkcheck.core.facts import Address, Need, Skip
from linkcheck.core.scope import Scope
from linkcheck.formats.view import counted
from linkcheck.options import Options
from linkcheck.store.store import Store
from linkcheck.verdicts import table as verdicts
from linkcheck.verdicts.decision import Decision

_NEEDS_RENDER = Message(
    "This site draws its pages with JavaScript, so most links were not seen: scan it with ",
    Use("render", True),
    ".",
)


class Gaps:
    def __init__(self, store: Store, scope: Scope, options: Options) -> None:
        self._scope = scope
        self._renders = options.render
        self._home = f"{urls.origin_of(scope.root or options.start.url)}/"
        self._beside_the_site = 0
        start = store.documents.text_of(scope.start_page or "")
        self._saw_an_app_shell = bool(start and start.shell)
        self.saw_every_link = not options.exclude

    def note(self, address: Address, decision: Decision) -> None:
        self._saw_an_app_shell |= decision.verdict is verdicts.APP_SHELL
        if not self._scope.is_own(address.url):
            is_on_its_host = address.url.startswith(self._home)
            self._beside_the_site += is_on_its_host and not self._scope.external
        elif address.needs & Need.PAGE:
            is_uncertain = decision.verdict and decision.verdict.certainty in ("unknown", "temporary")
            if is_uncertain or decision.not_checked not in (None, Skip.UNSAFE, Skip.SAMPLED):
                self.saw_every_link = False

    def added_to(self, notes: list[str], spelling: Spelling) -> list[str]:
        """The scan's other notes on coverage, followed by those on gaps."""
        if self._saw_an_app_shell and not self._renders:
            notes = [*notes, _NEEDS_RENDER.spelled(spelling)]
        self.saw_every_link &= not notes
        if self._beside_the_site:
            addresses = counted(self._beside_the_site, "address", "addresses")
            notes = [
                *notes,
                f"Not checked: {addresses} on the site's host but outside {self._scope.root}. "
                "See whether the links lack that prefix.",
            ]
        return notes
