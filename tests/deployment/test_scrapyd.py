import json
import subprocess
import sys
from pathlib import Path
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.processes import environment
from tests.support.web import free_port, wait_until

PROGRAMS = Path(sys.executable).parent


class Scrapyd:
    def __init__(self, folder):
        self.folder, self.url = folder, f"http://127.0.0.1:{free_port()}/"

    def get(self, path, **form):
        data = urlencode(form).encode() if form else None
        with build_opener(ProxyHandler({})).open(self.url + path, data, timeout=60) as answer:
            return answer.read().decode()

    def is_up(self):
        try:
            return "ok" in self.get("daemonstatus.json")
        except URLError:
            return False

    def run(self, **arguments):
        job = json.loads(self.get("schedule.json", project="linkcheck", spider="site", **arguments))["jobid"]
        wait_until(lambda: json.loads(self.get(f"status.json?job={job}"))["currstate"] == "finished")
        return job


@pytest.fixture
def scrapyd(tmp_path):
    daemon = Scrapyd(tmp_path / "daemon")
    daemon.folder.mkdir()
    port = daemon.url.rsplit(":", 1)[1].strip("/")
    (daemon.folder / "scrapyd.conf").write_text(
        f"[scrapyd]\nhttp_port = {port}\nitems_dir = items\njobs_dir = jobs\npoll_interval = 0.2\n"
    )
    with (daemon.folder / "daemon.log").open("w") as log:
        process = subprocess.Popen(
            [PROGRAMS / "scrapyd"], cwd=daemon.folder, env=environment(), stdout=log, stderr=log
        )
    try:
        wait_until(daemon.is_up)
        yield daemon
    finally:
        process.terminate()
        process.wait(30)


def test_deploy_and_schedule(web, checkout, scrapyd):
    web.page("/", "/gone")
    config = checkout / "scrapy.cfg"
    config.write_text(config.read_text().replace("http://localhost:6800/", scrapyd.url))
    # This tells the egg from the package that is installed beside Scrapyd.
    template = checkout / "linkcheck/formats/templates/report.html"
    template.write_text(template.read_text("utf-8") + "<!-- from the egg -->", "utf-8")
    deployed = subprocess.run(
        [PROGRAMS / "scrapyd-deploy"], cwd=checkout, env=environment(), capture_output=True, text=True
    )
    assert '"status": "ok"' in deployed.stdout, deployed.stdout + deployed.stderr

    job = scrapyd.run(start=web.home, max_pages=5)

    feed = scrapyd.get(f"items/linkcheck/site/{job}.jl").splitlines()
    assert [(row["list"], row["url"]) for row in map(json.loads, feed)] == [
        ("broken_links", web.url("/gone"))
    ]
    assert "1 broken address found" in scrapyd.get(f"logs/linkcheck/site/{job}.log")
    out = scrapyd.folder / f"reports/site.test_{web.port}"
    assert json.loads((out / "report.json").read_text())["complete"] is True
    assert "from the egg" in (out / "report.html").read_text("utf-8")

    job = scrapyd.run(start=web.home, max_pagse=5)
    assert "did you mean max_pages" in scrapyd.get(f"logs/linkcheck/site/{job}.log")
