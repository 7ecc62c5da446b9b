"""A build folder, laid out as a static host would serve it. Nothing outside it can be reached."""

import mimetypes
import os
import unicodedata
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from linkcheck.core import urls

if TYPE_CHECKING:
    from linkcheck.build_folder.router import Router
    from linkcheck.build_folder.rule_links import RuleLinks

_PAGE_ENDINGS = (".html", ".htm", ".xhtml")
_INDEXES = ("index.html", "index.htm")
_TYPES = mimetypes.MimeTypes()  # without the system's tables, so that all machines agree
_TYPES.add_type("application/xhtml+xml", ".xhtml")
_ESCAPES = str.maketrans({char: f"%{ord(char):02X}" for char in "%?#\\ \t\n\r"})


class File(NamedTuple):
    name: str  # its path within the folder
    url: str  # the URL under which it is read, if it has several
    lacks_slash: bool = False  # the URL names a folder without the slash, so a host would redirect


class BuildFolder:
    def __init__(self, path: Path, base: str) -> None:
        """`base` is the folder's URL, and ends in a slash."""
        self.path = path
        self._real_path = path.resolve()
        self.url = base
        self._entries = lru_cache(maxsize=4096)(self._list)
        self._holds = lru_cache(maxsize=4096)(self._is_inside)

    @cached_property
    def router(self) -> "Router | None":
        """The host's redirect rules, if the build has any. Raises ScanError."""
        from linkcheck.build_folder.project import find_host_files

        found = find_host_files(self.path, self.url)
        if found is None:
            return None
        from linkcheck.build_folder.router import Router  # most scans need not import it

        return Router(self, found)

    @cached_property
    def rule_links(self) -> "RuleLinks | None":
        """The targets of those rules. Raises OSError."""
        if self.router is None:
            return None
        from linkcheck.build_folder.rule_links import RuleLinks

        return RuleLinks(self, self.router)

    def served_at(self, url: str) -> File | None:
        """Like `find`, but after the host's rules."""
        return self.router.route(url).file if self.router else self.find(url)

    def url_of(self, file: File) -> str | None:
        """The URL under which a file is read. None if the host's rules hide it."""
        return self.router.url_of(file) if self.router else file.url

    def notes(self) -> list[str]:
        return self.router.notes() if self.router else []

    def find(self, url: str) -> File | None:
        """The file that a URL serves. The match is case-sensitive on any file system, as on the host."""
        path = urls.path_of(url)[len(urls.path_of(self.url)) - 1 :]
        *folders, last = (_normal(unquote(segment, errors="surrogateescape")) for segment in path.split("/"))
        within = ""
        for name in filter(None, folders):
            entry = self._entries(within).get(name, "")
            if not entry.endswith("/"):
                return None
            within += entry
            if not self._holds(within):
                return self._file(within)
        if not last:
            return self._index_of(within, lacks_slash=not path)
        entries = self._entries(within)
        for entry in (entries.get(last, "/"), entries.get(f"{last}.html", "/")):
            if not entry.endswith("/"):
                return self._file(within + entry)
        return self._index_of(within + entries[last], lacks_slash=True) if last in entries else None

    def pages(self) -> Iterator[File]:
        """The HTML files, plus symbolic links to pages or folders outside the build folder."""
        return (self._file(name) for name in self._walk() if name.lower().endswith((*_PAGE_ENDINGS, "/")))

    def files(self) -> Iterator[File]:
        return (self._file(name) for name in self._walk() if not name.endswith("/"))

    def _walk(self) -> Iterator[str]:
        """Yields the names of the files, and of symlinked folders that lie outside."""
        folders = [""]
        for folder in folders:
            for entry in sorted(self._entries(folder).values()):
                is_folder = entry.endswith("/") and not entry.startswith((".", "node_modules/"))
                if is_folder and not (self.path / folder / entry).is_symlink():
                    folders.append(folder + entry)
                elif not entry.endswith("/") or (is_folder and not self._holds(folder + entry)):
                    yield folder + entry

    def holds(self, file: File) -> bool:
        """Whether the file is inside the folder once symbolic links are resolved."""
        return self._holds(file.name)

    def read(self, file: File, most_bytes: int) -> bytes:
        """Reads up to `most_bytes` of a file. Raises OSError."""
        with (self.path / file.name).open("rb") as opened:
            return opened.read(min(most_bytes, os.fstat(opened.fileno()).st_size))

    def _is_inside(self, name: str) -> bool:
        return (self.path / name).resolve().is_relative_to(self._real_path)

    def _index_of(self, folder: str, lacks_slash: bool) -> File | None:
        if not self._holds(folder):
            return self._file(folder)
        name = next((name for name in _INDEXES if self._entries(folder).get(name) == name), None)
        return self._file(folder + name)._replace(lacks_slash=lacks_slash) if name else None

    def _file(self, name: str) -> File:
        folder, slash, last = name.rpartition("/")
        path = folder + slash if last == _INDEXES[0] else name
        escaped = urls.escape_bytes(path.translate(_ESCAPES))
        return File(name, urls.resolve(f"./{escaped}", self.url) or self.url)

    def _list(self, folder: str) -> dict[str, str]:
        """A folder's entries by normalised name, with a slash after subfolders. Raises OSError."""
        with os.scandir(self.path / folder) as entries:
            usable = [entry for entry in entries if _is_usable(entry)]
            return {_normal(entry.name): entry.name + "/" * entry.is_dir() for entry in usable}


def media_type_of(file: File) -> str:
    media_type, encoding = _TYPES.guess_type(f"file{Path(file.name).suffix}")
    return media_type if media_type and not encoding else "application/octet-stream"


def _is_usable(entry: os.DirEntry[str]) -> bool:
    leads_nowhere = entry.is_symlink() and not Path(entry).exists()
    return not leads_nowhere and (entry.is_dir() or entry.is_file())


def _normal(name: str) -> str:
    return unicodedata.normalize("NFC", name)  # macOS may store é as e and an accent
