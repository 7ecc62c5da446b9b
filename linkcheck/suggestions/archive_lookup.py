"""Looks up dead external links in the Wayback Machine, slowly, and stops once it is rate-limited."""

from collections.abc import Iterator
from datetime import datetime

from scrapy.crawler import Crawler

from linkcheck.core import urls
from linkcheck.core.chains import follow
from linkcheck.core.facts import Need
from linkcheck.scan import Scan
from linkcheck.store.captures import Remembered
from linkcheck.suggestions import wayback
from linkcheck.suggestions.archive_pace import ArchivePace
from linkcheck.suggestions.suggester import Suggester
from linkcheck.suggestions.suggestion import is_dead
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.fetch import send
from linkcheck.transport.request_state import RequestState, SkippedError
from linkcheck.verdicts.decision import Decision
from linkcheck.verdicts.judge import Judge

MAX_QUESTIONS = 200  # in one scan; the next goes on with the rest
_TIMEOUT_SECONDS = 30  # it is often slow
_FAILURES_IN_A_ROW = 3


async def ask_the_archive(crawler: Crawler, judge: Judge, suggestions: Suggester) -> None:
    scan = Scan.of(crawler)
    scan.store.captures.forget_old()
    pace = scan.front.archive_pace or ArchivePace()
    asked: set[str] = set()
    failures = 0
    for url, decision in _without_answer(scan, judge, suggestions):
        if url in asked or await scan.network.resolver.is_on_an_intranet(urls.parts_of(url).host):
            continue
        if not await pace.take_turn():
            return
        try:
            exchange = await _ask(crawler, url)
        except SkippedError:
            return
        captures = _captures_in(exchange)
        chosen = _choose(scan, captures, decision) if captures else None
        scan.store.captures.remember(url, chosen, is_clear=captures is not None)
        scan.save()
        asked.add(url)
        failures = failures + 1 if captures is None else 0
        if exchange.result.is_blocked:  # continuing after a 429 gets this machine banned
            await pace.note_refusal()
            return
        if failures == _FAILURES_IN_A_ROW or len(asked) == MAX_QUESTIONS:
            return


def _without_answer(scan: Scan, judge: Judge, suggestions: Suggester) -> Iterator[tuple[str, Decision]]:
    """Yields the URLs to look up, earlier failures last, or those could use up every scan."""
    captures = scan.store.captures
    for address in sorted(scan.store.addresses.failing(), key=lambda each: captures.last_asked(each.url)):
        decision = judge.decide(address)
        if not (decision.verdict and is_dead(decision.verdict) and suggestions.is_for_the_archive(address)):
            continue
        for url in suggestions.to_look_up(decision.chain):
            if not captures.find(url) and not suggestions.moves.search(address, decision).found:
                yield url, decision
            if captures.find(url) != Remembered(None):  # only "no copy" is a reason to ask about the next
                break


def _captures_in(exchange: Exchange) -> list[wayback.Capture] | None:
    """None unless the answer is clear."""
    if exchange.result.works:
        return wayback.captures_in(exchange.body)
    error = exchange.header(wayback.ERROR_HEADER) + exchange.body.decode(errors="replace")
    return [] if wayback.is_exclusion(exchange.status, error) else None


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
