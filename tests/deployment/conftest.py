import shutil

import pytest

from tests.support.scanner import ROOT


@pytest.fixture
def checkout(tmp_path):
    """A copy of the project, since building leaves files behind."""
    copy = tmp_path / "checkout"
    shutil.copytree(ROOT / "linkcheck", copy / "linkcheck", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "scrapy.cfg", "README.md"):
        shutil.copy(ROOT / name, copy)
    return copy
