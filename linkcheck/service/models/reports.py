"""A scan's report, in tables that can be filtered and paged.

Rows and pages are numbered within their report, so that a node can refer to them without asking for ids.
"""

from django.db import models

from linkcheck.service.models.jobs import Lease


class Report(models.Model):
    scan = models.ForeignKey("Scan", models.CASCADE, related_name="reports")
    staged_by = models.OneToOneField(Lease, models.CASCADE, null=True, help_text="Until it has all arrived.")
    summary = models.JSONField(default=dict)
    counts = models.JSONField(default=dict, help_text="Of rows by list, and the other totals.")
    is_complete = models.BooleanField(default=False)
    has_gaps = models.BooleanField(default=False, help_text="Something was not checked, or there is a note.")
    # These two leave out what is marked.
    broken = models.PositiveIntegerField(default=0)
    to_check = models.PositiveIntegerField(default=0)


class Finding(models.Model):
    """A report row. Rows are numbered list by list, most pages first."""

    report = models.ForeignKey(Report, models.CASCADE, db_index=False)
    number = models.PositiveIntegerField()
    key = models.CharField(max_length=64, help_text="The digest of its address.")
    listing = models.CharField(max_length=20)
    reason = models.CharField(max_length=30)
    certainty = models.CharField(max_length=10)
    kind = models.CharField(max_length=12)
    internal = models.BooleanField()
    change = models.CharField(max_length=10)
    action = models.CharField(max_length=10)
    mark = models.CharField(max_length=10, blank=True)
    first_seen = models.CharField(max_length=32)
    url = models.TextField()
    message = models.TextField()
    words = models.TextField(help_text="What a search looks into, in lower case.")
    packed = models.BinaryField(help_text="The whole row.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["report", "number"], name="finding_by_number"),)
        indexes = (
            models.Index(fields=["report", "key"], name="finding_by_key"),
            models.Index(fields=["report", "listing", "certainty", "number"], name="finding_by_certainty"),
        )


class Page(models.Model):
    """A page that links to a listed address."""

    report = models.ForeignKey(Report, models.CASCADE, db_index=False)
    number = models.PositiveIntegerField()
    url = models.TextField()
    title = models.TextField()
    broken = models.PositiveIntegerField()
    listed = models.PositiveIntegerField()
    words = models.TextField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["report", "number"], name="page_by_number"),)


class Place(models.Model):
    """Where a row's address is written. Their ids go row by row, nearest page first."""

    report = models.ForeignKey(Report, models.CASCADE, db_index=False)
    finding = models.PositiveIntegerField()
    page = models.PositiveIntegerField()
    raw = models.TextField()
    element = models.TextField()
    attribute = models.TextField()
    kind = models.CharField(max_length=12)
    text = models.TextField()
    pdf_page = models.PositiveIntegerField(null=True)

    class Meta:
        indexes = (
            models.Index(fields=["report", "finding", "id"], name="place_by_finding"),
            models.Index(fields=["report", "page", "finding"], name="place_by_page"),
        )


class Entry(models.Model):
    """An address that is resolved, or was not checked."""

    report = models.ForeignKey(Report, models.CASCADE, db_index=False)
    listing = models.CharField(max_length=20)
    key = models.CharField(max_length=64)
    reason = models.CharField(max_length=30)
    fields = models.JSONField()
    words = models.TextField()

    class Meta:
        indexes = (models.Index(fields=["report", "listing", "id"], name="entry_in_order"),)
