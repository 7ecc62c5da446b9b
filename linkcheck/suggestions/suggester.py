"""Gives each row its outcome: move, archive, remove or leave."""

from datetime import datetime
from urllib.parse import unquote

from linkcheck.build_folder.files import BuildFolder
from linkcheck.core import urls
from linkcheck.core.advice import (
    Spelling,
    Use,
)
from linkcheck.core.chains import Chain
from linkcheck.core.facts import Address, Need
from linkcheck.core.scope import Scope
from linkcheck.options import Options
from linkcheck.store.store import Store
from linkcheck.suggestions import wayback
from linkcheck.suggestions.search import MoveSearch
from linkcheck.suggestions.suggestion import Suggestion, is_dead, leave, why_left
from linkcheck.verdicts.decision import Decision
from linkcheck.verdicts.judge import Judge


class Suggester:
    def __init__(
        self, store: Store, scope: Scope, options: Options, judge: Judge, folder: BuildFolder | None
    ) -> None:
        self._judge = judge
        self._captures = store.captures if options.archive else None
        own = (scope.root, options.start.url, options.site_url)
        self._own_hosts = {urls.host_of(url) for url in own if url}
        self.moves = MoveSearch(store, scope, judge, folder, options.staging)

    def of(self, address: Address, decision: Decision, first_seen: str, spelling: Spelling) -> Suggestion:
        verdict = decision.verdict
        assert verdict
        if verdict.reason == "mixed_content":
            return self._https_form(address)
        search = self.moves.search(address, decision)
        if search.found:
            return search.found
        if not is_dead(verdict):
            outcome = leave(why_left(verdict))
        elif decision.own:
            outcome = leave("No new address was found on the site.")
        elif self.is_for_the_archive(address):
            outcome = self._from_archive(address, decision.chain, first_seen, spelling)
        else:
            outcome = leave("It is not an address to look up in a public archive.")
        return outcome._replace(evidence=" ".join([*search.remarks, outcome.evidence]))

    def _https_form(self, address: Address) -> Suggestion:
        if address.needs & Need.BLOCKED and (url := self._judge.mixed_content.working_https_form(address)):
            return Suggestion("move", "The same address works over https.", "https", url)
        return leave("No https address was found that works.")

    def is_for_the_archive(self, address: Address) -> bool:
        """Whether the URL may be sent to the archive.

        Not if it is private, is an archived copy already, or names the scanned site, as a share link does.
        """
        return not address.needs & Need.WITH_LOGIN and self._may_be_sent(address.url)

    def to_look_up(self, chain: Chain) -> list[str]:
        """The URLs to ask the archive about, in order: the link, and the dead page that it leads to."""
        end = wayback.dead_end_of(chain)
        return [chain.url, end] if end and self._may_be_sent(end) else [chain.url]

    def _may_be_sent(self, url: str) -> bool:
        names_the_site = any(urls.names_host(unquote(url), host) for host in self._own_hosts)
        return not (names_the_site or wayback.is_confidential(url) or wayback.is_a_copy(url))

    def _from_archive(
        self, address: Address, chain: Chain, first_seen: str, spelling: Spelling
    ) -> Suggestion:
        is_page = bool(address.needs & Need.PAGE)
        for url in self.to_look_up(chain):
            remembered = self._captures and self._captures.find(url)
            if not remembered:
                dead_since = wayback.timestamp_of(datetime.fromisoformat(first_seen).timestamp())
                not_asked = f"was not asked ({spelling(Use('archive', True))} does that)"
                why = "has not answered for it" if self._captures else not_asked
                lookup = wayback.copy_at(dead_since[:8], url, is_page)
                return Suggestion(
                    "archive", f"There may be no copy: the Wayback Machine {why}.", "lookup", lookup
                )
            if capture := remembered.capture:
                of_what = "" if url == address.url else f" of {url}, where the link leads,"
                evidence = f"The Wayback Machine has a copy{of_what} from {capture.day}."
                return Suggestion("archive", evidence, "capture", wayback.copy_at(*capture, is_page))
        return Suggestion("remove", "The Wayback Machine has no working copy.")
