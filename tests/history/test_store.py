import sqlite3
from contextlib import closing

import pytest

from linkcheck.core.errors import ScanError
from linkcheck.store import database
from tests.support.web import wait_until


@pytest.fixture
def store(web, scan):
    web.page("/", *(f"/gone/{n}" for n in range(50)))
    scan()
    return scan.out / "store.sqlite"


def run_sql(store, statement):
    with closing(sqlite3.connect(store, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda store: run_sql(store, "PRAGMA user_version = 99"), "newer linkcheck"),
        (lambda store: run_sql(store, "PRAGMA application_id = 1"), "not a linkcheck store"),
        (lambda store: run_sql(store, "UPDATE scans SET progress = 'x'"), "damaged"),
        (lambda store: store.write_bytes(b"not a database" * 99), "damaged"),
        (lambda store: store.write_bytes(store.read_bytes()[:-9000]), "damaged"),
        (lambda store: store.write_bytes(store.read_bytes()[:-8192] + b"\xff" * 8192), "damaged"),
    ],
)
def test_a_newer_or_damaged_store_is_refused_untouched(scan, store, spoil, words):
    spoil(store)
    before = contents(scan.out)

    assert words in scan.refused()
    assert contents(scan.out) == before


def test_another_sites_folder_is_refused(web, scan, store):
    before = contents(scan.out)

    assert f"holds the scans of {web.home}" in scan.refused(start=web.page("other/"))
    assert contents(scan.out) == before


def test_two_scans_cannot_share_a_folder(web, scan):
    web.page("/", web.serve("/slow", delay=100))
    first = scan.launch(timeout=100)
    try:
        wait_until(lambda: web.methods("/slow"))
        assert "Another scan is using" in scan.refused()
    finally:
        first.kill()
        first.communicate()


def test_a_migration_keeps_what_is_stored_and_a_failed_one_changes_nothing(scan, store, monkeypatch):
    released = list(database.MIGRATIONS)
    rows = run_sql(store, "SELECT row FROM findings")
    monkeypatch.setattr(
        database, "MIGRATIONS", [*released, "DELETE FROM findings; SELECT * FROM nothing_here"]
    )
    with pytest.raises(ScanError):
        database.connect(scan.out)
    assert run_sql(store, "PRAGMA user_version") == [(len(released),)]

    monkeypatch.setattr(database, "MIGRATIONS", [*released, "ALTER TABLE findings ADD COLUMN more"])
    database.connect(scan.out).close()
    assert run_sql(store, "PRAGMA user_version") == [(len(released) + 1,)]
    assert run_sql(store, "SELECT row FROM findings WHERE more ISNULL") == rows


def test_only_the_latest_scan_keeps_its_facts(scan, store):
    scan()
    scan()

    assert run_sql(store, "SELECT DISTINCT scan FROM addresses") == [(3,)]
    assert run_sql(store, "SELECT count(*) FROM answers") == run_sql(store, "SELECT count(*) FROM addresses")
    assert run_sql(store, "SELECT count(*) FROM findings") == [(150,)]
