import csv
import json
import os
import pty
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from xml.etree import ElementTree

import pytest

from linkcheck.cli.display import Meter
from linkcheck.extensions.progress import LiveProgress
from linkcheck.options import OPTIONS
from tests.support.web import moved


def test_exit_status(web, scan):
    web.page("/", web.page("/a"), web.serve("/old", moved("/a")), web.serve("other/busy", status=500))
    assert scan.command(web.home).status == 0
    assert scan.command(web.home, "--max-pages", 1, "--no-external").status == 3
    assert scan.command(web.home, "--max-pages", "many").status == 2
    assert scan.command(web.home, "--max-pagse", 1).status == 2
    assert scan.command(web.url("/gone")).status == 2

    web.page("/", "/gone", "/a")
    assert scan.command(web.home).status == scan.command(web.home, "--max-pages", 1).status == 1


def test_fail_on(web, scan):
    def statuses(*choices):
        return [scan.command(web.home, "--fail-on", choice).status for choice in choices]

    web.page("/", web.url("other/gone"))
    assert statuses("new", "new", "own", "broken", "never") == [1, 0, 0, 1, 0]
    web.page("/", web.serve("/old", moved("/")))
    assert statuses("broken", "any") == [0, 1]


def test_an_outside_link_that_was_down_and_is_now_gone_fails_as_new(web, scan):
    web.page("/", web.serve("other/x", status=500))
    assert scan.command(web.home, "--fail-on", "new").status == 0
    web.serve("other/x", status=404)
    assert [scan.command(web.home, "--fail-on", "new").status for _ in range(2)] == [1, 0]


def test_a_closed_pipe_does_not_change_the_exit_status(web, scan):
    with scan.start("linkcheck", web.page("/")) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


@pytest.mark.parametrize("login", ["me@example.test:s3cr3t", "s3cr3t"])
def test_the_next_command_shows_no_login(web, scan, login):
    web.page("/", web.page("/a"))
    result = scan.command(web.home.replace("//", f"//{login}@"), "--max-pages", 1)
    assert ("//***@" in result.stdout, "s3cr3t" in result.stdout) == (True, False)


def test_piped_output_is_plain_and_tells_what_to_fix_and_how_to_go_on(web, scan):
    web.page("/", web.page("/a", "/late"), html="<a href=/gone>Our \x1b[31m[bold]terms ##[error]</a>")
    web.serve("/sitemap.xml", body="\n".join(web.page(f"/{n}") for n in range(312)), type="text/plain")

    result = scan.command(web.home, "--max-pages", 1, "--max-requests", 20, "--no-external")

    assert f"Broken links, on this site\n  {web.url('/gone')}\n    Page not found (404)." in result.stdout
    assert f'on {web.home}  "Our \\x1b[31m[bold]terms ## [error]"' in result.stdout
    assert "Read 1 of about 310 pages" in result.stdout
    assert ("\x1b" in result.stdout, result.stderr) == (False, "")
    whole = scan.run(*shlex.split(result.stdout.split("To go on: ")[1]))
    assert (whole.ending, len(whole.rows), whole.report["scan"]) == ((True, None), 2, 1)


