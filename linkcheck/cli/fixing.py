"""`linkcheck fix`"""

import signal
import sys
import threading
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath

from linkcheck.cli import display
from linkcheck.cli.reporting import find_store
from linkcheck.core.errors import ScanError
from linkcheck.fix import diff, summary
from linkcheck.fix.plan import Change, Planner
from linkcheck.fix.replacements import Moves
from linkcheck.fix.sources import SourceError, Tree
from linkcheck.formats.terminal import write_plain
from linkcheck.store.past_scans import reported_scan

NOT_ALL_WRITTEN = 1  # the exit status


def fix(
    folder: Path, site: str | None, number: int | None, config: Path | None, write: bool, guesses: bool
) -> int:
    """Shows or applies the fixes, and returns the exit status. Raises ScanError."""
    tree = Tree(folder)
    out = _find_store(site, config)
    with reported_scan(out, number) as scan:
        assert scan.record.summary
        moves = Moves(scan.record.summary, scan.findings, guesses)
        plan = Planner(scan, moves, tree).plan()

    changes, failures = _write(tree, plan.changes) if write else (plan.changes, {})
    left = len(plan.changes) - len(changes) - len(failures)

    name_of = partial(_name_of, tree.root)
    _show_diff(changes, name_of)
    closing = [
        *summary.left_over(plan, moves, name_of),
        *summary.generated(tree.generated if plan.not_found else {}, name_of),
        *summary.files("Not written", failures, name_of),
        *summary.interrupted(changes, left, name_of),
        summary.verdict(changes, write),
    ]
    write_plain(closing, sys.stderr)
    return NOT_ALL_WRITTEN if failures or left else 0


def _write(tree: Tree, changes: list[Change]) -> tuple[list[Change], dict[PurePosixPath, str]]:
    """Writes the changes. Returns those written, and why others failed. Ctrl-C stops between files."""
    written, failures, is_stopped = [], {}, threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: is_stopped.set())
    for change in takewhile(lambda _: not is_stopped.is_set(), changes):
        try:
            tree.write(change.file, change.before, change.after)
        except SourceError as error:
            failures[change.file] = str(error)
        else:
            written.append(change)
    return written, failures


def _find_store(site: str | None, config: Path | None) -> Path:
    try:
        return find_store(site, config)
    except ScanError as error:
        raise ScanError(str(error).replace("linkcheck report ", "linkcheck fix SOURCE_DIR --site ")) from None


def _name_of(root: Path, file: PurePosixPath) -> str:
    """The file's name in the diff: from the current folder if possible, as a patch cannot use `..`."""
    here = Path.cwd()
    return str(root.relative_to(here).as_posix() / file if root.is_relative_to(here) else file)


def _show_diff(changes: list[Change], name_of: summary.Namer) -> None:
    if sys.stdout.isatty():
        display.show(line for change in changes for line in diff.as_lines(change, name_of(change.file)))
        return
    with display.piped_output():
        sys.stdout.buffer.writelines(diff.as_patch(change, name_of(change.file)) for change in changes)
