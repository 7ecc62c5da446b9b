"""Times each feature as a ratio to a plain scan in the same run: python -m tests.benchmarks.run [PAGES] [NAME ...]

Linux only, as memory is read from /proc. linkinator is included if it is on PATH.
"""

import contextlib
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.scanner import ROOT, Scanner
from tests.support.web import free_port


def resident_megabytes(pid):
    """Of a process and its children together, with shared memory counted once."""
    with contextlib.suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1024
        return own + sum(
            map(resident_megabytes, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())
        )
    return 0


def measure(process, statuses=(0, 1)):
    began, peak, sampled = time.monotonic(), 0, 0
    while process.poll() is None:
        if time.monotonic() - sampled > 0.25:
            peak, sampled = max(peak, resident_megabytes(process.pid)), time.monotonic()
        time.sleep(0.01)
    assert process.returncode in statuses, process.stderr and process.stderr.read()
    return time.monotonic() - began, peak


def workloads(site, pages):
    """By name: the options of a scan to run first, if any, and those of the scan that is timed."""
    return {
        "plain": (None, {}),
        "one page": (None, {"start": f"{site}/outside"}),
        "fragments": (None, {"fragments": "true"}),
        "rescan": ({}, {}),
        "resume from half": ({"max_pages": pages // 2}, {"resume": "true"}),
        "50,000 rows": (None, {"start": f"{site}/dead/50000"}),
        "5,000 hosts": (None, {"start": f"{site}/hosts/5000"}),
        "5,000 hosts, inspect": (None, {"start": f"{site}/hosts/5000", "inspect": "true"}),
        "5,000 hosts, cached": (
            {"start": f"{site}/hosts/5000"},
            {"start": f"{site}/hosts/5000", "cache_days": 1},
        ),
        "100 pages, render": (None, {"max_pages": 100, "max_requests": 300, "render": "true"}),
    }


def time_scan(site, first, options):
    with tempfile.TemporaryDirectory() as folder:
        scan = Scanner(Path(folder), f"{site}/page/0")
        scan.env.pop("PYTHONDONTWRITEBYTECODE", None)
        if first is not None:
            scan(**first)
        return measure(scan.launch(**options))


@contextlib.contextmanager
def generated_site(pages):
    """Yields its port."""
    port = free_port()
    serving = [sys.executable, "-m", "tests.benchmarks.site", str(port), str(pages)]
    with subprocess.Popen(serving, cwd=ROOT, stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            yield port
        finally:
            server.kill()


def main(pages=10_000, *names):
    pages = int(pages)
    with generated_site(pages) as port:
        site = f"http://127.0.0.1:{port}"
        timers = {
            name: lambda each=each: time_scan(site, *each) for name, each in workloads(site, pages).items()
        }
        if shutil.which("linkinator"):
            peer = [
                "linkinator",
                f"{site}/",  # it stays below its start
                "--recurse",
                "--skip",
                "^(?!http://127)",
                "--verbosity",
                "none",
            ]
            timers["linkinator"] = lambda: measure(subprocess.Popen(peer, stdout=subprocess.DEVNULL))
        print(f"| {pages:,} pages | Seconds | Ratio to plain | MB |\n|---|---|---|---|")
        plain = None
        for name in ["plain", *names] if names else timers:
            seconds, megabytes = timers[name]()
            plain = plain or seconds
            print(f"| {name} | {seconds:.1f} | {seconds / plain:.2f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
