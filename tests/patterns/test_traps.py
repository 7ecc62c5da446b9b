import re
import shlex
from dataclasses import replace
from datetime import date, timedelta

import pytest

from tests.patterns.pages import application, page, prose, word
from tests.support.web import Serve


def months(path, query):
    if found := re.fullmatch(r"/events/(-?\d+)/", path):
        n = int(found[1])
        return page(
            f"Month {n}", "No events.", f"/events/{n + 1}/", f"/events/{n - 1}/", f"/login?next={path}"
        )
    return page("Sign in") if path == "/login" else None


def days(path, query):
    if found := re.fullmatch(r"/events/(\d{4}-\d\d-\d\d)", path):
        day = date.fromisoformat(found[1])
        others = (f"/events/{day + timedelta(n)}" for n in (-365, -30, -7, -1, 1, 7, 30, 365))
        return page(f"{day:%B %Y}", f"Nothing on {day:%A}.", *others)
    return None


def with_days_elsewhere(path, query):
    if found := re.fullmatch(r"/events/(\d+)/(\d+)/", path):
        n = int(found[1]) * 12 + int(found[2])
        its_days = (f"/day/{found[1]}-{found[2]}-{day:02}" for day in range(1, 29))
        return page("Month", "", f"/events/{n // 12}/{n % 12 + 1:02}/", *its_days)
    return page("Day") if path.startswith("/day/") else None


def by_query(path, query):
    if path == "/events":
        return page("Events", f"Week {query['w']}", f"?view=week&w={int(query['w']) + 1}")
    return None


def nests(path, query):
    if path.startswith("/events/"):
        return page(path, "", "talks/", "fairs/", "tours/", "/about")
    return page("About") if path == "/about" else None


@pytest.mark.parametrize(
    ("answer", "entry"),
    [
        (months, "/events/500/"),
        (days, "/events/2027-01-04"),
        (by_query, "/events?view=week&w=1"),
        (with_days_elsewhere, "/events/2027/01/"),
        (nests, "/events/"),
    ],
)
def test_a_trap_is_cut_off_and_the_printed_command_settles_it(web, scan, answer, entry):
    application(web, answer)
    web.page("/", entry, "/gone")

    first = scan.command(web.home, "--profile", "full")

    assert first.ending == (False, "max_trap_pages")
    assert len(web.visits) < 700
    assert "/events" in first.report["notes"][0]
    assert "trap" in first.not_checked.values()
    words = shlex.split(first.stdout.partition("To go on: ")[2])
    second = scan.run(*words)
    assert (second.ending, second.reasons) == ((True, None), {web.url("/gone"): "not_found"})


@pytest.mark.parametrize(
    "answer",
    [
        lambda n: page("Chapter", prose(n), f"/p/{n + 1}" if n < 150 else "/gone"),
        lambda n: page("List", "", f"/{word(n)}", f"/p/{n + 1}" if n < 150 else "/gone"),
        lambda n: page(
            f"Node {n}", "", *([f"/p/{2 * n}", f"/p/{2 * n + 1}"] if n < 150 else ["/gone"] * (n == 299))
        ),
    ],
    ids=["new words", "known pages in a list", "a tree"],
)
def test_a_large_space_with_an_end_is_no_trap(web, scan, answer):
    application(web, lambda path, _: answer(int(path[3:])) if path.startswith("/p/") else None)
    web.page("/", "/p/1", *(web.page(f"/{word(n)}") for n in range(151)))

    result = scan(profile="full", max_trap_pages=40)

    assert (result.ending, list(result.rows)) == ((True, None), [web.url("/gone")])


def test_folders_with_the_same_relative_links_and_their_own_words_are_no_nest(web, scan):
    for n in range(30):
        web.serve(f"/{word(n)}/", page(word(n), prose(n), "mailto:?subject=Hello", "more/"))
        web.page(f"/{word(n)}/more/")
    web.page("/", "mailto:?subject=Hello", "more/", *(f"/{word(n)}/" for n in range(30)))

    result = scan(profile="full", max_trap_pages=20)

    assert (result.ending, list(result.rows)) == ((True, None), [web.url("/more/")])


def test_unchanged_pages_are_no_trap_in_a_rescan(web, scan):
    def chapter(visit):
        n = int(visit.url.rpartition("/")[2])
        if "if-none-match" in visit.headers:
            return Serve(status=304)
        return replace(
            page("Chapter", prose(n), f"/p/{n + 1}" if n < 60 else "/gone"), headers={"ETag": '"1"'}
        )

    for n in range(1, 61):
        web.serve(f"/p/{n}", chapter)
    web.page("/", "/p/1")
    scan(profile="full", max_trap_pages="none")

    assert scan(profile="full", max_trap_pages=20).ending == (True, None)


def test_a_chain_of_photos_is_no_trap(web, scan):
    for n in range(50):
        web.page(f"/photo/{n}", *[f"/photo/{n + 1}"] * (n < 49), html=f'<img src="/photo/{n}.jpg">')
    web.page("/", "/photo/0")

    assert len(scan(profile="full", max_trap_pages=10).rows) == 50
