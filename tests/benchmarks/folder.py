"""Times a build folder through each interface, beside lychee: python -m tests.benchmarks.folder FOLDER

lychee is included if it is on PATH.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.run import measure

RUNS = 5
FROM_PYTHON = "import sys, linkcheck.api; linkcheck.api.scan(sys.argv[1], external=False)"


def commands(folder):
    found = {
        "command": [sys.executable, "-m", "linkcheck", folder, "--no-external"],
        "Python function": [sys.executable, "-c", FROM_PYTHON, folder],
    }
    if shutil.which("lychee"):
        found["lychee"] = [
            "lychee",
            "--offline",
            "--no-progress",
            "--root-dir",
            folder,
            f"{folder}/**/*.html",
        ]
    return found


def time_once(command):
    with tempfile.TemporaryDirectory() as scratch:
        process = subprocess.Popen(command, cwd=scratch, stdout=subprocess.DEVNULL)
        return measure(process, statuses=(0, 2) if command[0] == "lychee" else (0, 1))


def main(folder):
    contenders = commands(str(Path(folder).resolve()))
    rounds = [{name: time_once(command) for name, command in contenders.items()} for _ in range(RUNS)]
    print("| | Seconds | Ratio to the command | MB |\n|---|---|---|---|")
    first = None
    for name in contenders:
        seconds, megabytes = map(statistics.median, zip(*(each[name] for each in rounds), strict=True))
        first = first or seconds
        print(f"| {name} | {seconds:.2f} | {seconds / first:.2f} | {megabytes:.0f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
