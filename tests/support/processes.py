"""Starts `python -m`, by a fork where that makes no difference: the imports take longer than most scans."""

import atexit
import inspect
import os
import re
import socket
import subprocess
import sys
from functools import cache
from multiprocessing import Pipe
from pathlib import Path

HERE = Path(__file__).parent


def environment(**more):
    """With no settings from outside, and with DNS that stays on this machine."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not re.search(r"_proxy$|^(github|linkcheck)_|^no_color$", name.lower())
    }
    return kept | {"PYTHONPATH": str(HERE / "fake_dns")} | more


def start_module(module, *words, env, setup="", fork=True, **options):
    """Returns the Popen of `python -m module`. `setup` is code to run first; `options` are for Popen.

    The start is a real one if `fork` is false, or if Python itself is to start differently.
    """
    words = [str(word) for word in words]
    if fork and _for_python(env) == _for_python(environment()) and options.keys() <= _Fork.OPTIONS:
        return _Fork([module, *words], setup, env=env, **options)
    run = f"{setup}\nimport runpy\nrunpy.run_module({module!r}, run_name='__main__', alter_sys=True)"
    program = ["-c", run] if setup else ["-m", module]
    return subprocess.Popen([sys.executable, *program, *words], env=env, **options)


def run_module(module, *words, stdout=subprocess.PIPE, **options):
    """Runs it to its end, as `subprocess.run` does, and captures its output."""
    with start_module(module, *words, stdout=stdout, stderr=subprocess.PIPE, **options) as process:
        try:
            output = process.communicate(timeout=150)
        finally:
            process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, *output)


def _for_python(env):
    return {name: value for name, value in env.items() if name.startswith(("PYTHON", "LC_", "LANG"))}


@cache
def _fork_server():
    """Returns the socket that takes its orders, and its Popen. It ends when this process does."""
    ours, theirs = socket.socketpair()
    with theirs:
        # Forks inherit its sys.stdout and sys.stderr, which must not take themselves for seekable files.
        server = subprocess.Popen(
            [sys.executable, "-P", HERE / "fork_server.py"],
            env=environment(),
            stdin=theirs,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
    atexit.register(server.wait)  # after the next line, and so that `time` counts the forks
    atexit.register(ours.close)
    return ours, server


class _Fork(subprocess.Popen):
    """A process that the fork server starts. Its exit status comes from there too."""

    OPTIONS = frozenset({"cwd", "stdout", "stderr", "text", "start_new_session"})

    def __init__(self, words, setup, **options):
        self._setup = setup
        super().__init__(words, stdin=subprocess.DEVNULL, **options)

    def _execute_child(self, *arguments):
        given = inspect.signature(super()._execute_child).bind(*arguments).arguments
        ends = [given[name] for name in ("p2cread", "p2cwrite", "c2pread", "c2pwrite", "errread", "errwrite")]
        streams = [number if end == -1 else end for number, end in enumerate([ends[0], ends[3], ends[5]])]
        cwd = os.path.realpath(given["cwd"] or ".")
        orders, server = _fork_server()
        self._connection, theirs = Pipe()
        try:
            with theirs:
                socket.send_fds(orders, [b"."], [theirs.fileno(), *streams])
            self._connection.send((self.args, self._setup, cwd, given["env"], given["start_new_session"]))
            self.pid = self._connection.recv()
        except (EOFError, ConnectionError):
            _fork_server.cache_clear()
            orders.close()
            raise RuntimeError(f"The fork server failed:\n{server.communicate()[0].decode()}") from None
        self._close_pipe_fds(*ends)

    def poll(self):
        if self.returncode is None and self._connection.poll():
            with self._connection:
                self.returncode = self._connection.recv()
        return self.returncode

    def wait(self, timeout=None):
        if self.returncode is None and not self._connection.poll(timeout):
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()
