"""An output folder that may also hold the user's files, or the user's changes to ours."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import TextIO

from linkcheck.formats.files import write_files

MANIFEST = ".linkcheck-files.json"  # the digest of each file, as it was written


class OutFolder:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._digests: dict[str, str] = dict(json.loads((path / MANIFEST).read_bytes()))
        except (OSError, ValueError, TypeError):
            self._digests = {}
        self.remarks: list[str] = []

    def is_the_users(self, name: str) -> bool:
        """Whether the file exists, and linkcheck did not write it or it was edited. Raises OSError."""
        return (self._path / name).is_file() and _digest(self._path / name) != self._digests.get(name)

    def write(
        self,
        writers: Mapping[str, Callable[[TextIO], object]],
        named_by_user: Mapping[Path, Callable[[TextIO], object]] = {},
        once_drafted: Callable[[], None] = lambda: None,
        stale: Iterable[str] = (),
    ) -> None:
        """Like `write_files`, but first renames a user's file that is in the way. Raises OSError."""

        def make_way() -> None:
            once_drafted()
            for name in filter(self.is_the_users, writers):
                backups = (self._path / f"{name}.{number}.bak" for number in count(1))
                backup = (self._path / name).rename(next(path for path in backups if not path.exists()))
                self.remarks.append(
                    f"{self._path / name} was not as linkcheck wrote it, and is now {backup.name}."
                )

        write_files(
            {self._path / name: write for name, write in writers.items()} | dict(named_by_user), make_way
        )
        for name in stale:
            (self._path / name).unlink(missing_ok=True)
        self._digests |= {
            name: _digest(self._path / name) for name in writers if (self._path / name).is_file()
        }
        write_files({self._path / MANIFEST: lambda file: json.dump(self._digests, file)})


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
