"""Runs scans as users do: `scrapy crawl site` in a process of its own."""

import csv
import json
import os
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tests.support.processes import environment, start_module

ROOT = Path(__file__).parents[2]
LISTS = ("broken_links", "broken_images", "internal_redirects", "check_by_hand")


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str
    out: Path

    @cached_property
    def report(self):
        return json.loads((self.out / "report.json").read_text("utf-8"))

    @cached_property
    def rows(self):
        return {row["url"]: row | {"list": name} for name in LISTS for row in self.report[name]}

    @property
    def reasons(self):
        return {url: row["reason"] for url, row in self.rows.items()}

    @property
    def not_checked(self):
        return {entry["url"]: entry["reason"] for entry in self.report["not_checked"]}

    @property
    def ending(self):
        return self.report["complete"], self.report["stopped_by"]

    @property
    def csv(self):
        with (self.out / "report.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    @property
    def html(self):
        return (self.out / "report.html").read_text("utf-8")


class Scanner:
    def __init__(self, folder, start):
        self.folder = folder
        self.out = folder / "out"
        self.defaults = {"start": start, "out": self.out, "allow_networks": "127.0.0.1/32"}
        self.env = environment(SCRAPY_SETTINGS_MODULE="linkcheck.settings")
        self.fork = True  # false for a real start, with its own imports and hash seed
        self._setup = ""

    def launch(self, *words, **options):
        for name, value in (self.defaults | options).items():
            words += () if value is None else ("-a", f"{name}={value}")
        return self.start("scrapy", "crawl", "site", *words)

    def run(self, module, *words):
        return self.finish(self.start(module, *words))

    def command(self, *words):
        """`linkcheck`, with the network of the tests allowed."""
        return self.run("linkcheck", *words, "--out", "out", "--allow-networks", "127.0.0.1/32")

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)

    def start(self, module, *words):
        pipes = {"text": True, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return start_module(
            module, *words, cwd=self.folder, env=self.env, setup=self._setup, fork=self.fork, **pipes
        )

    def finish(self, process):
        try:
            stdout, stderr = process.communicate(timeout=150)
        finally:
            process.kill()
        assert "Traceback" not in stdout + stderr, stdout + stderr
        return Result(process.returncode, stdout, stderr, self.out)

    def __call__(self, *words, **options):
        """A scan that must end with a report, and say nothing but its summary."""
        result = self.finish(self.launch(*words, **options))
        assert (result.status, result.stderr) == (0, "")
        assert result.report
        return result

    def refused(self, *words, **options):
        """A scan that must fail with one sentence, which is returned."""
        result = self.finish(self.launch(*words, **options))
        assert (result.status, result.stdout) == (2, "")
        assert len(result.stderr.splitlines()) == 1, result.stderr
        return result.stderr

    def set_constant(self, name, value):
        """Changes `package.module.NAME` in the scan's process. Copies made by `from ... import` stay."""
        self._setup += f"import {name.rpartition('.')[0]}\n{name} = {value!r}\n"

    def shorten_retry_pauses(self):
        self.set_constant("linkcheck.middlewares.retry.PAUSES", (0.1, 0.2))

    def shorten_outage_wait(self):
        self.set_constant("linkcheck.middlewares.network_outage.MAX_WAIT_SECONDS", 1)

    def add_settings(self, code):
        """Gives the scan a settings module of its own, which ends with this code."""
        (self.folder / "patched.py").write_text(f"from linkcheck.settings import *\n{code}")
        self.env["SCRAPY_SETTINGS_MODULE"] = "patched"

    def patch(self, code):
        """Runs this in the scan's process before the spider is imported, so after a real start."""
        self.add_settings(code)
        self.env["PYTHONPATH"] += os.pathsep + str(self.folder)
