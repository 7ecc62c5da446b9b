"""Matches source files to scanned pages, which is needed to resolve their relative links."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from linkcheck.core import urls
from linkcheck.fix.syntax import HTML_ENDINGS, PROSE_ENDINGS
from linkcheck.fix.syntax.link import FRONT_MATTER

Key = tuple[str, ...]  # a path, without the parts that generators add or remove
_INDEXES = ("index", "_index", "readme")
_ORDERING = re.compile(r"^(\d{4}-\d\d-\d\d-|\d{1,3}[-_])(?=\D)")
_DECLARED = re.compile(r"""^(?:permalink|slug|url)\s*[:=]\s*["']?([^\s"']+)""", re.MULTILINE)


class Mount(NamedTuple):
    """A folder of the sources, and where on the site it appears."""

    folder: Key
    path: Key


class Pair(NamedTuple):
    file: PurePosixPath
    page: str
    mount: Mount
    shared: int  # how many trailing segments the two paths share


def key_of(path: str) -> Key:
    names = [name for name in unicodedata.normalize("NFC", path).lower().split("/") if name]
    if names and names[-1].endswith((*HTML_ENDINGS, *PROSE_ENDINGS)):
        names[-1] = names[-1].rpartition(".")[0]
    if names and names[-1] in _INDEXES:
        names.pop()
    return tuple(_ORDERING.sub("", name) for name in names)


def key_of_page(url: str) -> Key:
    return key_of(unquote(urls.path_of(url)))


def key_of_prose(file: PurePosixPath, text: str) -> Key:
    """The key of a Markdown or reStructuredText file.

    Front matter may give it another URL, and folders such as Jekyll's _posts do not appear in URLs.
    """
    folder = "/".join(name for name in file.parent.parts if not name.startswith("_"))
    front_matter = FRONT_MATTER.match(text.replace("\r\n", "\n"))
    if front_matter and (declared := _DECLARED.search(front_matter[0])):
        if declared[1].startswith("/"):
            return key_of(declared[1])
        return (*key_of(f"{folder}/{file.name}")[:-1], *key_of(declared[1]))
    return key_of(f"{folder}/{file.name}")


def match(
    files: Mapping[PurePosixPath, Key], pages: Collection[str], root: Key
) -> dict[PurePosixPath, list[str]]:
    """A file and a page belong together if each is the other's best match, with no tie.

    The best is the one whose mount explains the most pages. `root` is the folder that the site is in.
    """
    pairs = list(_pairs(files, pages, root))
    votes = Counter(mount for mount, _ in {(pair.mount, files[pair.file]) for pair in pairs})
    strongest: Counter[Key] = Counter()
    for mount, count in votes.items():
        strongest[mount.folder] = max(strongest[mount.folder], count)
    namesakes = Counter(key[-1:] for key in files.values())

    def rank(pair: Pair) -> tuple[int, ...]:
        path = unquote(urls.path_of(pair.page))
        is_named_alike = (f"{path}index.html" if path.endswith("/") else path).endswith(f"/{pair.file.name}")
        is_readme = pair.file.stem.lower() == "readme"
        left_over = len(pair.mount.folder) + len(pair.mount.path)
        return votes[pair.mount], pair.shared, -left_over, is_named_alike, not is_readme

    def belongs_elsewhere(pair: Pair) -> bool:
        """Whether its sibling files are mounted at another path, where the scan did not see it."""
        key = files[pair.file]
        if pair.shared and namesakes[key[-1:]] == 1 and pair.file.suffix.lower() in PROSE_ENDINGS:
            return False
        return any(strongest[key[:length]] > votes[pair.mount] for length in range(len(key) + 1))

    by_file, by_page = defaultdict(list), defaultdict(list)
    for pair in pairs:
        by_file[pair.file].append(pair)
        by_page[pair.page].append(pair)

    def best(rivals: list[Pair]) -> list[Pair]:
        top = max(map(rank, rivals))
        return [pair for pair in rivals if rank(pair) == top]

    winners = {top[0] for top in map(best, by_page.values()) if len({pair.file for pair in top}) == 1}
    matched = {}
    for file, rivals in by_file.items():
        top = best(rivals)
        # Several pages come from one file only if they differ in their origin or query.
        if len({pair.mount for pair in top}) == 1 and not belongs_elsewhere(top[0]):
            matched[file] = [pair.page for pair in top if pair in winners]
    return matched


def _pairs(files: Mapping[PurePosixPath, Key], pages: Iterable[str], root: Key) -> Iterator[Pair]:
    """Yields the files and pages where one's path is a suffix of the other's."""
    whole, by_ending = defaultdict(list), defaultdict(list)
    for file, key in files.items():
        whole[key].append(file)
        for cut in range(1, len(key) + (file.stem.lower() in _INDEXES)):
            by_ending[key[cut:]].append((file, key[:cut]))
    for page in pages:
        key = key_of_page(page)
        tops = {0, len(root)} if key[: len(root)] == root else {0}
        for cut in range(len(key) + 1):
            ending = key[cut:]
            if ending or cut in tops:
                for file in whole.get(ending, ()):
                    yield Pair(file, page, Mount((), key[:cut]), len(ending))
            if cut in tops:
                for file, folder in by_ending.get(ending, ()):
                    yield Pair(file, page, Mount(folder, key[:cut]), len(ending))
