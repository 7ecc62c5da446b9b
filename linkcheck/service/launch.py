"""Prepares the environment that settings.py reads, and starts Django."""

import os
from pathlib import Path

import django

from linkcheck.core.errors import ScanError
from linkcheck.node.daemon import secret_in


def set_up(data: Path, create: bool) -> None:
    """Sets Django up on a data folder, which `create` allows making. Raises ScanError."""
    if not (create or data.is_dir()):
        raise ScanError(
            f"There is no service in {data}: run linkcheck serve first, or name its folder with --data."
        )
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.environ.get("LINKCHECK_SECRET_KEY"):
            os.environ["LINKCHECK_SECRET_KEY"] = secret_in(data / "secret_key")
    except OSError as error:
        raise ScanError(
            f"Cannot write to {data} ({error.strerror}): choose another folder with --data."
        ) from None
    os.umask(0o077)  # the folder may be one that others can read
    os.environ["LINKCHECK_DATA"] = str(data.resolve())
    os.environ["DJANGO_SETTINGS_MODULE"] = "linkcheck.service.settings"
    django.setup()
