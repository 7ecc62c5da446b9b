"""`scrapy crawl site -a lease=ADDRESS`: one job of the service."""

import asyncio
import os
import signal
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler, CrawlerProcessBase

from linkcheck.core.advice import (
    as_form_field,
)
from linkcheck.core.errors import as_scan_error
from linkcheck.extensions.progress import ProgressReader
from linkcheck.formats.view import Report
from linkcheck.node import records, wire
from linkcheck.node.client import Client
from linkcheck.node.outbox import BEAT_SECONDS, Outbox
from linkcheck.node.shared_pace import SharedPace
from linkcheck.node.wire import Kind
from linkcheck.options import Options
from linkcheck.ranking.records import Attempt, RankingJob
from linkcheck.runner import run_ranking_jobs, run_scan
from linkcheck.scan import Front, Scan
from linkcheck.store import journal


def run_job(process: CrawlerProcessBase, lease_url: str) -> None:
    """Claims the lease and runs its job. Raises ScanError."""
    client = Client(lease_url)
    orders = client.claim()
    with TemporaryDirectory(prefix="linkcheck-") as folder:
        _Job(client, Path(folder)).run(process, orders)


class _Job:
    def __init__(self, client: Client, folder: Path) -> None:
        self._client = client
        self._folder = folder
        self._progress = ProgressReader()
        self._can_be_stopped = self._has_crashed = False
        self._crawler: Crawler | None = None
        self._last_batch: tuple[Kind, Any] = (Kind.RELEASE, None)
        self._outbox = Outbox(client, folder, self._progress, self._stop)

    def run(self, process: CrawlerProcessBase, orders: dict[str, Any]) -> None:
        failure = None
        try:
            (self._measure if "attempt" in orders else self._scan_the_site)(process, orders)
        except Exception as error:
            failure = as_scan_error(error)
            if not self._was_interrupted:
                self._last_batch = (
                    Kind.FAILURE,
                    failure.message.spelled(as_form_field).replace(str(self._folder), "(the job's folder)"),
                )
        self._can_be_stopped = False
        # Scrapy's signal handlers are still installed, and would make the wait below uninterruptible.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        self._outbox.put(*self._last_batch)
        self._outbox.close()
        if failure:
            raise failure

    def _scan_the_site(self, process: CrawlerProcessBase, orders: dict[str, Any]) -> None:
        journal.rebuild(self._folder, self._client.stored_batches())
        given = orders["options"] | {"out": self._folder}
        if orders["rules"]:
            given["rules"] = self._folder / "rules.toml"
            given["rules"].write_text(orders["rules"], "utf-8")
        pace = SharedPace(self._client)
        front = Front(
            Options.parse(given), self._send_report, as_form_field, wants_items=False, archive_pace=pace
        )
        run_scan(process, front, self._attach)

    def _measure(self, process: CrawlerProcessBase, orders: dict[str, Any]) -> None:
        """Runs a ranking measurement. It is short and its passes belong together, so it is never resumed."""

        def send(attempt: Attempt) -> None:
            self._last_batch = (Kind.ATTEMPT, asdict(attempt))

        def why_not_measured(home: str) -> str:
            return str(self._client.ask("site", wire.pack(home)))

        job = RankingJob(Attempt.of(orders["attempt"]), why_not_measured, send)
        run_ranking_jobs(process, [(Options.parse(orders["options"]), job)], self._attach)

    def _attach(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._progress.attach(crawler)
        crawler.signals.connect(self._opened, signals.spider_opened)

    def _opened(self) -> None:
        self._can_be_stopped = True
        self._sending = asyncio.create_task(self._keep_sending_facts())

    @property
    def _was_interrupted(self) -> bool:
        has_begun = self._crawler and hasattr(self._crawler.spider, "scan")
        return bool(has_begun and self._scan.was_interrupted and not self._has_crashed)

    def _stop(self) -> None:
        """Stops the scan as Ctrl-C does, at most once. Called from the outbox's thread."""
        if self._can_be_stopped and not self._progress.read().is_reporting:
            self._can_be_stopped = False
            os.kill(os.getpid(), signal.SIGINT)

    @property
    def _scan(self) -> Scan:
        assert self._crawler
        return Scan.of(self._crawler)

    async def _keep_sending_facts(self) -> None:
        scan = self._scan
        while not (scan.failure or scan.is_closed or self._progress.read().is_reporting):
            if self._outbox.failure:  # perhaps from before the scan could be stopped
                self._stop()
            try:
                if scan.is_crawling and scan.front.on_report:  # a ranking keeps no store
                    self._send_facts()
            except Exception as error:
                self._has_crashed = True
                scan.fail(error)
                self._stop()
            await asyncio.sleep(BEAT_SECONDS)

    def _send_facts(self) -> None:
        """Sends the store's changes. The store is consistent between two awaits, and so is each batch."""
        self._scan.save()
        if changes := self._scan.store.journal.take_changes():
            self._outbox.put(Kind.FACTS, changes)

    def _send_report(self, report: Report) -> None:
        node_is_stopping = self._scan.stopped_by == "interrupted" and not self._outbox.is_cancelled
        if self._outbox.failure or node_is_stopping:
            return
        for batch in records.batches_of(report):
            self._outbox.put(Kind.REPORT, batch)
        for part in self._scan.store.journal.whole():
            self._outbox.put(Kind.STORE, part)
        self._last_batch = (Kind.RESULT, vars(report.summary))
