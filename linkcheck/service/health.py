"""The health of each of a user's sites, for the dashboard and the API."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from django.db.models import QuerySet

from linkcheck.service.models import Job, Project, Scan

TREND_SCANS = 12


class Health(Enum):
    """A site's health, worst first, with its label and colour."""

    FAILED = ("Scan failed", "bad")
    BROKEN = ("Broken links", "bad")
    INCOMPLETE = ("Incomplete scan", "doubt")
    UNSURE = ("To check by hand", "doubt")
    UNSCANNED = ("Not scanned yet", "plain")
    PARTLY_CHECKED = ("Fine as far as checked", "plain")
    HEALTHY = ("Healthy", "good")

    def __init__(self, label: str, tone: str) -> None:
        self.label = label
        self.tone = tone


class Bar(NamedTuple):
    scan: Scan
    broken: int
    percent: int


@dataclass
class Site:
    project: Project
    scans: list[Scan] = field(default_factory=list)  # latest first

    @property
    def active(self) -> Scan | None:
        return next((scan for scan in self.scans if scan.is_active), None)

    @property
    def reported(self) -> Scan | None:
        return next((scan for scan in self.scans if scan.report), None)

    @property
    def failed(self) -> Scan | None:
        """The latest scan that failed or has a report, if it failed."""
        ended = (scan for scan in self.scans if scan.report or scan.state == Job.State.FAILED)
        latest = next(ended, None)
        return latest if latest and latest.state == Job.State.FAILED else None

    @property
    def broken(self) -> int:
        return self.reported.report.broken if self.reported and self.reported.report else 0

    @property
    def health(self) -> Health:
        report = self.reported.report if self.reported else None
        if self.failed:
            return Health.FAILED
        if report is None:
            return Health.UNSCANNED
        if report.broken:
            return Health.BROKEN
        if not report.is_complete:
            return Health.INCOMPLETE
        if report.to_check:
            return Health.UNSURE
        return Health.PARTLY_CHECKED if report.has_gaps else Health.HEALTHY

    @property
    def trend(self) -> list[Bar]:
        """The number of broken addresses in each recent scan, oldest first."""
        counts = [(scan, scan.report.broken) for scan in self.scans if scan.report][:TREND_SCANS]
        most = max((broken for _, broken in counts), default=0)
        return [Bar(scan, broken, max(100 * broken // (most or 1), 8)) for scan, broken in reversed(counts)]


def sites_of(projects: QuerySet[Project]) -> list[Site]:
    """The projects with their scans, worst health first."""
    scans = defaultdict(list)
    found = Scan.objects.filter(project__in=projects).select_related("report")
    for scan in found.defer("options", "report__summary", "report__counts"):
        scans[scan.project_id].append(scan)
    order = list(Health)
    sites = [Site(project, scans[project.pk]) for project in projects]
    return sorted(sites, key=lambda site: (order.index(site.health), -site.broken, str(site.project).lower()))
