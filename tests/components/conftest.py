import asyncio
import inspect

import pytest

from tests.components.rig import Rig


def pytest_pyfunc_call(pyfuncitem):
    """Runs the tests that are coroutines."""
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}
    asyncio.run(asyncio.wait_for(test(**arguments), 20))
    return True


@pytest.fixture
def make_rig(tmp_path):
    """Each is the next scan in the same folder."""
    made = []

    def make(**options):
        if made:
            made.pop().close()
        made.append(Rig(tmp_path / "out", **options))
        return made[0]

    yield make
    for rig in made:
        rig.close()


@pytest.fixture
def rig(make_rig):
    return make_rig()


@pytest.fixture
def no_sleep(monkeypatch):
    sleep = asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda _: sleep(0))
