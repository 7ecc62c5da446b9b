"""Reports of moved pages, made without a scan."""

import io
from collections import Counter

from ada_url import URL

from linkcheck.formats.files import WRITERS
from linkcheck.formats.view import Report
from linkcheck.items import Row, Summary
from linkcheck.verdicts.table import Listing

SITE = "https://site.test"


def spelled(address):
    """As a scan would report it. A path is on the site."""
    return URL(SITE + address if address.startswith("/") else address).href


def moved(old, new, guess=False, **fields):
    suggestion = {
        "action": "move",
        "url": spelled(new),
        "basis": "similar",
        "guess": guess,
        "evidence": "So.",
    }
    return Row(**{"url": spelled(old), "status": 404, "suggestion": suggestion} | fields)


def rules(form, links, start=f"{SITE}/", folder=None, site_url=None, **other_lists):
    summary = Summary(
        start=start,
        folder=folder,
        site_url=site_url,
        scan=1,
        date="2025-01-01",
        previous_date=None,
        complete=True,
        stopped_by=None,
        notes=[],
        stats={},
        trend=[],
    )
    lists = {Listing.BROKEN_LINKS: links} | other_lists
    report = Report(
        summary, Counter(), Counter(), Counter(), 0, lambda name: iter(lists.get(name, ())), None, None, None
    )
    file = io.StringIO()
    WRITERS[form](report, file)
    return file.getvalue()


def active_lines(text):
    return [line for line in text.splitlines() if line and not line.startswith("#")]
