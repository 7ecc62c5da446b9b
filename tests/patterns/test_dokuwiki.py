"""Scans a real DokuWiki, from Debian's package, under PHP's own server."""

import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from tests.support.web import free_port, wait_until

PACKAGE = Path("/usr/share/dokuwiki")
TOPICS = 15
FAULTS = {2: "[[never_written]]", 9: "[[{home}files/gone.pdf]]", 12: "{{{{:gone.png}}}}"}
FOLDERS = (
    "pages",
    "attic",
    "media",
    "media_attic",
    "media_meta",
    "meta",
    "cache",
    "index",
    "locks",
    "tmp",
    "log",
)


@pytest.fixture
def wiki(tmp_path):
    if not (PACKAGE.exists() or os.environ.get("CI")):
        pytest.skip("needs DokuWiki")
    port, www, data = free_port(), tmp_path / "www", tmp_path / "data"
    home = f"http://127.0.0.1:{port}/"
    shutil.copytree(PACKAGE, www, ignore=shutil.ignore_patterns("preload.php"), ignore_dangling_symlinks=True)
    (www / "conf").mkdir(exist_ok=True)
    for each in Path("/etc/dokuwiki").iterdir():
        if each.is_file() and os.access(each, os.R_OK):
            shutil.copy(each, www / "conf")
    settings = f"$conf['savedir'] = '{data}'; $conf['useacl'] = 0; $conf['updatecheck'] = 0; $conf['dnslookups'] = 0;"
    (www / "conf/local.php").write_text(f"<?php {settings} $conf['indexdelay'] = 0;")
    for name in FOLDERS:
        (data / name).mkdir(parents=True)
    (data / "pages/start.txt").write_text("====== Welcome ======\n[[topic0]]")
    for n in range(TOPICS):
        fault = FAULTS.get(n, "").format(home=home)
        (data / f"pages/topic{n}.txt").write_text(
            f"====== Topic {n} ======\n[[topic{(n + 1) % TOPICS}]] {fault}"
        )
    command = ["php", "-d", f"session.save_path={data / 'tmp'}", "-S", f"127.0.0.1:{port}", "-t", www]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: _accepts(port))
            yield home, data
        finally:
            server.terminate()


def _accepts(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def test_a_quick_scan_is_complete_and_finds_just_the_seeded_faults(wiki, scan):
    home, data = wiki

    result = scan(start=f"{home}doku.php", profile="quick", external="false")

    broken = {url.removeprefix(home): row["reason"] for url, row in result.rows.items() if row["fails"]}
    assert broken == {
        "doku.php?id=never_written": "unwritten",
        "files/gone.pdf": "not_found",
        "lib/exe/detail.php?id=topic12&media=gone.png": "not_found",
        "lib/exe/fetch.php?media=gone.png": "not_found",
    }
    assert [url for url, row in result.rows.items() if row["generated"]] == [
        f"{home}lib/exe/detail.php?id=topic12&media=gone.png"
    ]
    assert result.ending == (True, None)
    assert result.report["stats"]["requests"] < 250
    assert not any((data / "locks").glob("*.lock"))
