"""The ranking's spider: checks a sample of a site's addresses, twice."""

import asyncio
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import suppress
from time import time
from typing import Any

from linkcheck.core import content, urls
from linkcheck.core.chains import Chain, follow
from linkcheck.core.errors import StartError
from linkcheck.core.facts import Need
from linkcheck.extract.document import Document, Invalid
from linkcheck.formats.view import WHY_NOT_CHECKED
from linkcheck.ranking import method
from linkcheck.ranking.records import RankingJob, Sample, Seen, without_private_ips
from linkcheck.robots.rules import Robots
from linkcheck.scheduler.recorder import Checked
from linkcheck.soft404 import landings
from linkcheck.spiders.site import SiteSpider
from linkcheck.verdicts.decision import Decision
from linkcheck.verdicts.judge import Judge

_SAMPLED = Need.LINKED | Need.UNLINKED
_INLINE = "data:"  # in place of an icon's address
_MOST_TRIED = 3  # of the sitemaps or icons that a site names


class SampleSpider(SiteSpider):
    """Fills in its job's attempt, and makes no report."""

    name = "sample"

    def __init__(self, /, ranking_job: RankingJob, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._ranking_job = ranking_job
        self._began = asyncio.get_running_loop().time()
        self._robots = Robots()
        self._links: dict[str, dict[str, bool]] = {}  # by page: its addresses, and whether each is a page
        self._icons: dict[str, list[str]] = {}  # by page

    def report_rows(self) -> Iterator[dict[str, Any]]:
        return iter(())

    def before_recording(self, checked: Checked) -> None:
        """Diverts a page's links from the frontier to the sample."""
        if document := checked.document:
            self._links[document.url] = dict(self._own_links(document))
            self._icons[document.url] = list(_icons_of(document))
            document.links.clear()

    def _own_links(self, document: Document) -> Iterable[tuple[str, bool]]:
        for source in sorted(document.links, key=lambda source: source.needs & Need.PAGE):
            for url in filter(None, document.addresses(source)):
                if not (isinstance(url, Invalid) or source.acts) and self.scan.scope.is_own(url):
                    yield url, bool(source.needs & Need.PAGE) and not content.names_a_file(url)

    async def phases(self) -> AsyncGenerator[None]:
        """Draws the sample and checks it twice. A second pass that the deadline ends still counts."""
        attempt, home = self._ranking_job.attempt, self.scan.scope.start_page
        assert home
        attempt.error = "Its time ran out before the second pass."
        self._require_the_site(home)
        self.scan.scope.external = False
        if isinstance(robots := await self.scan.robots.of(urls.origin_of(home), self.crawler), Robots):
            self._robots = robots
        if attempt.sample is None or attempt.sample.home != method.home_of(home):
            pages = self._draw_pages(home)
            for _ in self._check(pages, _SAMPLED | Need.PAGE, until=method.PAGES_UNTIL):
                yield
            attempt.sample = self._draw_sample(home, pages)

        extras = self._extras(home)
        for url in (url for each in extras.values() for url in each if url != _INLINE):
            self.scan.frontier.want(url, Need.UNLINKED, depth=0)
        for _ in self._check(attempt.sample.addresses, _SAMPLED, until=method.FIRST_PASS_UNTIL):
            yield
        attempt.first = self._seen(attempt.sample.addresses)
        attempt.found = {name: any(map(self._exists, each)) for name, each in extras.items()}
        attempt.found["robots_txt"] = self._robots.exists

        if method.deserves_a_second_pass(attempt.first):
            self.scan.frontier.drop_waiting()  # what the first pass had no time for
            await asyncio.sleep(method.PAUSE_SECONDS)
            attempt.error = ""
            verified, began = (
                [url for url, seen in attempt.first.items() if seen.outcome != "other"],
                int(time()),
            )
            self.scan.frontier.ask_again([url for each in verified for url in self._chain_of(each).urls])
            try:
                for _ in self.check_all():
                    yield
            finally:
                attempt.second = self._seen(verified, since=began)
        attempt.error = ""

    def _require_the_site(self, home: str) -> None:
        """Raises StartError if the home page is parked, or on another site that must not be measured."""
        start, site = self.scan.options.start.url, urls.site_of(home)
        text = self.scan.store.documents.text_of(home)
        if (text and text.for_sale) or (site != urls.site_of(start) and landings.is_domain_market(home)):
            raise StartError(start, "the domain is parked or for sale", "leave it out")
        if site != urls.site_of(start) and (reason := self._ranking_job.why_not_measured(home)):
            raise StartError(start, f"it leads to {site}, {reason}", "leave it out")

    def _draw_pages(self, home: str) -> list[str]:
        linked = [url for url, is_page in self._links[home].items() if is_page and url != home]
        return method.draw(filter(self._robots.allows, linked), method.MORE_PAGES)

    def _draw_sample(self, home: str, pages: list[str]) -> Sample:
        read = [home, *(self._chain_of(url).final_url for url in pages)]
        holders = {url: page for page in reversed(read) for url in self._links.get(page, ())}
        drawn = method.draw(filter(self._robots.allows, holders), method.ADDRESSES)
        is_whole = not any(_is_transient(decision) for _, decision in self._decide(pages))
        shown = {home: method.home_of(home)}
        addresses = {url: shown.get(holders[url], holders[url]) for url in drawn}
        return Sample(method.VERSION, shown[home], addresses, is_whole)

    def _extras(self, home: str) -> dict[str, list[str]]:
        """The URLs where the site's sitemap and icon may be."""
        origin, sitemaps = urls.origin_of(home), []
        for named in self._robots.sitemaps:
            with suppress(ValueError):
                sitemaps.append(urls.resolve(named, home))
        return {
            "sitemap": [*filter(None, sitemaps)][:_MOST_TRIED] or [f"{origin}/sitemap.xml"],
            "icon": self._icons[home][:_MOST_TRIED] or [f"{origin}/favicon.ico"],
        }

    def _exists(self, url: str) -> bool:
        """Whether a sitemap or icon exists. One that is inline, or on another host, is assumed to."""
        if url == _INLINE or not self.scan.scope.is_own((chain := self._chain_of(url)).final_url):
            return True
        return bool(chain.result and chain.result.works and not content.is_html(chain.result.content_type))

    def _check(self, wanted: Iterable[str], needs: int, until: float) -> Iterator[None]:
        """Checks the URLs. No request begins after `until`, a fraction of the deadline."""
        frontier = self.scan.frontier
        for url in wanted:
            frontier.want(url, needs, depth=1)
        assert self.scan.options.deadline
        ends_at = self._began + until * self.scan.options.deadline
        timer = asyncio.get_running_loop().call_at(ends_at, setattr, frontier, "is_halted", True)
        try:
            yield from self.check_all()
        finally:
            timer.cancel()
            frontier.is_halted = False

    def _seen(self, sampled: Iterable[str], since: int = 0) -> dict[str, Seen]:
        seen = {}
        for url, decision in self._decide(sampled):
            verdict, result = decision.verdict, decision.chain.result
            outcome = method.outcome_of(verdict, was_checked=not decision.not_checked)
            if decision.not_checked:
                seen[url] = Seen(outcome, self._why_not_checked(decision.not_checked))
            elif outcome != "other" and result and result.checked_at < since:
                seen[url] = Seen("other", "Leads elsewhere than in the first pass")
            else:
                seen[url] = Seen(
                    outcome,
                    without_private_ips(verdict.message) if verdict and outcome != "works" else "Works",
                )
        return seen

    def _why_not_checked(self, reason: str) -> str:
        if reason == "excluded":
            return "Leads to another site"
        if reason == "limit" and self._robots.crawl_delay:
            return f"Not reached in time, at the site's Crawl-delay of {self._robots.crawl_delay:g} s"
        return f"Not checked ({WHY_NOT_CHECKED[reason]})"

    def _decide(self, wanted: Iterable[str]) -> Iterable[tuple[str, Decision]]:
        judge = Judge(self.scan.store, self.scan.scope)
        for address in filter(None, map(self.scan.store.addresses.find, wanted)):
            yield address.url, judge.decide(address)

    def _chain_of(self, url: str) -> Chain:
        return follow(url, self.scan.store.addresses.result_of)


def _icons_of(document: Document) -> Iterable[str]:
    for source, links in document.links.items():
        for raw, url in zip(links.raws, document.addresses(source), strict=True) if source.is_icon else ():
            if raw.startswith("data:image/") or (url and not isinstance(url, Invalid)):
                yield url or _INLINE


def _is_transient(decision: Decision) -> bool:
    verdict = decision.verdict
    is_temporary = verdict and (verdict.certainty == "temporary" or verdict.reason == "rate_limited")
    return bool(is_temporary) or decision.not_checked in ("limit", "offline")
