"""Scrapy's settings in real scans. test_refused_settings.py goes through all their names."""

from itertools import pairwise
from statistics import median

import pytest

from tests.extending.project import as_words
from tests.support.web import moved


def gaps(visits):
    return [later.time - earlier.time for earlier, later in pairwise(visits)]


def test_delays_and_headers(web, scan):
    web.page("/", "/a", "/b", "/c", *(web.serve(f"slow/{n}") for n in range(4)))
    slots = '{"slow.test": {"delay": 0.3}}'
    headers = '{"Accept-Language": "de"}'

    scan(
        *as_words(DOWNLOAD_DELAY=0.1, DOWNLOAD_DELAY_JITTER=0, DOWNLOAD_SLOTS=slots),
        *as_words(USER_AGENT="mine/1", DEFAULT_REQUEST_HEADERS=headers),
    )

    assert median(gaps(web.visits_to("site"))) > 0.08
    assert median(gaps(web.visits_to("slow"))) > 0.25
    assert {(each.headers["user-agent"], each.headers["accept-language"]) for each in web.visits} == {
        ("mine/1", "de")
    }


def test_autothrottle_follows_the_latency(web, scan):
    web.page("/", *(web.serve(f"other/{n}", delay=0.05) for n in range(6)))
    scan(
        *as_words(AUTOTHROTTLE_ENABLED=True, AUTOTHROTTLE_START_DELAY=0.01, DOWNLOAD_DELAY_JITTER=0),
        *as_words(AUTOTHROTTLE_TARGET_CONCURRENCY=0.2, AUTOTHROTTLE_MAX_DELAY=0.25),
        per_host=1,
    )
    assert median(gaps(web.visits_to("other"))) > 0.2


def test_settings_stand_for_options_and_an_option_wins(web, scan):
    web.serve("/robots.txt", body="User-agent: *\nDisallow: /", type="text/plain")
    web.page("/", "/1", *(web.serve(f"other/{n}", delay=0.05) for n in range(4)))
    web.page("/1", "/2")
    web.page("/2", "/3")

    scan(
        *as_words(
            ROBOTSTXT_OBEY=False, DEPTH_LIMIT=1, CONCURRENT_REQUESTS_PER_DOMAIN=1, USER_AGENT="setting"
        ),
        user_agent="option",
    )

    assert (bool(web.methods("/2")), web.methods("/3")) == (True, [])
    assert web.most_at_once["other.test"] == 1
    assert {visit.headers["user-agent"] for visit in web.visits} == {"option"}


def test_a_second_scan_is_answered_from_the_http_cache(web, scan):
    web.page(
        "/", "/a", "/gone", "/old", web.serve("other/"), web.url("other/gone"), html='<img src="/gone.png">'
    )
    web.page("/a", "/gone-too")
    web.serve("/old", moved("/a"))
    words = as_words(HTTPCACHE_ENABLED=True, HTTPCACHE_DIR=scan.folder / "cache")
    first = scan(*words).reasons
    web.visits.clear()

    second = scan(*words)

    assert len(first) == 5
    assert second.reasons == first
    assert "came from Scrapy's HTTP cache" in " ".join(second.report["notes"])
    [soft_404_probe] = web.visits  # its address is new in each scan
    assert soft_404_probe.url not in {*web.routes, *first}

    assert scan(*words, *as_words(HTTPCACHE_IGNORE_MISSING=True)).reasons == first
    assert web.visits == [soft_404_probe]


def test_a_setting_is_refused_by_name_before_any_request(web, scan):
    assert "The setting JOBDIR cannot be used" in scan.refused(*as_words(JOBDIR="job"))
    assert (web.visits, scan.out.exists()) == ([], False)


def test_jobdir_is_tolerated_under_scrapyd(web, scan):
    web.page("/", "/gone")
    assert list(scan(*as_words(JOBDIR="job"), _job="1").rows) == [web.url("/gone")]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("FORCE_CRAWLER_PROCESS", True),
        ("TWISTED_REACTOR", "twisted.internet.selectreactor.SelectReactor"),
        ("STATS_CLASS", "scrapy.statscollectors.DummyStatsCollector"),
    ],
)
def test_a_setting_for_the_process_works_or_is_refused_by_name(web, scan, name, value):
    web.page("/", "/gone")
    result = scan.finish(scan.launch(*as_words(**{name: value})))
    if result.status:
        assert f"The setting {name} cannot be used" in result.stderr
    else:
        assert (list(result.rows), result.stderr) == ([web.url("/gone")], "")
