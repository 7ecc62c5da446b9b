"""What the spider, middlewares and pipelines share during one scan."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any, cast

from scrapy.crawler import Crawler

from linkcheck.core.advice import (
    Spelling,
    as_spider_argument,
)
from linkcheck.core.errors import ScanError, as_scan_error
from linkcheck.core.scope import Scope
from linkcheck.formats.files import require_writable
from linkcheck.formats.view import Report
from linkcheck.options import Options
from linkcheck.patterns.sessions import Sessions
from linkcheck.patterns.survey import Survey
from linkcheck.robots.files import RobotsFiles
from linkcheck.robots.rules import why_kept_out
from linkcheck.scheduler.cancellation import Cancellation
from linkcheck.scheduler.frontier import Frontier
from linkcheck.signin.trust import Trust
from linkcheck.soft404.error_page import ErrorPage
from linkcheck.store import database
from linkcheck.store.store import Store
from linkcheck.suggestions.archive_pace import ArchivePace
from linkcheck.suggestions.rules import Rules
from linkcheck.transport.network import Network

if TYPE_CHECKING:  # these are imported only when used
    from linkcheck.rendering.renderer import Renderer
    from linkcheck.report.baseline import Baseline
    from linkcheck.report.build import ReportBuilder


@dataclass(frozen=True)
class Front:
    """What the program that runs a scan wants of it: a command, the Python API or a node of the service."""

    options: Options | None = None  # in place of the spider's arguments
    on_report: Callable[[Report], None] | None = None  # called while the report can be read
    spelling: Spelling = as_spider_argument  # of the options that the report advises
    wants_items: bool = True
    shows_outcome: bool = False  # or else the spider logs a failure
    archive_pace: ArchivePace | None = None  # if other scans share the Wayback Machine's rate limit


@dataclass(frozen=True)
class Customisation:
    """What a user has added to the scan's own components."""

    modules: frozenset[str] = frozenset()
    sees_responses: bool = False


class Scan:
    def __init__(self, options: Options, front: Front, customisation: Customisation) -> None:
        """Checks the output files and opens the store. Raises ScanError."""
        self.options = options
        self.front = front
        self.customisation = customisation
        for path in filter(
            None, (options.junit, options.markdown, options.baseline if options.update_baseline else None)
        ):
            require_writable(path, "the file")
        self.baseline: Baseline | None = None
        if options.baseline:
            from linkcheck.report import baseline  # most scans have none, and are spared the import

            self.baseline = baseline.Baseline(options.baseline, options.update_baseline, date.today())
        rules = Rules()
        if options.rules:
            from linkcheck.suggestions.rules_file import read_rules  # likewise

            rules = read_rules(options.rules, options.staging)
        self.network = Network(options, customisation.sees_responses)
        self.scope = Scope(
            self.network.credentials,
            options.exclude,
            options.include,
            options.external,
            options.fragments,
            options.inspect,
            options.pdf,
            trust=Trust(options.trust),
            rules=rules,
            staging=options.staging,
        )
        self.robots = RobotsFiles()
        self.store = Store(options.out, options.start.url, options.mode, options.resume)
        self.frontier = Frontier(self.store, self.scope, options, self.network.hosts.mark_due)
        self.survey = Survey(self.store, self.scope, options, self.frontier)
        self.sessions = Sessions(keeps_cookies=not self.scope.signed_in)
        self.renderer: Renderer | None = None
        self.error_page: ErrorPage | None = None  # if the site has soft 404s
        self.cancellation = Cancellation()
        self.started = False  # the start page has been read
        self.is_crawling = False  # the start page has been accepted, so the store is worth keeping
        # Only the crawl's own end changes this, so no other ending can pass for a complete scan.
        self.stopped_by: str | None = "interrupted"
        self.report: Report | None = None
        self.report_builder: ReportBuilder | None = None
        self.is_closed = False
        self.was_interrupted = False  # known once the spider has closed
        self.failure: ScanError | None = None

    @staticmethod
    def of(crawler: Crawler) -> "Scan":
        return cast(Scan, cast(Any, crawler.spider).scan)

    @property
    def has_checked_all(self) -> bool:
        """Whether all links within the limits are checked. Later requests serve only suggestions."""
        return self.stopped_by is None

    @property
    def needs_every_body(self) -> bool:
        """Whether the links stored for an unchanged page may not be all that this scan would find in it."""
        return self.options.render or self.customisation.sees_responses

    def notes(self) -> list[str]:
        """Notes for the report that cannot be derived from the store."""
        notes = [
            f"Nothing at {origin} was checked: {why_kept_out(origin, why)}."
            for origin, why in self._robots_errors().items()
        ]
        return notes + (self.renderer.notes() if self.renderer else [])

    def _robots_errors(self) -> dict[str, str]:
        return self.robots.errors() if self.options.robots else {}

    def save(self) -> None:
        """Commits the store, unless the crawl has failed: the facts in hand may then be partial."""
        if self.failure is None or self.report:
            progress = self.store.scan.progress
            progress.requests, progress.back_off = self.network.requests_sent, self.network.hosts.back_off()
            progress.unread_robots = {
                f"{origin}/robots.txt": why for origin, why in self._robots_errors().items()
            }
            self.store.commit()

    def fail(self, error: BaseException) -> None:
        """Records the scan's first error. The Shutdown extension then closes the spider."""
        if self.failure is not None:
            return
        if isinstance(error, sqlite3.OperationalError) or type(error) is sqlite3.DatabaseError:
            self.failure = database.explain(self.options.out, error)
        else:
            self.failure = as_scan_error(error, self.customisation.modules)
