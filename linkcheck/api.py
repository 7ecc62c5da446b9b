"""Scanning from Python."""

import json
import os
import pickle
import subprocess
import sys
from dataclasses import dataclass, fields
from pathlib import Path

from linkcheck.core.advice import (
    as_keyword,
)
from linkcheck.core.errors import NO_SCAN, ScanError
from linkcheck.items import Row, Summary
from linkcheck.options import LIFTABLE, Options
from linkcheck.verdicts.table import Listing

__all__ = ["Row", "ScanError", "ScanReport", "scan"]


@dataclass(kw_only=True)
class ScanReport(Summary):
    """report.json as objects. docs/report.md describes the fields."""

    broken_links: list[Row]
    broken_images: list[Row]
    internal_redirects: list[Row]
    check_by_hand: list[Row]
    external_redirects: list[Row]
    not_checked: list[dict[str, str]]
    resolved: list[dict[str, str]]
    out: Path  # where the report files are


def scan(start: str | os.PathLike[str], **options: object) -> ScanReport:
    """Scan a site or a build folder, write its report files, and return the report.

    The options are those of the command, with underscores; `None` lifts a limit. Each scan runs in a
    process of its own, so this can be called again and from any thread.

    Raises ScanError if there is no report.
    """
    given = {name: "none" if value is None and name in LIFTABLE else value for name, value in options.items()}
    parsed = Options.parse({"start": os.fspath(start), **given})
    child = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps(parsed),  # a command line would show any secret to other users
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONIOENCODING": "utf-8"},
        check=False,
    )
    if child.returncode:
        said = child.stderr.decode(errors="replace").strip().splitlines()
        raise ScanError(said[-1] if said else f"The scan's process ended with status {child.returncode}.")
    report = json.loads((parsed.out / "report.json").read_text("utf-8"))
    report |= {listing: [Row(**row) for row in report[listing]] for listing in Listing}
    report["out"] = parsed.out
    return ScanReport(**{each.name: report[each.name] for each in fields(ScanReport)})


def _scan_as_child() -> None:
    from linkcheck.runner import new_process, run_scan  # keeps Scrapy out of the caller's process
    from linkcheck.scan import Front

    try:
        run_scan(new_process(), Front(pickle.load(sys.stdin.buffer), spelling=as_keyword, wants_items=False))
    except ScanError as error:
        print(error.message.spelled(as_keyword), file=sys.stderr)
        sys.exit(NO_SCAN)


if __name__ == "__main__":
    _scan_as_child()
