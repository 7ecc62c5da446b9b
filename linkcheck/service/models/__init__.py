"""What the service stores."""

from linkcheck.service.models.accounts import ApiToken, Limits, Usage
from linkcheck.service.models.jobs import ArchiveLimit, Job, Lease, Node
from linkcheck.service.models.projects import Alerted, Mark, Notice, Project, Scan, StoreBatch
from linkcheck.service.models.ranking import Measurement, RankedSite, Review
from linkcheck.service.models.reports import Entry, Finding, Page, Place, Report

__all__ = [
    "Alerted",
    "ApiToken",
    "ArchiveLimit",
    "Entry",
    "Finding",
    "Job",
    "Lease",
    "Limits",
    "Mark",
    "Measurement",
    "Node",
    "Notice",
    "Page",
    "Place",
    "Project",
    "RankedSite",
    "Report",
    "Review",
    "Scan",
    "StoreBatch",
    "Usage",
]
