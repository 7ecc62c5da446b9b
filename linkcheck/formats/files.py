"""Writes output files atomically, so that none is ever seen half written."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TextIO

from linkcheck.core.errors import ScanError
from linkcheck.formats import (
    as_apache,
    as_csv,
    as_html,
    as_json,
    as_junit,
    as_markdown,
    as_nginx,
    as_redirects,
)
from linkcheck.formats.view import Report

WRITERS: dict[str, Callable[[Report, TextIO], None]] = {
    "csv": as_csv.write,
    "html": as_html.write,
    "json": as_json.write,
    "junit": as_junit.write,
    "markdown": as_markdown.write,
    "nginx": as_nginx.write,
    "apache": as_apache.write,
    "redirects": as_redirects.write,
}
RULE_FILES = {"redirects.nginx.conf": "nginx", "redirects.apache.conf": "apache", "_redirects": "redirects"}


def write_files(
    writers: Mapping[Path, Callable[[TextIO], object]],
    once_drafted: Callable[[], None] = lambda: None,
) -> None:
    """Writes all files or none: if one fails, or `once_drafted` does, none changes. Raises OSError."""
    drafts: dict[Path, Path] = {}
    try:
        for path, write in writers.items():
            if path.is_dir():
                raise IsADirectoryError(f"{path.name} is a folder")
            path.parent.mkdir(parents=True, exist_ok=True)
            target = path
            if path.is_file() or not path.exists():  # /dev/stdout, for one, cannot be replaced
                path = path.resolve()
                target = drafts[path] = path.with_name(f".{path.name}.part")
            with target.open("w", encoding="utf-8", newline="") as file:
                write(file)
        once_drafted()
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def require_writable(path: Path, what: str) -> None:
    """Raises ScanError unless the path is writable, so that a long scan is not wasted."""
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if nearest.is_dir() == (nearest == path) or not os.access(nearest, os.W_OK):
        raise ScanError(f"Cannot write {what} {path}: choose a place that is writable.")
