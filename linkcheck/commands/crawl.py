"""`scrapy crawl`, ending in a summary or one sentence, and an exit status that tells which."""

import argparse
import asyncio
import gc
import logging
import shlex
import sys
from collections import defaultdict
from pathlib import Path
from typing import TextIO

from scrapy.commands import crawl
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError

from linkcheck.core.errors import NO_SCAN, ScanError, as_scan_error
from linkcheck.core.urls import hide_password
from linkcheck.formats.terminal import printable
from linkcheck.options import going_on
from linkcheck.scan import Scan

logger = logging.getLogger("linkcheck")


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        given = list(opts.spargs)
        super().process_options(args, opts)
        if opts.logfile:
            self._require_writable(Path(opts.logfile))
        # Scrapy keeps only the last value of an argument that is repeated.
        opts.spargs = defaultdict(list)
        for argument in given:
            name, _, value = argument.partition("=")
            opts.spargs[name.strip()].append(value)

    def _require_writable(self, log: Path) -> None:
        try:
            log.open("a").close()
        except OSError as error:
            print(f"Cannot write the log {log} ({error.strerror}): choose another place.", file=sys.stderr)
            sys.exit(NO_SCAN)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if args != ["site"]:
            raise UsageError("the spider is called site: scrapy crawl site -a start=https://example.com")
        try:
            outcome = self._scan(opts)
        except Exception as error:
            failure = as_scan_error(error)
            logger.debug("The cause:", exc_info=failure)
            self._say(printable(str(failure)), sys.stderr, logging.ERROR)
            self.exitcode = NO_SCAN
        else:
            feeds = self._crawler.settings.getdict("FEEDS")
            piped = any(str(uri).startswith(("stdout:", "/dev/stdout")) for uri in feeds)
            self._say(outcome, sys.stderr if piped else sys.stdout, logging.WARNING)

    def _scan(self, opts: argparse.Namespace) -> str:
        arguments: dict[str, list[str]] = opts.spargs
        assert self.crawler_process
        self._crawler: Crawler = self.crawler_process.create_crawler("site")
        job = arguments.pop("_job", [None])[0]
        crawl_task = self.crawler_process.crawl(self._crawler, arguments, _job=job)
        # A scan makes many small objects and few cycles; collecting less often saves time.
        gc.freeze()
        gc.set_threshold(20_000)
        self.crawler_process.start()

        assert isinstance(crawl_task, asyncio.Task)
        if not crawl_task.done() or crawl_task.cancelled():
            raise ScanError("The scan was stopped before it could write its report: run it again.")
        crawl_task.result()
        scan = Scan.of(self._crawler)
        if scan.failure or not scan.summary:
            raise scan.failure or ScanError("The scan ended without a report: check ITEM_PIPELINES.")
        if scan.summary.complete:
            return scan.outcome
        words = ["scrapy", "crawl", "site"]
        for name, value in going_on(arguments, scan.summary.stopped_by):
            words += ["-a", f"{name}={value}"]
        for flag, feeds in (("-o", opts.output), ("-O", opts.overwrite_output)):
            words += [word for feed in feeds or () for word in (flag, hide_password(feed))]
        return f"{scan.outcome}\nTo go on: {printable(shlex.join(words))}"

    def _say(self, text: str, stream: TextIO, level: int) -> None:
        encoding = stream.encoding or "utf-8"
        print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)
        if self.settings and self.settings["LOG_FILE"]:  # as under Scrapyd, where it is all that users see
            logger.log(level, text)
