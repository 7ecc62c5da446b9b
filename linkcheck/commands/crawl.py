"""`scrapy crawl`, extended to print a summary or a one-line error, and to set the exit status."""

import argparse
import logging
import re
import shlex
import sys
from collections import defaultdict
from pathlib import Path
from time import monotonic
from typing import TextIO

from scrapy.commands import crawl
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError

from linkcheck.core.errors import NO_SCAN, ScanError
from linkcheck.core.urls import hide_password
from linkcheck.formats import terminal
from linkcheck.formats.view import Report
from linkcheck.items import Summary
from linkcheck.options import Options, resume_options
from linkcheck.runner import run_scan
from linkcheck.scan import Front, Scan
from linkcheck.spiders.site import SiteSpider

_MAY_HOLD_A_SECRET = re.compile(r"SECRET|PASS|KEY|TOKEN|HEADERS|AUTH|PROXY|URI|URL|FEEDS")

logger = logging.getLogger("linkcheck")


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        given = list(opts.spargs)
        super().process_options(args, opts)
        if opts.logfile:
            _require_writable(Path(opts.logfile))
        # Scrapy keeps only the last value of an argument that is repeated.
        opts.spargs = defaultdict(list)
        for argument in given:
            name, _, value = argument.partition("=")
            opts.spargs[name.strip()].append(value)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings and self.crawler_process
        spiders = self.crawler_process.spider_loader
        if len(args) != 1 or args[0] not in spiders.list():
            raise UsageError(
                f"name one of the spiders ({', '.join(spiders.list())}): scrapy crawl site -a start=https://example.com"
            )
        if not issubclass(spiders.load(args[0]), SiteSpider):
            opts.spargs = {name: values[-1] for name, values in opts.spargs.items()}
            super().run(args, opts)
            return
        try:
            summary = self._scan(args[0], opts)
        except ScanError as failure:
            logger.debug("The cause:", exc_info=failure)
            self._say([str(failure)], sys.stderr, logging.ERROR)
            self.exitcode = NO_SCAN
        else:
            piped = any(
                str(uri).startswith(("stdout:", "/dev/stdout")) for uri in self.settings.getdict("FEEDS")
            )
            self._say(summary, sys.stderr if piped else sys.stdout, logging.WARNING)

    def _scan(self, spider: str, opts: argparse.Namespace) -> list[str]:
        assert self.crawler_process
        job = opts.spargs.pop("_job", [None])[0]
        if lease := opts.spargs.get("lease"):
            from linkcheck.node.job import run_job  # only the service's jobs need it

            run_job(self.crawler_process, lease[0])
            return ["The job has ended, and the application has all that it found."]
        crawlers: list[Crawler] = []
        began, summary = monotonic(), list[str]()

        def summarise(report: Report) -> None:
            options = Scan.of(crawlers[0]).options
            summary.extend(text for _, text in terminal.lines(report, options.out, monotonic() - began))
            if not report.summary.complete:
                summary.append(f"To go on: {_next_command(spider, opts, options, report.summary)}")

        arguments = {name: values[0] if len(values) == 1 else values for name, values in opts.spargs.items()}
        run_scan(
            self.crawler_process,
            Front(on_report=summarise),
            crawlers.append,
            spider,
            arguments | {"_job": job},
        )
        return summary

    def _say(self, lines: list[str], stream: TextIO, level: int) -> None:
        terminal.write_plain(lines, stream)
        if self.settings and self.settings["LOG_FILE"]:  # as under Scrapyd, where it is all that users see
            logger.log(level, "\n".join(map(terminal.printable, lines)))


def _next_command(spider: str, opts: argparse.Namespace, options: Options, summary: Summary) -> str:
    words = ["scrapy", "crawl", spider]
    for name, value in resume_options(opts.spargs, options, summary):
        words += ["-a", f"{name}={value}"]
    for name, _, value in (setting.partition("=") for setting in opts.set):
        if not name.startswith("CLOSESPIDER_"):
            words += ["-s", f"{name}={'***' if _MAY_HOLD_A_SECRET.search(name) else value}"]
    for flag, feeds in (("-o", opts.output), ("-O", opts.overwrite_output)):
        words += [word for feed in feeds or () for word in (flag, hide_password(feed))]
    return shlex.join(words)


def _require_writable(log: Path) -> None:
    try:
        log.open("a").close()
    except OSError as error:
        print(f"Cannot write the log {log} ({error.strerror}): choose another place.", file=sys.stderr)
        sys.exit(NO_SCAN)