def on_a_terminal(scan, *words, **env):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "linkcheck", *words]
    env = scan.env | {"TERM": "xterm", "COLUMNS": "120"} | env
    with subprocess.Popen(command, cwd=scan.folder, env=env, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # the end of a terminal's output
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    return shown.decode()


def test_a_terminal_gets_progress_and_colour_unless_no_color(web, scan):
    web.page("/", "/gone", web.serve("/slow", delay=1.5))

    shown = on_a_terminal(scan, web.home)
    assert "1 pages" in shown
    assert "1 broken ·" in shown
    assert "\x1b[1;31m1 broken address found" in shown

    shown = on_a_terminal(scan, web.home, NO_COLOR="1")
    assert "1 broken address found" in shown
    assert not re.search(r"\x1b\[(\d+;)*3\dm", shown)


def test_progress_tells_the_rate_and_the_time_left():
    progress = LiveProgress(pages=10, checked=100, broken=2, queued=6000, left=6000)
    meter = Meter()
    meter.describe(progress, now=0)
    progress.checked = 200

    assert (
        meter.describe(progress, now=2)
        == "10 pages · 200 checked · 6,000 queued · 2 broken · 50/s · 2 min+ left"
    )


def test_help_names_every_option_and_loads_no_crawler(scan):
    result = scan.run("linkcheck", "--help")
    assert all(
        f"--{name.replace('_', '-')} " in result.stdout.replace("\n", " ")
        for name in OPTIONS
        if name != "start"
    )
    assert "linkcheck example.com" in result.stdout

    scan.env["PYTHONPROFILEIMPORTTIME"] = "1"
    assert "scrapy.crawler" not in scan.run("linkcheck", "--help").stderr


@pytest.fixture
def hostile_site(web, scan):
    web.serve("/old", moved("/"))
    links = '<a href="/a|b`c&d">x</a><a href="http://[\x01<b>">y</a><a href=/old>z</a>'
    scan.write({"public/index.html": "\n\n" + links, "public/a,b.html": "<img src=gone.png>"})
    web.page("/", html=links)


def test_junit_and_markdown(web, scan, hostile_site):
    scan.command(web.home, "--junit", "ci/links.xml", "--markdown", "ci/links.md")

    suite = ElementTree.parse(scan.folder / "ci/links.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "skipped", "errors")] == ["4", "2", "1", "0"]
    assert [len(suite.findall(f"testcase/{name}")) for name in ("failure", "skipped", "error")] == [2, 1, 0]
    markdown = (scan.folder / "ci/links.md").read_text("utf-8")
    assert markdown.startswith("## 2 broken addresses found")
    assert "| `http://[\x01<b>` |" in markdown
    assert all(
        line.replace("\\|", "").count("|") == 4 for line in markdown.splitlines() if line.startswith("|")
    )

    scan.command(web.home, "--junit", "ci/links.xml", "--max-requests", 3)
    assert "incomplete" in ElementTree.parse(scan.folder / "ci/links.xml").find(".//error").get("message")
    assert "Cannot write the file ci" in scan.command(web.home, "--junit", "ci").stderr


def test_github_gets_annotations_and_a_job_summary(scan, hostile_site):
    scan.env |= {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(scan.folder / "summary.md")}

    commands = [line for line in scan.command("public").stdout.splitlines() if line.lstrip().startswith("::")]

    assert len(commands) == 4
    assert commands[-1].startswith("::error title=Image not found (404),file=public/a%2Cb.html,line=1::")
    assert "file=public/index.html,line=3::" in commands[0]
    assert "`public/index.html:3`" in (scan.folder / "summary.md").read_text("utf-8")


def test_a_job_summary_that_cannot_be_written_does_not_hide_the_findings(web, scan):
    scan.env |= {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(scan.folder)}

    result = scan.command(web.page("/", "/gone"))

    assert (result.status, "check GITHUB_STEP_SUMMARY" in result.stdout) == (1, True)
    assert "1 broken address found" in result.stdout


def test_report_needs_none_of_the_scans_secrets(web, scan):
    scan.command(web.page("/", "/gone"))
    scan.write({"linkcheck.toml": f'start = "{web.home}"\nout = "out"\nheader = "X-Key: ${{NOT_SET}}"'})

    assert scan.run("linkcheck", "report", "--format", "md").stdout.startswith("## 1 broken address")


def test_report_writes_a_stored_scan_in_any_format(web, scan):
    web.page("/", "/gone", web.page("/fine"), "/skipped")
    scan.run("linkcheck", web.home, "--exclude", "skipped")

    def again(*words):
        return scan.run("linkcheck", "report", *words).stdout

    assert web.url("/gone") in again()
    assert json.loads(again(web.home, "--format", "json"))["broken_links"][0]["url"] == web.url("/gone")
    assert ElementTree.fromstring(again("--format", "junit")).get("failures") == "1"
    assert again("--format", "markdown").startswith("## 1 broken address")
    checked = {web.home: "", web.url("/gone"): "broken_links", web.url("/fine"): ""}
    assert {line["url"]: line["list"] for line in csv.DictReader(again("--all")[1:].splitlines())} == checked
    assert {
        entry["url"] for entry in json.loads(again("--all", "--format", "json"))["checked"]
    } == checked.keys()
    assert "must be terminal, csv" in scan.run("linkcheck", "report", "--format", "pdf").stderr
    assert "holds no scan" in scan.run("linkcheck", "report", "example.com").stderr
