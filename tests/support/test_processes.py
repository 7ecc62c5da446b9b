"""A forked process must pass for a started one, or the tests that use it prove nothing."""

import signal
import subprocess

import pytest

from tests.support.processes import environment, run_module, start_module

pytestmark = pytest.mark.parametrize("fork", [True, False], ids=["forked", "started"])


def test_it_has_its_own_arguments_folder_environment_streams_and_status(tmp_path, fork):
    (tmp_path / "program.py").write_text(
        "import atexit, os, sys\n"
        "atexit.register(print, 'bye', file=sys.stderr)\n"
        "print(sys.argv[1:], os.getcwd(), os.environ['COLOUR'], 'scrapy' in sys.modules)\n"
        "sys.exit(7)"
    )

    done = run_module("program", "a b", cwd=tmp_path, env=environment(COLOUR="red"), text=True, fork=fork)

    assert (done.returncode, done.stdout, done.stderr) == (7, f"['a b'] {tmp_path} red {fork}\n", "bye\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_ends_it(tmp_path, fork, number):
    (tmp_path / "program.py").write_text("import time\nprint(flush=True)\ntime.sleep(60)")

    with start_module(
        "program", cwd=tmp_path, env=environment(), stdout=subprocess.PIPE, fork=fork
    ) as process:
        process.stdout.readline()
        assert process.poll() is None
        process.send_signal(number)

        assert process.wait(30) == -number
