"""Steers the spider through a ranking's sample, twice, in place of the whole site."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from scrapy.crawler import Crawler

from linkcheck.core import content, urls
from linkcheck.core.chains import follow
from linkcheck.core.extract.document import Document, Invalid
from linkcheck.core.facts import Need
from linkcheck.core.robots import Robots
from linkcheck.crawl.dispatcher import Dispatcher
from linkcheck.formats.view import WHY_NOT_CHECKED
from linkcheck.items import Checked
from linkcheck.ranking import method
from linkcheck.ranking.records import Attempt, Sample, Seen
from linkcheck.report.judge import Judge
from linkcheck.scan import Scan

_SAMPLED = Need.LINKED | Need.UNLINKED
_MOST_TRIED = 3  # of the sitemaps or icons that a site names


class Sampler:
    def __init__(
        self, scan: Scan, attempt: Attempt, dispatcher: Dispatcher, check_all: Callable[[], Awaitable[None]]
    ) -> None:
        """`check_all` empties the frontier."""
        self._scan = scan
        self._attempt = attempt
        self._dispatcher = dispatcher
        self._check_all = check_all
        self._began = asyncio.get_running_loop().time()
        self._links: dict[str, dict[str, bool]] = {}  # by page: its addresses, and whether each is a page
        self._icons: dict[str, list[str | None]] = {}

    def take_links(self, item: Checked) -> None:
        """They go to the sample, and not to the frontier."""
        if document := item.document:
            self._links[document.url] = dict(self._own_links(document))
            icons = (document.addresses(source) for source in document.links if source.is_icon)
            self._icons[document.url] = [
                url for each in icons for url in each if not isinstance(url, Invalid)
            ]
            document.links.clear()

    def _own_links(self, document: Document) -> Iterable[tuple[str, bool]]:
        for source in sorted(document.links, key=lambda source: source.needs & Need.PAGE):
            for url in filter(None, document.addresses(source)):
                if not (isinstance(url, Invalid) or source.acts) and self._scan.scope.is_own(url):
                    yield url, bool(source.needs & Need.PAGE) and not content.names_a_file(url)

    async def measure(self, crawler: Crawler) -> None:
        """Once the home page is open. If the deadline ends this, the attempt holds what was seen by then."""
        attempt, home = self._attempt, self._scan.scope.start_page
        assert home
        robots = await self._scan.robots.of(urls.origin_of(home), crawler)
        robots = robots if isinstance(robots, Robots) else Robots()
        await self._look_for_extras(home, robots)
        if attempt.sample is None or attempt.sample.home != home:
            attempt.sample = await self._draw(home, robots)
        try:
            await self._check(attempt.sample.addresses, _SAMPLED, until=method.FIRST_PASS_UNTIL)
        finally:
            attempt.first = self._seen(attempt.sample.addresses)
        if method.deserves_a_second_pass(attempt.first):
            await asyncio.sleep(method.PAUSE_SECONDS)
            await self._second_pass([url for url, seen in attempt.first.items() if seen.outcome != "other"])

    async def _look_for_extras(self, home: str, robots: Robots) -> None:
        named = []
        for sitemap in robots.sitemaps:
            with suppress(ValueError):
                named.append(urls.resolve(sitemap, home))
        origin, icons = urls.origin_of(home), self._icons.get(home, [])
        places = {
            "sitemap": [*filter(None, named)][:_MOST_TRIED] or [f"{origin}/sitemap.xml"],
            "icon": [*filter(None, icons)][:_MOST_TRIED] or [f"{origin}/favicon.ico"],
        }
        await self._check(
            [url for each in places.values() for url in each], Need.UNLINKED, method.PAGES_UNTIL
        )
        found = {name: any(map(self._is_a_file, each)) for name, each in places.items()}
        found["icon"] |= None in icons  # it is in the page itself
        self._attempt.found = {"robots_txt": robots.exists, **found}

    def _is_a_file(self, url: str) -> bool:
        answer = follow(url, self._scan.store.addresses.answer_of).answer
        return bool(answer and answer.works and not content.is_html(answer.content_type))

    async def _draw(self, home: str, robots: Robots) -> Sample:
        linked = [url for url, is_page in self._links[home].items() if is_page and url != home]
        pages = method.draw(filter(robots.allows, linked), method.MORE_PAGES)
        await self._check(pages, _SAMPLED | Need.PAGE, until=method.PAGES_UNTIL)
        read = [home, *(follow(url, self._scan.store.addresses.answer_of).final_url for url in pages)]
        holders = {url: page for page in reversed(read) for url in self._links.get(page, ())}
        drawn = method.draw(filter(robots.allows, holders), method.ADDRESSES)
        return Sample(method.VERSION, home, {url: holders[url] for url in drawn})

    async def _second_pass(self, verified: list[str]) -> None:
        chains = [follow(url, self._scan.store.addresses.answer_of) for url in verified]
        self._scan.frontier.ask_again(
            url for chain in chains for url in (*(hop.url for hop in chain.hops), chain.final_url)
        )
        try:
            await self._check_all()
        finally:
            self._attempt.second = self._seen(verified)

    async def _check(self, wanted: Iterable[str], needs: int, until: float) -> None:
        """`until` is a share of the deadline, after which no more requests begin."""
        for url in wanted:
            self._scan.frontier.want(url, needs, depth=1)
        assert self._scan.options.deadline
        ends_at = self._began + until * self._scan.options.deadline
        timer = asyncio.get_running_loop().call_at(ends_at, setattr, self._dispatcher, "halted", True)
        try:
            await self._check_all()
        finally:
            timer.cancel()
            self._dispatcher.halted = False

    def _seen(self, sampled: Iterable[str]) -> dict[str, Seen]:
        judge, seen = Judge(self._scan.store, self._scan.scope), {}
        for url in sampled:
            address = self._scan.store.addresses.find(url)
            assert address
            decision = judge.decide(address)
            outcome = method.outcome_of(decision.verdict, was_checked=not decision.not_checked)
            if decision.not_checked:
                answer = f"Not checked ({WHY_NOT_CHECKED[decision.not_checked]})"
            else:
                answer = decision.verdict.message if decision.verdict and outcome != "works" else "Works"
            seen[url] = Seen(outcome, without_private_address(answer))
        return seen


def without_private_address(message: str) -> str:
    """A ranking is public, and what a name leads to in the scanner's network is not."""
    return re.sub(r"(?<=private network address) \([^)]*\)", "", message)
