from collections import defaultdict

import pytest

from linkcheck.core import urls
from linkcheck.core.staging import Staging
from linkcheck.items import Occurrence, Row, Summary
from linkcheck.store.store import Store
from linkcheck.verdicts.table import Listing
from tests.support.processes import environment, run_module

SITE = "https://example.com/"


class Project:
    """Sources in `src`, and a stored scan with just the suggestions that a test asks for."""

    def __init__(self, folder):
        self.folder = folder
        self.sources = folder / "src"
        self.sources.mkdir()

    def scanned(self, moves, seen=None, start=SITE, site_url=None, guesses=()):
        """`seen` has the links of each page. By default the start page has each one, as `moves` spells it."""

        def address(link, page=start):
            url = urls.resolve(link, page)
            return Staging(site_url, start).on_copy(url) if site_url else url

        places = defaultdict(list)
        for path, links in (seen or {start: moves}).items():
            for raw in links:
                page = address(path)
                places[address(raw, page)].append(Occurrence(page, raw, "a", "href", "page", ""))
        store = Store(self.folder / "out", start, [], resume=False)
        for old, new in moves.items():
            url = address(old)
            target = new if "://" in new else urls.origin_of(start) + new
            suggestion = {"action": "move", "url": target, "guess": old in guesses}
            store.findings.add_row(Listing.BROKEN_LINKS, Row(url=url, change="new", suggestion=suggestion))
            store.findings.add_occurrences((url, place) for place in places[url])
        store.scan.summary = Summary(
            start=start,
            folder=None,
            scan=store.scan.id,
            date=store.scan.began,
            previous_date=None,
            complete=True,
            stopped_by=None,
            notes=[],
            stats={},
            trend=[],
            site_url=site_url,
        )
        store.commit()
        store.close()

    def write(self, files):
        for name, content in files.items():
            (self.sources / name).parent.mkdir(parents=True, exist_ok=True)
            (self.sources / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.sources / name).read_bytes().decode()

    def contents(self):
        files = (path for path in self.sources.rglob("*") if path.is_file())
        return {path.relative_to(self.sources).as_posix(): path.read_bytes() for path in files}

    def fix(self, *words, **options):
        command = ["linkcheck", "fix", "src", "--site", "out", *words]
        result = run_module(*command, cwd=self.folder, env=environment(), **options)
        result.stderr = result.stderr.decode()
        assert "internal error" not in result.stderr
        return result

    def fixes(self, files):
        """`«old»new»` marks what must change in these files. Returns what the command said."""
        self.write({name: before(text) for name, text in files.items()})
        result = self.fix("--write")
        assert result.returncode == 0
        assert {name: self.read(name) for name in files} == {
            name: after(text) for name, text in files.items()
        }
        assert self.fix().stdout == b""
        return result.stderr


def before(text):
    return _chosen(text, 0)


def after(text):
    return _chosen(text, 1)


def _chosen(text, which):
    first, *marked = text.split("«")
    return first + "".join(parts[which] + parts[2] for parts in (each.split("»") for each in marked))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
