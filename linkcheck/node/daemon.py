"""Starts a Scrapyd that runs the installed linkcheck, behind a password."""

import os
import secrets
import shutil
import sys
from pathlib import Path

from linkcheck.node.wire import PROJECT

USERNAME = "linkcheck"
PID_FILE = "scrapyd.pid"
LOG_FILE = "scrapyd.log"
# twistd takes a pid file for a live Scrapyd even if that was killed and is not yet reaped.
COMMAND = [sys.executable, "-P", "-m", "scrapyd", "--pidfile=", f"--logfile={LOG_FILE}"]
_CONFIGURATION = f"""\
# linkcheck writes this file at each start.
[scrapyd]
max_proc = {{slots}}
poll_interval = 0.1
jobs_to_keep = 500

[settings]
{PROJECT} = linkcheck.settings
"""
# A node needs none of the application's secrets.
_NOT_FOR_NODES = ("LINKCHECK_", "DATABASE_URL", "EMAIL_", "DJANGO_")


def default_slots() -> int:
    return 2 * (os.cpu_count() or 1)  # a scan mostly waits for its site


def secret_in(file: Path) -> str:
    """Reads the secret in a file. The first call creates it, readable only by this user."""
    if not file.exists():
        draft = file.with_suffix(".part")
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_urlsafe(48))
        draft.replace(file)
    return file.read_text().strip()


def password_of(folder: Path) -> str:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return secret_in(folder / "password")


def prepare(folder: Path, host: str, port: int, slots: int) -> dict[str, str]:
    """Prepares Scrapyd's folder, and returns the environment in which to run COMMAND there."""
    password, jobs = password_of(folder), folder.resolve() / "jobs"
    (folder / "scrapy.cfg").write_text(_CONFIGURATION.format(slots=slots))  # Scrapyd and Scrapy both read it
    shutil.rmtree(jobs, ignore_errors=True)  # what killed jobs have left
    jobs.mkdir(exist_ok=True)
    return {name: value for name, value in os.environ.items() if not name.startswith(_NOT_FOR_NODES)} | {
        "SCRAPYD_BIND_ADDRESS": host,
        "SCRAPYD_HTTP_PORT": str(port),
        "SCRAPYD_USERNAME": USERNAME,
        "SCRAPYD_PASSWORD": password,
        "TMPDIR": str(jobs),
    }
