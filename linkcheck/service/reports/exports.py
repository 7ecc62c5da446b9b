"""A report as a download."""

from io import TextIOWrapper
from tempfile import TemporaryFile

from django.http import FileResponse, Http404
from django.utils.text import slugify

from linkcheck.formats.files import WRITERS
from linkcheck.service.models import Report
from linkcheck.service.reports import stored

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "html": "text/html; charset=utf-8",
}


def download(report: Report, form: str) -> FileResponse:
    if form not in MEDIA_TYPES:
        raise Http404
    text = TextIOWrapper(TemporaryFile(), "utf-8", newline="")  # noqa: SIM115 - the response closes it
    WRITERS[form](stored.whole(report), text)
    file = text.detach()
    file.seek(0)
    name = f"{slugify(report.scan.site.replace('.', '-'))}-{report.summary['date'][:10]}.{form}"
    return FileResponse(file, as_attachment=True, filename=name, content_type=MEDIA_TYPES[form])
