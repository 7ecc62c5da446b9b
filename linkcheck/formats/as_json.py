"""report.json, one row a line."""

import json
from collections.abc import Iterable
from typing import Any, TextIO

from linkcheck.formats.view import Report
from linkcheck.verdicts.table import Listing

FORMAT = 1
_encode = json.JSONEncoder(ensure_ascii=False).encode


def write(report: Report, file: TextIO) -> None:
    _write_summary(report, file)
    for listing in Listing:
        _write_list(file, listing, map(vars, report.rows(listing)))
    _write_list(file, "not_checked", report.not_checked())
    _write_list(file, "resolved", report.resolved())
    file.write("\n}\n")


def write_checked(report: Report, addresses: Iterable[dict[str, Any]], file: TextIO) -> None:
    _write_summary(report, file)
    _write_list(file, "checked", addresses)
    file.write("\n}\n")


def _write_summary(report: Report, file: TextIO) -> None:
    file.write(f'{{\n"format": {FORMAT}')
    for name, value in vars(report.summary).items():
        file.write(f',\n"{name}": {_encode(value)}')


def _write_list(file: TextIO, name: str, entries: Iterable[dict[str, Any]]) -> None:
    file.write(f',\n"{name}": [')
    for index, entry in enumerate(entries):
        file.write(f"{',' if index else ''}\n  {_encode(entry)}")
    file.write("]")
