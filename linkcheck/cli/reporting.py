"""`linkcheck report`"""

import io
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TextIO

from linkcheck.cli import display
from linkcheck.cli.config import options_from
from linkcheck.core.errors import ScanError
from linkcheck.formats import as_csv, as_json, terminal
from linkcheck.formats.files import RULE_FILES, WRITERS, write_files
from linkcheck.formats.terminal import Line
from linkcheck.formats.view import Report
from linkcheck.report import export
from linkcheck.report.build import stored_report
from linkcheck.store import database
from linkcheck.store.past_scans import reported_scan, reported_scans
from linkcheck.store.store import EarlierScan

_BY_ENDING = {
    ".html": "html",
    ".htm": "html",
    ".csv": "csv",
    ".json": "json",
    ".xml": "junit",
    ".md": "markdown",
}


def find_store(site: str | None, config: Path | None) -> Path:
    """Finds the store's folder. `site` is an `out` folder, or the scan's start. Raises ScanError."""
    if site and (Path(site) / database.FILE_NAME).is_file():
        return Path(site)
    try:
        return options_from({"start": [site]} if site else {}, config, to_scan=False).out
    except ScanError:
        stores = list(Path().glob(f"reports/*/{database.FILE_NAME}"))
        if site or config or Path("linkcheck.toml").exists():
            raise
        if len(stores) != 1:
            raise ScanError(
                "Name the site, or the folder that its scan wrote to: linkcheck report example.com"
            ) from None
        return stores[0].parent


def list_scans(out: Path) -> None:
    with reported_scans(out) as scans:
        display.show(
            Line("", f"{number:4}  {scan.record.began}  {_report(scan).headline}")
            for number, scan in scans.items()
        )


def write_report(
    out: Path, number: int | None, form: str | None, output: Path | None, everything: bool
) -> None:
    form = _choose_format(form, output, everything)
    with reported_scan(out, number) as scan:
        if everything:
            _emit(_exporter(scan, form), output)
        elif form != "terminal":
            _emit(partial(WRITERS[form], _report(scan)), output)
        elif output:
            lines = terminal.detailed_lines(_report(scan), out, None, None)
            _emit(partial(terminal.write_plain, (text for _, text in lines)), output)
        else:
            display.show(terminal.detailed_lines(_report(scan), out, None, None))


def _choose_format(form: str | None, output: Path | None, everything: bool) -> str:
    choices = ("csv", "json") if everything else ("terminal", *WRITERS)
    if form:
        form = _BY_ENDING.get(f".{form.lower()}", form.lower())
    elif output and output.name in RULE_FILES:
        form = RULE_FILES[output.name]
    else:
        form = _BY_ENDING.get(output.suffix.lower() if output else "", choices[0])
    if form not in choices:
        raise ScanError(f"The format must be {', '.join(choices[:-1])} or {choices[-1]}, not {form!r}.")
    return form


def _report(scan: EarlierScan) -> Report:
    assert scan.record.summary
    return stored_report(scan.record.summary, scan.findings)


def _exporter(scan: EarlierScan, form: str) -> Callable[[TextIO], None]:
    if next(scan.addresses.linked(working=True), None) is None:
        raise ScanError(
            f"Scan {scan.record.id} has kept only its report: export the latest scan's addresses."
        )
    report, addresses = _report(scan), export.checked_addresses(scan)
    if form == "json":
        return partial(as_json.write_checked, report, addresses)
    return partial(as_csv.write_checked, report, export.COLUMNS, addresses)


def _emit(write: Callable[[TextIO], None], output: Path | None) -> None:
    if output is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        write(sys.stdout)
        return
    try:
        write_files({output: write})
    except OSError as error:
        raise ScanError(f"Cannot write {output} ({error.strerror or error}): choose another place.") from None
