"""The API's request and response schemas."""

import datetime
from typing import Any, Literal, Self

from ninja import Field, Schema
from pydantic import BaseModel, ConfigDict

from linkcheck.service import lifecycle
from linkcheck.service.health import Site
from linkcheck.service.models import Scan
from linkcheck.service.project_form import SECRETS


class FieldError(Exception):
    def __init__(self, fields: dict[str, list[str]]) -> None:
        super().__init__()
        self.fields = fields


class ProjectIn(BaseModel):
    """A project's settings. Fields that are left out stay as they are."""

    model_config = ConfigDict(extra="forbid")

    start: str = Field("", description="The site's address. A new project needs it.")
    name: str = ""
    options: dict[str, bool | int | float | str | list[str] | None] = Field(
        {}, description="Scan options by name. null restores the default.", examples=[{"fragments": True}]
    )
    rules: str = Field("", description="The text of a rules file.")
    login: str = Field("", description="user:password. An empty text removes it, as for header and webhook.")
    header: str = Field("", description="Name: value, one per line.")
    webhook: str = ""
    send_email: bool = False
    schedule: Literal["never", "daily", "weekly"] = "never"
    weekday: int = Field(1, description="1 is Monday.")
    time: str = "03:00"
    time_zone: str = "UTC"


class ScanOut(Schema):
    id: int
    project: int
    state: Literal["queued", "running", "done", "cancelled", "failed"]
    error: str
    queued_at: datetime.datetime
    started_at: datetime.datetime | None
    ended_at: datetime.datetime | None
    progress: dict[str, Any] = Field(description="pages, checked, broken and queued, while it runs.")
    complete: bool | None = Field(description="Whether it covered the site. null without a report.")
    broken: int | None = Field(description="Broken addresses that are not marked.")
    to_check: int | None

    @classmethod
    def of(cls, scan: Scan, **more: Any) -> Self:
        report = scan.report
        times = {name: getattr(scan, name) for name in ("queued_at", "started_at", "ended_at")}
        found = (report.is_complete, report.broken, report.to_check) if report else (None, None, None)
        totals = dict(zip(("complete", "broken", "to_check"), found, strict=True))
        ids = {"id": scan.pk, "project": scan.project_id}
        return cls.model_validate(
            ids
            | times
            | totals
            | more
            | {"state": scan.state, "error": scan.error, "progress": scan.progress}
        )


class ScanInFull(ScanOut):
    can_resume: bool
    summary: dict[str, Any] | None = Field(description="The head of report.json.")
    counts: dict[str, Any] | None

    @classmethod
    def of(cls, scan: Scan, **more: Any) -> Self:
        report = scan.report
        summary, counts = (report.summary, report.counts) if report else (None, None)
        return super().of(scan, can_resume=lifecycle.can_resume(scan), summary=summary, counts=counts)


class ProjectOut(Schema):
    id: int
    start: str
    name: str
    options: dict[str, str]
    rules: str
    secrets: list[str] = Field(description="Which of login, header and webhook are stored.")
    send_email: bool
    schedule: str
    weekday: int
    time: datetime.time
    time_zone: str
    next_scan_at: datetime.datetime | None
    health: str = Field(
        description="failed, broken, incomplete, unsure, unscanned, partly_checked or healthy"
    )
    trend: list[int] = Field(description="Broken addresses in the latest scans, oldest first.")
    active_scan: int | None
    latest_report: int | None = Field(description="The id of the latest scan with a report.")

    @classmethod
    def of(cls, site: Site) -> Self:
        project = site.project
        derived = {
            "secrets": [name for name in SECRETS if getattr(project, f"sealed_{name}")],
            "health": site.health.name.lower(),
            "trend": [bar.broken for bar in site.trend],
            "active_scan": site.active and site.active.pk,
            "latest_report": site.reported and site.reported.pk,
        }
        return cls.model_validate({name: getattr(project, name, None) for name in cls.model_fields} | derived)


class Items(Schema):
    count: int = Field(description="Of all that match.")
    items: list[dict[str, Any]]


class Paging(Schema):
    offset: int = Field(0, ge=0, lt=2**31)
    limit: int = Field(100, ge=1, le=1000)


class MarkIn(Schema):
    state: Literal["checked", "ignored"] | None
