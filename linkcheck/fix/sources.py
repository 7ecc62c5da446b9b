"""Finds, reads and writes the user's files."""

import os
import shutil
import stat
import tempfile
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from w3lib.encoding import html_to_unicode, read_bom

from linkcheck.core.errors import ScanError
from linkcheck.fix.generated import Ignored, is_built
from linkcheck.fix.syntax import READERS
from linkcheck.store import database

MAX_MEGABYTES = 16
_NOT_THE_USERS = ("node_modules", "bower_components", "site-packages", "__pycache__")


class SourceError(Exception):
    """A file must be left as it is. The message says why."""


class Source(NamedTuple):
    data: bytes
    text: str
    encoding: str

    def saved(self, text: str) -> bytes:
        """Encodes the edited text. Raises SourceError if bytes outside the edits would change."""
        mark = read_bom(self.data)[1] or b""
        with suppress(UnicodeError):
            if mark + self.text.encode(self.encoding, "surrogateescape") == self.data:
                return mark + text.encode(self.encoding, "surrogateescape")
        raise SourceError(f"saving it as {self.encoding} would change other bytes")


class Tree:
    def __init__(self, folder: Path) -> None:
        """Lists the source files in a folder. Raises ScanError."""
        if not folder.is_dir():
            raise ScanError(f"{folder} is not a folder: name the one that holds the site's sources.")
        self.root = folder.resolve()
        self.files: list[PurePosixPath] = []
        self.skipped: dict[PurePosixPath, str] = {}
        self.generated: dict[PurePosixPath, str] = {}  # and how that is known
        # If the user names a built folder itself, no file in it is ignored.
        ignored = None if is_built(self.root) else Ignored.at(self.root)
        folders = [(PurePosixPath(), ignored)]
        for each, ignored in folders:
            try:
                folders += self._enter(each, ignored and ignored.within(self.root / each))
            except OSError as error:
                self.skipped[each] = f"it cannot be read ({error.strerror})"
        self.files.sort()

    def _enter(
        self, folder: PurePosixPath, ignored: Ignored | None
    ) -> list[tuple[PurePosixPath, Ignored | None]]:
        """Records a folder's files, and returns its subfolders."""
        with os.scandir(self.root / folder) as listing:
            entries = {entry.name: entry for entry in listing}
        if folder.parts and ("pyvenv.cfg" in entries or "conda-meta" in entries):
            return []
        if database.FILE_NAME in entries:
            entries.pop("report.html", None)
        folders = []
        for name, entry in entries.items():
            is_source = PurePosixPath(name).suffix.lower() in READERS
            if name.startswith(".") or name in _NOT_THE_USERS:
                continue
            if entry.is_symlink():
                target = Path(os.path.realpath(entry))
                if (is_source or target.is_dir()) and not target.is_relative_to(self.root):
                    self.skipped[folder / name] = "it is a symbolic link that leads out of the folder"
            elif not (entry.is_dir() or (is_source and entry.is_file())):
                continue
            elif ignored and ignored.holds(Path(entry), entry.is_dir()):
                self.generated[folder / name] = "git ignores it"
            elif ignored and entry.is_dir() and is_built(Path(entry)):
                self.generated[folder / name] = "a generator builds it"
            elif entry.is_dir():
                folders.append((folder / name, ignored))
            else:
                self.files.append(folder / name)
        return folders

    def read(self, file: PurePosixPath) -> Source:
        """Reads and decodes a file. Raises SourceError."""
        path = self.root / file
        try:
            if path.stat().st_size > MAX_MEGABYTES * 2**20:
                raise SourceError(f"it is over {MAX_MEGABYTES} MB")
            data = path.read_bytes()
            encoding, _ = html_to_unicode(None, data)
            # Stray bytes must come back as they were, which the replacement character would not allow.
            text = data.removeprefix(read_bom(data)[1] or b"").decode(encoding, "surrogateescape")
        except OSError as error:
            raise SourceError(f"it cannot be read ({error.strerror})") from None
        except (UnicodeError, LookupError):
            raise SourceError("its encoding is damaged or unknown") from None
        if "\0" in text:
            raise SourceError("it is binary, or UTF-16 without a byte-order mark")
        return Source(data, text, encoding)

    def is_read_only(self, file: PurePosixPath) -> bool:
        path = self.root / file
        return not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR)

    def write(self, file: PurePosixPath, before: bytes, after: bytes) -> None:
        """Replaces a file atomically, if it is unchanged since it was read. Raises SourceError."""
        path = self.root / file
        changed = SourceError("it changed while the command ran: run it again")
        try:
            if path.resolve() != path:
                raise changed
            handle, name = tempfile.mkstemp(prefix=".linkcheck-", dir=path.parent)
            draft = Path(name)
            try:
                with os.fdopen(handle, "wb") as opened:
                    opened.write(after)
                    opened.flush()
                    os.fsync(handle)
                _copy_permissions(path, draft)
                if path.read_bytes() != before:
                    raise changed
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
        except OSError as error:
            raise SourceError(f"it cannot be written ({error.strerror})") from None


def _copy_permissions(path: Path, draft: Path) -> None:
    theirs, ours = path.stat(), draft.stat()
    if (theirs.st_uid, theirs.st_gid) != (ours.st_uid, ours.st_gid):
        os.chown(draft, theirs.st_uid, theirs.st_gid)
    shutil.copystat(path, draft)  # with its access lists
    os.utime(draft)  # a build must see that it is new
