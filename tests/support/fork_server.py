"""A program that imports the project once, and then forks a process for each `python -m` that it is sent.

Its standard input is a socket. Each byte on it brings four descriptors: a connection, and the new process's
standard streams. The connection carries the command in, and the process's id and exit status out.
"""

import contextlib
import gc
import importlib
import os
import runpy
import select
import signal
import socket
import sys
from multiprocessing.connection import Connection
from pathlib import Path

# The service reads its environment on import, and few scans need the browser.
_NOT_PRELOADED = ("linkcheck.service", "linkcheck.rendering")
_LIBRARIES = (
    "scrapy.cmdline",
    "scrapy.commands.bench",
    "scrapy.commands.check",
    "scrapy.commands.shell",
    "twisted.internet.asyncioreactor",
    "uvloop",
)


def preload():
    from linkcheck.formats import as_html

    package = Path(as_html.__file__).parents[1]
    files = (file.relative_to(package.parent) for file in sorted(package.rglob("[!_]*.py")))
    for name in (*_LIBRARIES, *(".".join(file.with_suffix("").parts) for file in files)):
        if not name.startswith(_NOT_PRELOADED):
            importlib.import_module(name)
    templates = as_html._environment()
    for name in templates.list_templates(["html"]):
        templates.get_template(name)
    assert "twisted.internet.reactor" not in sys.modules, "each scan must install its own"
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


if __name__ == "__main__":
    preload()
    runpy.run_module(become(*serve()), run_name="__main__", alter_sys=True)
