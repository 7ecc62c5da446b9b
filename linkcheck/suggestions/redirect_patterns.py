"""Analyses a scan's redirects for move patterns, and for URLs where many links land."""

from collections import defaultdict
from typing import Any

from linkcheck.core import content, urls
from linkcheck.core.facts import Address, Need
from linkcheck.signin.credentials import holds_a_secret
from linkcheck.soft404 import landings
from linkcheck.store.store import Store
from linkcheck.suggestions.rules import Learned, learn
from linkcheck.suggestions.suggestion import Suggestion, leave
from linkcheck.verdicts.decision import Decision
from linkcheck.verdicts.judge import Judge

MANY_LINKS = 3
_SHORTEST_TOKEN = 12  # so ?code=DE and ?author_id=5 do not count
_MOST_SHOWN = 50


def of_redirect(address: Address, decision: Decision) -> Suggestion:
    """The suggestion for a link that works through redirects."""
    chain = decision.chain
    if not chain.permanent:
        return leave("The redirect is temporary.")
    if problem := why_not_a_replacement(address, decision):
        return leave(f"It redirects permanently, but {problem}.")
    if landings.is_meant_to_redirect(chain.url) and landings.last_segment(chain.url) not in chain.final_url:
        return leave("It seems to do something, such as signing out, before it redirects.")
    statuses = ", then ".join(str(hop.status) for hop in chain.hops)
    target = chain.final_url + (f"#{chain.fragment}" if chain.fragment else "")
    return Suggestion("move", f"It redirects there permanently ({statuses}).", "redirect", target)


def why_not_a_replacement(old: Address, new: Decision) -> str | None:
    """Why a working URL cannot replace the old one, or None if it can."""
    url, result = new.chain.final_url, new.chain.result
    assert result
    if landings.deep_link_becomes_home(old.url, url, new.chain.fragment):
        return "leads to a home page"
    if landings.is_named_like_an_error(old.url, url):
        return "leads to what is named like an error page"
    if landings.climbs_to_its_section(new.chain):
        return "leads to the top of its section"
    if new.chain.moved and holds_a_secret(url, _SHORTEST_TOKEN) and not holds_a_secret(new.chain.url):
        return "leads to an address that seems to be signed, or to hold a session"
    if not old.needs & Need.PAGE and content.is_html(result.content_type):
        return "leads to a web page, not a file"
    return None


class RedirectPatterns:
    def __init__(self, store: Store, judge: Judge) -> None:
        moves = []
        self._arrivals: defaultdict[str, list[str]] = defaultdict(list)
        self._dead_ends: set[str] = set()
        self.suspects: set[str] = set()  # links that land on an address of quite another name
        for address in store.addresses.redirecting():
            decision = judge.decide(address)
            chain, verdict = decision.chain, decision.verdict
            if not (chain.moved and chain.result and chain.result.works):
                continue
            if landings.suspect_hop(chain):
                self.suspects.add(address.url)
                self._arrivals[chain.final_url.partition("?")[0]].append(address.url)
            if verdict and verdict.broken:
                self._dead_ends.add(address.url)
            elif verdict and verdict.reason == "redirect" and of_redirect(address, decision).url:
                moves.append((address.url, chain.final_url))
        self.learned = list(learn(moves))
        self._by_origin: defaultdict[str, list[Learned]] = defaultdict(list)
        for each in self.learned:
            self._by_origin[urls.origin_of(each.example[0])].append(each)

    def learned_for(self, url: str) -> list[Learned]:
        return self._by_origin.get(urls.origin_of(url), [])

    def learned_rules(self) -> list[dict[str, Any]]:
        """The report's `learned_rules` entries."""
        return [
            {"from": rule.pattern.pattern, "to": rule.template, "links": links, "example": list(example)}
            for rule, links, example in self.learned[:_MOST_SHOWN]
        ]

    def shared_landings(self) -> list[dict[str, Any]]:
        """The report's `landings` entries, most links first."""
        shared = [(url, links) for url, links in self._arrivals.items() if len(links) >= MANY_LINKS]
        return [
            {
                "url": url,
                "links": len(links),
                "examples": sorted(links)[:MANY_LINKS],
                "soft_404": self._dead_ends.issuperset(links),
            }
            for url, links in sorted(shared, key=lambda each: (-len(each[1]), each[0]))[:_MOST_SHOWN]
        ]
