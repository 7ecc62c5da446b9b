import sqlite3
from contextlib import closing

import pytest

from tests.support.web import free_port


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def down(web, scan, port):
    scan.shorten_retry_pauses()
    web.page("/", url := f"http://down.test:{port}/a", "/more")
    web.page("/more")
    return url


def let_pass(scan, days):
    with closing(sqlite3.connect(scan.out / "store.sqlite")) as db, db:
        earlier = f"strftime('%Y-%m-%dT%H:%M:%S+00:00', {{}}, '-{days} days')"
        db.execute(
            f"UPDATE outages SET first = {earlier.format('first')}, latest = {earlier.format('latest')}"
        )


def test_three_scans_over_a_week_make_it_probable_and_one_answer_undoes_that(scan, make_web, port, down):
    def row(**options):
        found = scan(keep=1, **options).rows[down]
        return found["certainty"], found["fails"], found["suggestion"]["action"]

    assert row() == row() == row() == ("temporary", False, "leave")
    let_pass(scan, 6)
    assert row()[0] == "temporary"
    let_pass(scan, 1)
    assert row(fail_on="new") == ("probable", True, "archive")
    assert row(fail_on="new") == ("probable", False, "archive")

    back = make_web(port=port)
    back.page(down)
    assert scan().rows == {}
    back.close()
    assert row()[0] == "temporary"


def test_resumes_count_as_one_scan(scan, down):
    scan()
    let_pass(scan, 30)
    assert scan(max_depth=0).rows[down]["certainty"] == "temporary"
    assert scan(max_depth=0, resume="true").rows[down]["certainty"] == "temporary"
    assert scan(resume="true").rows[down]["certainty"] == "temporary"

    assert "has not answered in 3 scans since" in scan().rows[down]["message"]


def test_scans_that_reached_no_other_machine_do_not_count(web, scan, down):
    scan.write({"site/index.html": f'<a href="{down}">a</a><a href="{web.page("other/")}">b</a>'})
    scan(start="./site")
    let_pass(scan, 30)
    for _ in range(2):
        assert scan(start="./site", cache_days=1).rows[down]["certainty"] == "temporary"

    assert [scan(start="./site").rows[down]["certainty"] for _ in range(2)] == ["temporary", "probable"]


def test_offline_scans_do_not_count_though_the_site_answers(web, scan, port, down):
    web.page("/", down, *(f"http://h{n}.test:{port}/" for n in range(5)))
    for _ in range(2):
        assert scan().ending == (False, "offline")
    let_pass(scan, 30)
    web.page("/", down)

    assert scan().rows[down]["certainty"] == "temporary"
