"""Turns the end of a request into a stored result or a skip."""

from collections.abc import Callable, Iterable

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from linkcheck.core.facts import FORBIDDEN, Address, Need, Skip
from linkcheck.extract.parser_pool import ParserPool
from linkcheck.scan import Scan
from linkcheck.scheduler.recorder import Checked, Recorder
from linkcheck.soft404.prober import Soft404Prober
from linkcheck.spiders.reader import Reader
from linkcheck.suggestions.candidates import would_undo_a_verdict
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.fetch import exchange_at_end, send
from linkcheck.transport.request_state import RequestState, SkippedError


class Checker:
    def __init__(self, crawler: Crawler, before_recording: Callable[[Checked], None]) -> None:
        self._crawler = crawler
        self._scan = scan = Scan.of(crawler)
        self._before_recording = before_recording
        self._recorder = Recorder(scan, crawler.stats)
        self._parsers = ParserPool.shared()
        self.prober = Soft404Prober(scan, self._check_now)
        self.reader = Reader(scan, self._parsers, self.prober)

    async def process(
        self,
        request: Request,
        state: RequestState,
        outcome: Response | BaseException,
        more_links: Iterable[str],
    ) -> None:
        """For a scheduled request's response or exception."""
        assert state.address
        try:
            exchange = exchange_at_end(request, state, outcome, self._scan.network)
            if not exchange.is_reused:
                exchange.result.loaded_as = state.needs & Need.HOW_LOADED
            await self._read_and_record(state.address, exchange, more_links)
        except SkippedError as skipped:
            self._skip(state.address, skipped.why)

    async def _check_now(self, address: Address) -> None:
        """For a probe that a page's callback waits for."""
        reading = self._scan.frontier.reading(address.url, address.needs, address.depth)
        request = RequestState(address.url, address.needs, reading, address=address).to_request()
        try:
            await self._read_and_record(address, await send(self._crawler, request))
        except SkippedError as skipped:
            self._skip(address, skipped.why)

    async def _read_and_record(
        self, address: Address, exchange: Exchange, more_links: Iterable[str] = ()
    ) -> None:
        if self._scan.has_checked_all and would_undo_a_verdict(self._scan, address, exchange.result):
            self._recorder.skip(address, Skip.UNTRIED)
        else:
            checked = await self.reader.read(address, exchange, more_links)
            self.record(checked)
            await self.pass_text_on(checked, exchange)

    async def pass_text_on(self, checked: Checked, exchange: Exchange) -> None:
        """Gives the survey a recorded page's text, if it has asked for that."""
        if checked.wants_text and checked.document:
            self._scan.survey.learn_text(checked.document, await self.reader.lines_of(exchange))

    def record(self, checked: Checked) -> None:
        self._before_recording(checked)
        self._recorder.record(checked)

    def _skip(self, address: Address, why: Skip) -> None:
        self._scan.frontier.is_halted |= why is Skip.MAX_REQUESTS
        is_no_loss = self._scan.has_checked_all and why not in FORBIDDEN
        self._recorder.skip(address, Skip.UNTRIED if is_no_loss else why)

    def close(self) -> None:
        self._parsers.close()
