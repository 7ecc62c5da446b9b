"""Files as people save them, and the command around them."""

import codecs
import os
import pty
import resource
import shutil
import subprocess
from pathlib import PurePosixPath

import pytest

from linkcheck.fix.sources import SourceError, Tree

SAVED = {
    "bom.md": lambda link: f"\ufeff[x]({link})\r\n".encode(),
    "little.md": lambda link: codecs.BOM_UTF16_LE + f"上\r\n[x]({link})\r\n".encode("utf-16-le"),
    "big.html": lambda link: codecs.BOM_UTF16_BE + f'😀<a href="{link}">'.encode("utf-16-be"),
    "windows.rst": lambda link: f"Café “déjà” `x <{link}>`_\r\n".encode("cp1252"),
    "japanese.md": lambda link: f"日本語のテキストです。[ソ表]({link})\n".encode("shift_jis"),
    "stray.html": lambda link: b'<meta charset="utf-8">\xff\xc3' + f'<a href="{link}">'.encode(),
    "mixed ends.md": lambda link: f"a\r\n\r    [x](/a)\n\n[x]({link})\rb\n".encode(),
    'odd"\tname.CSS': lambda link: f"p{{background:url({link})}}".encode(),
    "long.md": lambda link: (
        (f"[x]({link})\n" * 2 + "text\n" * 6 + f"[x]({link})\n" + "text\n" * 9).encode() * 2
    ),
}


def saved_with(link):
    return {name: save(link) for name, save in SAVED.items()}


@pytest.fixture
def project(project):
    project.scanned({"/a": "/new"})
    return project


def test_only_write_changes_files_and_only_the_bytes_of_the_address(project):
    project.write(saved_with("/a"))
    (project.sources / "bom.md").chmod(0o751)
    shown = project.fix()
    assert (shown.returncode, shown.stderr) == (
        0,
        "Would change 14 links in 9 files. Add --write to do so.\n",
    )
    assert project.contents() == saved_with("/a")
    assert project.fix("--write").stdout == shown.stdout
    assert project.contents() == saved_with("/new")
    assert (project.sources / "bom.md").stat().st_mode & 0o777 == 0o751


@pytest.mark.parametrize("command", [["git", "apply"], ["patch", "-p1", "--binary"]], ids=["git", "patch"])
def test_the_piped_diff_is_a_patch(project, command):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    project.write(saved_with("/a"))
    subprocess.run(command, input=project.fix().stdout, cwd=project.folder, check=True, capture_output=True)
    assert project.contents() == saved_with("/new")


def test_control_characters_do_not_reach_a_terminal(project):
    project.write({"\x1b]0;name.md": "\x1b]0;title\x07 [x](/a)\n"})
    screen, terminal = pty.openpty()
    project.fix(stdout=terminal)
    shown = os.read(screen, 10_000)
    os.close(screen)
    os.close(terminal)
    assert b"[x](/new)" in shown
    assert b"\x1b]" not in shown
    assert b"\x07" not in shown


def test_files_that_are_not_the_users_to_change(project):
    link = '<a href="/a">'
    foreign = [
        ".git/a.html",
        "node_modules/a.html",
        "env/pyvenv.cfg",
        "env/a.html",
        "r/store.sqlite",
        "r/report.html",
    ]
    project.write(dict.fromkeys([*foreign, "a.js", "locked.html", "../outside/a.html"], link))
    project.write({"binary.html": link + "\0", "huge.html": link + " " * 2**24})
    (project.sources / "locked.html").chmod(0o444)
    (project.sources / "file.html").symlink_to("../outside/a.html")
    (project.sources / "folder").symlink_to("../outside")
    (project.sources / "loop.html").symlink_to("loop.html")
    os.mkfifo(project.sources / "pipe.html")
    contents = project.contents()
    said = project.fix("--write").stderr
    assert project.contents() == contents
    for reason in (
        "locked.html:1: the file is read-only",
        "binary.html: it is binary",
        "huge.html: it is over",
        "folder: it is a symbolic link",
    ):
        assert reason in said


def test_a_file_that_changed_since_it_was_read_is_kept(project):
    project.write({"a.md": "edited meanwhile"})
    with pytest.raises(SourceError, match="changed while"):
        Tree(project.sources).write(PurePosixPath("a.md"), b"as read", b"as fixed")
    assert project.contents() == {"a.md": b"edited meanwhile"}


def test_a_file_that_cannot_be_written_fails_the_run_but_not_the_others(project):
    limit = 2**18  # on the size of files, which binds root too, as permissions do not
    large = b"[x](/a)\n" + b"x" * limit
    project.write({"large.md": large, "z.md": "[x](/a)"})
    result = project.fix(
        "--write", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert (result.returncode, project.contents()) == (1, {"large.md": large, "z.md": b"[x](/new)"})
    assert "src/large.md: it cannot be written" in result.stderr


def test_an_earlier_scan_can_be_chosen(project):
    project.scanned({"/a": "/newer"})
    project.write({"a.md": "[x](/a)"})
    assert b"+[x](/newer)" in project.fix().stdout
    assert b"+[x](/new)" in project.fix("--scan", "1").stdout
    missing = project.fix("--scan", "9")
    assert (missing.returncode, missing.stderr) == (2, "out holds no scan 9: it has 1 to 2.\n")


def test_no_folder_or_no_scan_is_one_sentence(scan):
    for folder, advice in (("nowhere", "is not a folder"), (".", "linkcheck fix SOURCE_DIR --site")):
        result = scan.run("linkcheck", "fix", folder)
        assert (result.status, len(result.stderr.splitlines())) == (2, 1)
        assert advice in result.stderr
