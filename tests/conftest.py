import compileall
import gc
import math
import os
import shutil
import signal
import sys

import pytest
from hypothesis import settings

from tests.support.name_server import NameServer
from tests.support.scanner import ROOT, Scanner
from tests.support.web import Web

settings.register_profile("seeded", derandomize=True, max_examples=200, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    # A shell starts background jobs with Ctrl-C ignored, and every scan would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Under PYTHONDONTWRITEBYTECODE each new process would compile the tests and the project again.
    sys.dont_write_bytecode = False
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(ROOT / "linkcheck", quiet=2)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Deals the long tests out to the start of each worker's share, so that the run does not end on them."""
    workers = getattr(config, "workerinput", {}).get("workercount", 1)
    long = [item for item in items if item.get_closest_marker("long")]
    rest = [item for item in items if item not in long]
    size = math.ceil(len(rest) / workers)
    items[:] = [item for n in range(workers) for item in long[n::workers] + rest[n * size : (n + 1) * size]]


def pytest_collection_finish():
    gc.freeze()  # or each full collection would walk through all that the tests import
    gc.set_threshold(20_000)


@pytest.fixture
def make_web():
    made = []

    def make(**arguments):
        made.append(Web(**arguments))
        return made[-1]

    yield make
    for web in made:
        web.close()


@pytest.fixture
def chromium():
    """Its path. CI must have it; elsewhere its tests are skipped."""
    path = shutil.which("chromium") or os.environ.get("CHROMIUM_PATH")
    if not path and not os.environ.get("CI"):
        pytest.skip("needs Chromium")
    return path


@pytest.fixture
def web(make_web):
    return make_web()


@pytest.fixture
def scan(web, tmp_path):
    return Scanner(tmp_path, web.home)


@pytest.fixture
def name_server(scan):
    """What the test's scans ask about e-mail domains."""
    with NameServer() as server:
        scan.env["TEST_NAME_SERVER"] = f"127.0.0.1:{server.server_address[1]}"
        yield server
        server.shutdown()
