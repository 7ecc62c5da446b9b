"""`linkcheck START`"""

import logging
import os
import shlex
import sys
from pathlib import Path
from time import monotonic

from linkcheck.cli import display
from linkcheck.cli.config import options_from
from linkcheck.core.advice import (
    as_flag,
)
from linkcheck.core.errors import ScanError
from linkcheck.extensions.progress import ProgressReader
from linkcheck.formats import as_github, as_markdown, terminal
from linkcheck.formats.terminal import Line
from linkcheck.formats.view import Report
from linkcheck.items import Summary
from linkcheck.options import OPTIONS, Given, Options, resume_options
from linkcheck.runner import new_process, run_scan
from linkcheck.scan import Front
from linkcheck.verdicts.failing import exit_status

_ROWS_ON_A_TERMINAL, _ROWS_IN_A_LOG = 20, 1000


def scan(flags: Given, config: Path | None, debug: bool) -> int:
    """Runs a scan, shows its findings and returns the exit status. Raises ScanError."""
    began, options, progress = monotonic(), options_from(flags, config), ProgressReader()
    lines: list[Line] = []
    reports: list[Report] = []

    def on_report(report: Report) -> None:
        reports.append(report)
        if os.environ.get("GITHUB_ACTIONS") == "true":
            lines.extend(Line("", command) for command in as_github.annotations(report))
            lines.extend(_add_to_job_summary(report))
        most_rows = _ROWS_ON_A_TERMINAL if sys.stdout.isatty() else _ROWS_IN_A_LOG
        lines.extend(terminal.detailed_lines(report, options.out, monotonic() - began, most_rows))

    try:
        with display.live_progress(progress.read, wanted=not debug):
            run_scan(
                new_process(debug), Front(options, on_report, as_flag, wants_items=False), progress.attach
            )
    except ScanError as failure:
        logging.getLogger("linkcheck").debug("The cause:", exc_info=failure)
        raise
    summary = reports[0].summary
    if options.update_baseline:
        lines.append(Line("bold", f"Baseline: {options.baseline}"))
    if not summary.complete:
        lines.append(Line("bold", f"To go on: {_next_command(flags, config, options, summary)}"))
    display.show(lines)
    return exit_status(options.fail_on, summary.stats["failing"], summary.complete)


def _add_to_job_summary(report: Report) -> list[Line]:
    """Appends to the GitHub job summary. A failure is only a warning, as the findings matter more."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(path).open("a", encoding="utf-8") as file:
                as_markdown.write(report, file)
        except OSError as error:
            return [Line("yellow", f"Cannot write {path} ({error.strerror}): check GITHUB_STEP_SUMMARY.")]
    return []


def _next_command(flags: Given, config: Path | None, options: Options, summary: Summary) -> str:
    words = ["linkcheck", *(["--config", str(config)] if config else [])]
    for name, value in resume_options(flags, options, summary):
        flag = name.replace("_", "-")
        if name == "start":
            words.insert(1, value)
        elif OPTIONS[name].is_switch:
            words.append(f"--{flag}" if value == "true" else f"--no-{flag}")
        else:
            words += [f"--{flag}", value]
    return shlex.join(words)
