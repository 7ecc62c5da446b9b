"""Times `linkcheck rank` on many sites against one: python -m tests.benchmarks.ranking [SITES] [PAGES]"""

import json
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.run import generated_site, measure
from tests.support.scanner import Scanner


def time_ranking(port, sites):
    with tempfile.TemporaryDirectory() as folder:
        scan = Scanner(Path(folder), None)
        scan.env.pop("PYTHONDONTWRITEBYTECODE", None)
        scan.write({"sites.txt": "\n".join(f"http://h{n}.test:{port}" for n in range(sites))})
        seconds, megabytes = measure(scan.start("linkcheck", "rank", "sites.txt", "--out", "out"))
        entries = json.loads((scan.out / "ranking.json").read_text())["sites"]
    assert [(entry["sample_size"], entry["unknown"]) for entry in entries] == [(200, 0)] * sites
    return seconds, megabytes


def main(sites=100, pages=1000):
    print("| Sites | Seconds | Ratio to one | MB |\n|---|---|---|---|")
    with generated_site(int(pages)) as port:
        one = None
        for count in (1, int(sites)):
            seconds, megabytes = time_ranking(port, count)
            one = one or seconds
            print(f"| {count} | {seconds:.1f} | {seconds / one:.2f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
