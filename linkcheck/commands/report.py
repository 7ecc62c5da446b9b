"""`scrapy report`: writes a stored scan's report again."""

import argparse
import sys
from pathlib import Path

from scrapy.commands import ScrapyCommand

from linkcheck.core.errors import NO_SCAN, ScanError
from linkcheck.formats.files import write_files
from linkcheck.report.build import stored_report
from linkcheck.store.archive import reported_scans
from linkcheck.store.database import cannot_write


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "OUT [SCAN FOLDER]"

    def short_desc(self) -> str:
        return "List the scans stored in OUT, or write the report of one into FOLDER"

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        try:
            match args:
                case [out]:
                    _list(Path(out))
                case [out, number, folder]:
                    _write(Path(out), number, Path(folder))
                case _:
                    raise ScanError(f"Usage: scrapy report {self.syntax()}")
        except ScanError as error:
            print(error, file=sys.stderr)
            self.exitcode = NO_SCAN


def _list(out: Path) -> None:
    with reported_scans(out) as scans:
        for number, (summary, findings) in scans.items():
            print(f"{number:4}  {summary.date}  {stored_report(summary, findings).headline}")


def _write(out: Path, number: str, folder: Path) -> None:
    with reported_scans(out) as scans:
        if not number.isdecimal() or int(number) not in scans:
            raise ScanError(f"{out} holds no scan {number}: it has {min(scans)} to {max(scans)}.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            write_files(stored_report(*scans[int(number)]), folder)
        except OSError as error:
            raise cannot_write(folder, error) from None
    print(f"Report: {folder / 'report.html'}")
