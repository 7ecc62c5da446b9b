"""What a build would overwrite is not edited, and a run that is stopped says what it did."""

import signal
import subprocess
import sys

import pytest

from tests.support.processes import environment
from tests.support.web import wait_until

LINK = '<a href="/a">'


@pytest.fixture
def project(project):
    project.scanned({"/a": "/new"})
    return project


def test_ignored_and_built_files_are_left_alone(project):
    (project.folder / ".git/info").mkdir(parents=True)
    (project.folder / ".git/info/exclude").write_text("scratch.html\n")
    (project.folder / ".gitignore").write_text("/src/out/\r\n*.gen.html\r\n\\\r\n")
    made = ["out/a.html", "a.gen.html", "scratch.html", "_site/a.html", "docs/html/a.html", "www/b/a.html"]
    project.write({"_config.yml": "", "docs/html/.buildinfo": "", "docs/.gitignore": "!kept.gen.html"})
    project.write({"www/index.html": '<meta name="generator" content="Hugo 0.111">'})
    sources = ["index.html", "docs/kept.gen.html", "public/a.html"]

    project.fixes(dict.fromkeys(made, LINK) | dict.fromkeys(sources, '<a href="«/a»/new»">'))


def test_they_are_named_if_the_link_is_nowhere_else_and_edited_if_their_folder_is_named(project):
    project.write({".gitignore": "_site", "_config.yml": "", "_site/a.html": LINK})

    said = project.fix("--write").stderr
    assert "src/_site: git ignores it" in said and "Nothing was changed" in said

    (project.sources / ".git").mkdir()
    command = [sys.executable, "-m", "linkcheck", "fix", "src/_site", "--site", "out", "--write"]
    subprocess.run(command, cwd=project.folder, env=environment(), check=True, capture_output=True)
    assert project.read("_site/a.html") == '<a href="/new">'


def test_ctrl_c_says_what_was_changed(project):
    project.write({f"{number:04}.html": LINK for number in range(3000)})
    command = [sys.executable, "-m", "linkcheck", "fix", "src", "--site", "out", "--write"]
    process = subprocess.Popen(
        command,
        cwd=project.folder,
        env=environment(),
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    wait_until(lambda: "new" in project.read("0000.html"), pause=0.001)
    process.send_signal(signal.SIGINT)
    _, said = process.communicate()

    changed = {f"src/{name}" for name, content in project.contents().items() if content != LINK.encode()}
    assert {line.removeprefix("  changed: ") for line in said.splitlines() if "changed: " in line} == changed
    assert (process.returncode, f"Stopped with {3000 - len(changed):,} files left" in said) == (1, True)
