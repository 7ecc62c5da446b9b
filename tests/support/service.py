"""The service as operators run it: `linkcheck serve`, `linkcheck node` and PostgreSQL, each a real process."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import requests

from tests.support.processes import environment, run_module, start_module
from tests.support.web import free_port, wait_until

PASSWORD = "correct horse battery"
POLL_SECONDS = 0.2  # each question costs a server more than it costs the test
_CHEAP_PASSWORDS = """
from django.contrib.auth.hashers import PBKDF2PasswordHasher
PBKDF2PasswordHasher.iterations = 1
"""
_ADD_USER = """
from django.contrib.auth.models import User
from linkcheck.service.models import ApiToken
print(ApiToken.issue(User.objects.create_{kind}({name!r}, {name!r} + "@example.test", {password!r}), "tests"))
"""
_ADD_NODE = """
from linkcheck.service.models import Node
from linkcheck.service.security import seal
Node.objects.create(name={name!r}, url={url!r}, sealed_password=seal({password!r}), slots={slots})
"""


def _session():
    session = requests.Session()
    session.trust_env = False
    return session


def _answers(url):
    with contextlib.suppress(requests.ConnectionError):
        return _session().get(url, timeout=30, allow_redirects=False).status_code < 500


class _Program:
    """In a process group of its own, so that a test can do to it what happens to a machine."""

    process = None
    setup = ""
    fork = True

    def _launch(self, url, *words):
        with self.log.open("a") as log:
            self.process = start_module(
                "linkcheck",
                *words,
                env=self.env,
                setup=self.setup,
                fork=self.fork,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        wait_until(lambda: self.process.poll() is not None or _answers(url), pause=POLL_SECONDS)
        assert self.process.poll() is None, self.log.read_text()
        return self

    def signal(self, number):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.process.wait()


class Service(_Program):
    setup = _CHEAP_PASSWORDS

    def __init__(self, folder, slots=2, fork=True, **variables):
        self.fork = fork
        self.data, self.log, self.port, self.slots = folder / "data", folder / "serve.log", free_port(), slots
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = environment(LINKCHECK_ALLOW_NETWORKS="127.0.0.1/32") | {"DATABASE_URL": ""} | variables

    def start(self):
        return self._launch(
            self.url, "serve", "--port", self.port, "--data", self.data, "--slots", self.slots
        )

    def stop(self):
        if self.process.poll() is None:
            self.process.terminate()
            self.process.wait(60)
        else:  # it was killed, and its Scrapyd has lived on
            with contextlib.suppress(OSError):
                os.killpg(int((self.data / "node/scrapyd.pid").read_text()), signal.SIGKILL)

    def manage(self, *words):
        done = run_module(
            "linkcheck", "manage", "--data", self.data, *words, env=self.env, setup=self.setup, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def run(self, code):
        return self.manage("shell", "-v0", "-c", code)

    def add_user(self, name="ada", kind="user"):
        return Api(self.url, self.run(_ADD_USER.format(kind=kind, name=name, password=PASSWORD)))

    def signed_in(self, name="ada"):
        session, url = _session(), f"{self.url}/sign-in/"
        session.get(url)
        session.post(
            url, {"username": name, "password": PASSWORD, "csrfmiddlewaretoken": session.cookies["csrftoken"]}
        )
        return session

    def add_node(self, node):
        self.run(
            _ADD_NODE.format(name=node.data.name, url=node.url, password=node.password, slots=node.slots)
        )


class ScrapydNode(_Program):
    def __init__(self, data, slots=1):
        self.data, self.log, self.port, self.slots = data, data.with_suffix(".log"), free_port(), slots
        self.url, self.env = f"http://127.0.0.1:{self.port}/", environment()

    def start(self):
        return self._launch(self.url, "node", "--port", self.port, "--data", self.data, "--slots", self.slots)

    @property
    def password(self):
        return (self.data / "password").read_text()

    @property
    def jobs(self):
        answer = _session().get(f"{self.url}daemonstatus.json", auth=("linkcheck", self.password), timeout=30)
        return answer.json()["running"]


class Api:
    def __init__(self, url, token):
        self.url, self.session = f"{url}/api", _session()
        self.session.headers["Authorization"] = f"Bearer {token}"

    def __call__(self, method, path, **body):
        answer = self.session.request(method, self.url + path, json=body or None, timeout=120)
        assert answer.ok, answer.text
        return json.loads(answer.content or "null")

    def start_scan(self, start, **project):
        return self("POST", f"/projects/{self('POST', '/projects', start=start, **project)['id']}/scans")[
            "id"
        ]

    def wait_for_pages(self, scan, pages):
        wait_until(
            lambda: self("GET", f"/scans/{scan}")["progress"].get("pages", 0) >= pages, pause=POLL_SECONDS
        )

    def wait_for_end(self, scan, seconds=120):
        wait_until(lambda: self("GET", f"/scans/{scan}")["ended_at"], seconds, pause=POLL_SECONDS)
        return self("GET", f"/scans/{scan}")


def postgres_programs():
    return max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=Path()).parent


@contextlib.contextmanager
def postgres():
    """Debian's, with a cluster of its own. Yields its DATABASE_URL."""
    user, port = "postgres" if os.geteuid() == 0 else None, free_port()  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *words):
            command = [postgres_programs() / program, "-D", "cluster", *words]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--auth=trust", "--username=linkcheck", "--encoding=UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}")
        try:
            yield f"postgres://linkcheck@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
