"""Writes the report files, so that none is ever seen half written."""

from pathlib import Path

from linkcheck.formats import as_csv, as_html, as_json
from linkcheck.formats.view import Report

_WRITERS = {"report.csv": as_csv.write, "report.html": as_html.write, "report.json": as_json.write}


def write_files(report: Report, folder: Path) -> None:
    """If one cannot be written, the earlier report stays as it was."""
    drafts = {name: folder / f".{name}.part" for name in _WRITERS}
    try:
        for name, write in _WRITERS.items():
            if (folder / name).is_dir():
                raise IsADirectoryError(f"{name} is a folder")
            with drafts[name].open("w", encoding="utf-8", newline="") as file:
                write(report, file)
        for name, draft in drafts.items():
            draft.replace(folder / name)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
