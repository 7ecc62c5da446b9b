"""A program that imports the project once, and then forks a process for each `python -m` that it is sent.

Its standard input is a socket. Each byte on it brings four descriptors: a connection, and the new process's
standard streams. The connection carries the command in, and the process's id and exit status out.
"""

import atexit
import contextlib
import gc
import importlib
import os
import runpy
import select
import signal
import socket
import sys
import threading
from multiprocessing.connection import Connection
from pathlib import Path

from django.conf import settings as django_settings
from scrapy.utils.misc import load_object, walk_modules_iter

from linkcheck.extract import parser_pool, parser_process
from linkcheck.formats import as_html
from linkcheck.settings import SCAN_COMPONENTS

# The service reads its environment on import, and few scans need the browser.
_NOT_PRELOADED = ("linkcheck.service", "linkcheck.rendering")
_LIBRARIES = """
    scrapy.cmdline twisted.internet.asyncioreactor uvloop pydantic.type_adapter waitress psycopg
    django.contrib.admin django.core.management django.core.wsgi django.db.migrations
""".split()  # noqa: SIM905
_start_parser = parser_pool.start_process


def preload():
    package = Path(as_html.__file__).parents[1]
    files = (file.relative_to(package.parent) for file in sorted(package.rglob("[!_]*.py")))
    for name in (*_LIBRARIES, *(".".join(file.with_suffix("").parts) for file in files)):
        if not name.startswith(_NOT_PRELOADED):
            importlib.import_module(name)
    for path in (*SCAN_COMPONENTS["EXTENSIONS_BASE"], *SCAN_COMPONENTS["DOWNLOADER_MIDDLEWARES_BASE"]):
        load_object(path)
    list(walk_modules_iter("scrapy.commands"))
    templates = as_html._environment()
    for name in templates.list_templates(["html"]):
        templates.get_template(name)
    assert "twisted.internet.reactor" not in sys.modules, "each scan must install its own"
    assert not django_settings.configured, "each service must read its own"
    gc.freeze()  # or each fork would copy all memory at its first collection


def serve():
    """Returns only in a fork, with its connection and streams. Ends with the tests, and so do the forks."""
    running = {}
    with socket.socket(fileno=os.dup(0)) as tests:
        while True:
            if select.select([tests], [], [], 0.01 if running else None)[0]:
                message, descriptors, *_ = socket.recv_fds(tests, 1, 4)
                if not message:
                    for pid in running:
                        os.kill(pid, signal.SIGKILL)
                    os._exit(0)
                connection, streams = Connection(descriptors[0]), descriptors[1:]
                if not (pid := os.fork()):
                    return connection, streams
                running[pid] = connection
                for stream in streams:
                    os.close(stream)
            _report_exits(running)


def _report_exits(running):
    while running and (ended := os.waitpid(-1, os.WNOHANG))[0]:
        pid, status = ended
        with running.pop(pid) as connection, contextlib.suppress(ConnectionError):
            connection.send(os.waitstatus_to_exitcode(status))


def become(connection, streams):
    """Gives this fork what a new process would have. Returns the module to run."""
    with connection:
        (module, *words), setup, cwd, env, start_new_session = connection.recv()
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        if start_new_session:
            os.setsid()
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(env)
        sys.argv[1:] = words
        sys.path.insert(0, cwd)
        connection.send(os.getpid())
    exec(setup, {})
    return module


class ForkedParser:
    """Stands in for the Popen of a scan's first parser process. Later ones get a real start."""

    def __init__(self, descriptor):
        parser_pool.start_process = _start_parser
        self.returncode, self.pid = None, os.fork()
        if not self.pid:
            self._serve(descriptor)

    def _serve(self, descriptor):
        try:
            os.setsid()
            signal.set_wakeup_fd(-1)
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, signal.SIG_DFL)
            for number, stream in enumerate([descriptor, descriptor, os.open(os.devnull, os.O_WRONLY)]):
                os.dup2(stream, number)
            os.closerange(3, os.sysconf("SC_OPEN_MAX"))
            sys.stdin, sys.stdout = os.fdopen(0), os.fdopen(1, "w")
            parser_process.serve()
        finally:
            os._exit(1)

    def kill(self):
        if self.returncode is None:
            os.kill(self.pid, signal.SIGKILL)

    def wait(self):
        if self.returncode is None:
            self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self.returncode


def run(module):
    """Ends as Python does, but leaves the modules standing: to free them would copy all their memory."""
    status = 0
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    except SystemExit as ending:
        if not isinstance(ending.code, int | None):
            raise
        status = ending.code or 0
    threading._shutdown()
    atexit._run_exitfuncs()
    gc.collect()  # whatever was left open says so now
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except (OSError, ValueError):
        sys.exit(status)  # Python's own ending shows what a user would see
    os._exit(status)


if __name__ == "__main__":
    preload()
    parser_pool.start_process = ForkedParser
    run(become(*serve()))
