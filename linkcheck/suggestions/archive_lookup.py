"""Looks up dead external links in the Wayback Machine, slowly, and stops once it is rate-limited."""

import asyncio
from collections.abc import Iterator
from datetime import datetime

from scrapy.crawler import Crawler

from linkcheck.core import urls
from linkcheck.core.chains import follow
from linkcheck.core.facts import Address, Need
from linkcheck.scan import Scan
from linkcheck.suggestions import wayback
from linkcheck.suggestions.suggester import Suggester
from linkcheck.suggestions.suggestion import is_dead
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.fetch import send
from linkcheck.transport.request_state import RequestState, SkippedError
from linkcheck.verdicts.judge import Decision, Judge

PAUSE_SECONDS = 2.5  # it allows 30 requests a minute
MAX_QUESTIONS = 200  # in one scan; the next goes on with the rest
_TIMEOUT_SECONDS = 30  # it is often slow
_FAILURES_IN_A_ROW = 3


async def ask_the_archive(crawler: Crawler, judge: Judge, suggestions: Suggester) -> None:
    scan = Scan.of(crawler)
    scan.store.captures.forget_old()
    asked = failures = 0
    for address, decision in _without_answer(scan, judge, suggestions):
        if await scan.network.resolver.is_on_an_intranet(urls.parts_of(address.url).host):
            continue
        await asyncio.sleep(PAUSE_SECONDS if asked else 0)
        try:
            exchange = await _ask(crawler, address.url)
        except SkippedError:
            return
        captures = wayback.captures_in(exchange.body) if exchange.result.works else None
        chosen = _choose(scan, captures, decision) if captures else None
        scan.store.captures.remember(address.url, chosen, is_clear=captures is not None)
        scan.save()
        asked, failures = asked + 1, failures + 1 if captures is None else 0
        # Continuing after a 429 gets this machine banned.
        if exchange.result.is_blocked or failures == _FAILURES_IN_A_ROW or asked == MAX_QUESTIONS:
            return


def _without_answer(scan: Scan, judge: Judge, suggestions: Suggester) -> Iterator[tuple[Address, Decision]]:
    """Yields the dead links to look up, earlier failures last, or those could use up every scan."""
    failing = scan.store.addresses.failing()
    for address in sorted(failing, key=lambda each: scan.store.captures.last_asked(each.url)):
        decision = judge.decide(address)
        if (
            decision.verdict
            and is_dead(decision.verdict)
            and suggestions.is_for_the_archive(address)
            and not scan.store.captures.find(address.url)
            and not suggestions.moves.search(address, decision).found
        ):
            yield address, decision


async def _ask(crawler: Crawler, url: str) -> Exchange:
    state = RequestState(wayback.cdx_query_url(url), Need.UNLINKED | Need.RAW, Need.RAW)
    state.is_control = state.retries_are_over = state.fixed_method = True
    state.min_timeout = _TIMEOUT_SECONDS
    return await send(crawler, state.to_request())


def _choose(scan: Scan, captures: list[wayback.Capture], decision: Decision) -> wayback.Capture:
    url, store = decision.chain.url, scan.store
    dates = [store.scan.began, *(row.first_seen for row in store.history.previous_rows(url))]
    pretends = bool(decision.chain.result and decision.chain.result.works)
    return wayback.choose(
        captures, _last_worked(scan, url), datetime.fromisoformat(min(dates)).timestamp(), pretends
    )


def _last_worked(scan: Scan, url: str) -> float | None:
    for earlier in scan.store.earlier_facts():
        result = follow(url, earlier.addresses.result_of).result
        if result and result.works and earlier.findings.list_of(url) in (None, "external_redirects"):
            return result.checked_at
    return None
