import csv
import json
import signal
from itertools import pairwise

import pytest

from linkcheck.runner import RANKING_JOBS_AT_ONCE
from tests.support.web import Serve, free_port, moved, wait_until


@pytest.fixture
def short_pause(scan):
    """Shortens the pause between the two passes."""
    scan.set_constant("linkcheck.ranking.method.PAUSE_SECONDS", 0.2)


def site(web, host, *more, healthy=10, html=""):
    web.page(f"{host}/", *(web.page(f"{host}/p{n}") for n in range(healthy)), *more, html=html)
    return web.url(f"{host}/")


def rank(scan, starts, *words):
    scan.write({"sites.txt": "\n".join(starts)})
    result = scan.command("rank", "sites.txt", *words)
    assert result.status == 0, result.stderr
    return {
        entry["site"].partition(".")[0]: entry
        for entry in json.loads((scan.out / "ranking.json").read_text())["sites"]
    }


def test_sites_are_scored_side_by_side_and_a_bad_one_stops_nothing(web, scan):
    web.serve("rotten/blip", lambda visit: Serve(status=404 if len(web.methods("rotten/blip")) == 1 else 200))
    web.serve(
        "sound/robots.txt",
        body=f"User-agent: *\nDisallow: /private\nSitemap: {web.url('sound/map.xml')}",
        type="text/plain",
    )
    web.serve("sound/map.xml", type="text/xml")
    web.serve("sound/i.png", type="image/png")
    web.otherwise("soft", Serve("<title>Oops</title><h1>Oops</h1><p>We have looked everywhere.</p>"))
    web.serve("closed/robots.txt", body="User-agent: linkcheck\nDisallow: /", type="text/plain")
    starts = [
        site(
            web,
            "rotten",
            "/gone?<b>",
            web.serve("rotten/old", moved("/lost")),
            "/blip",
            web.url("other/gone"),
        ),
        site(web, "sound", "/private", html="<link rel='shortcut icon' href=/i.png>"),
        site(web, "soft", "/made-up", html="<img src=/made-up.png>"),
        site(web, "tiny", healthy=3),
        site(web, "closed"),
        f"http://off.test:{free_port()}",
    ]

    scan.fork = False  # one test must show that the command imports all that it needs
    ranking = rank(scan, starts)

    scores = [(name, entry["score"], entry["unknown"]) for name, entry in ranking.items()]
    assert scores[:3] == [("sound", 100, 0), ("soft", 100, 2), ("rotten", 83.3, 1)]
    assert [ranking["sound"][name] for name in ("robots_txt", "sitemap", "icon")] == [True] * 3
    assert [ranking["soft"][name] for name in ("robots_txt", "sitemap", "icon")] == [False] * 3
    assert [(link["url"], link["page"]) for link in ranking["rotten"]["broken_links"]] == [
        (web.url("rotten/gone?%3Cb%3E"), starts[0]),
        (web.url("rotten/old"), starts[0]),
    ]
    for name, words in {"tiny": "only 3", "closed": "robots.txt disallows", "off": "refused"}.items():
        assert (ranking[name]["score"], ranking[name]["last_attempt"]) == (None, "inconclusive")
        assert words in ranking[name]["reason"]
    assert (web.methods("tiny/p0"), web.visits_to("other"), web.methods("sound/private")) == (["GET"], [], [])
    assert max(web.most_at_once.values()) <= 2
    times = [visit.time for visit in web.visits_to("sound")]
    assert max(later - earlier for earlier, later in pairwise(times)) >= 5

    lines = list(csv.DictReader((scan.out / "ranking.csv").read_text("utf-8-sig").splitlines()))
    assert [line["score"] for line in lines] == ["100.0", "100.0", "83.3", "", "", ""]
    assert "Method, version 1" in (scan.out / "ranking.html").read_text()


def test_results_and_samples_are_reused(web, scan, short_pause):
    start = site(web, "site", "/gone")
    first = rank(scan, [start])["site"]

    web.visits.clear()
    assert (rank(scan, [start])["site"], web.visits) == (first, [])

    site(web, "site", "/new-and-gone")
    web.page("/gone")
    second = rank(scan, [start], "--cache-days", "0")["site"]
    assert (first["score"], second["score"], second["sample_size"]) == (90.9, 100, 11)
    assert web.methods("/new-and-gone") == []

    web.serve("/", status=404)
    third = rank(scan, [start], "--cache-days", "0")["site"]
    assert (third["score"], third["measured_at"], third["last_attempt"]) == (
        100,
        second["measured_at"],
        "inconclusive",
    )


def test_a_large_site_gives_20_pages_and_200_addresses(web, scan, short_pause):
    pages = [web.page(f"/p{n}", *(f"/p{n}/{m}.png" for m in range(20))) for n in range(40)]
    web.page("/", *pages)
    web.otherwise("site", lambda visit: Serve(status=200 if ".png" in visit.url else 404, type="image/png"))
    # The first pass runs out of time, and the rest of the sample is unknown.
    scan.set_constant("linkcheck.ranking.method.FIRST_PASS_UNTIL", 0.04)
    scan.write({"sites.txt": web.home})

    scan.run("linkcheck", "rank", "sites.txt", "--out", "out")

    (entry,) = json.loads((scan.out / "ranking.json").read_text())["sites"]
    assert (entry["sample_size"], entry["score"]) == (200, 100)
    assert entry["healthy"] < 60 < entry["unknown"]
    assert len({visit.url for visit in web.visits if visit.method == "GET"} & set(pages)) == 19


@pytest.mark.parametrize("status", [403, 429])
def test_the_first_refusal_slows_it_down(web, scan, status):
    web.serve("/robots.txt", lambda visit: Serve(status=status if len(web.visits) == 1 else 404))
    rank(scan, [site(web, "site", healthy=8)])

    times = [visit.time for visit in web.visits]
    assert (times[-1] - times[1]) / (len(times) - 2) > 0.45


def test_ctrl_c_keeps_what_was_measured(web, scan):
    scan.write({"sites.txt": f"{site(web, 'tiny', healthy=1)}\n{site(web, 'slow', healthy=60)}"})
    process = scan.start("linkcheck", "rank", "sites.txt", "--out", "out")
    wait_until(lambda: list(scan.out.glob("sites/*.json")))

    process.send_signal(signal.SIGINT)

    assert scan.finish(process).status == 3
    entries = json.loads((scan.out / "ranking.json").read_text())["sites"]
    assert [entry["last_attempt"] for entry in entries] == [None, "inconclusive"]


def test_names_that_lead_elsewhere(web, scan, short_pause):
    main = site(
        web, "main", web.serve("main/out", moved(web.url("other/gone"))), html="<link rel=icon href=data:,>"
    )
    aliases = [web.serve(f"{name}/", moved(main)) for name in ("one", "two")]
    moved_away = web.serve("old/", moved(site(web, "new")))
    parked = web.serve("parked/", moved(site(web, "market", html="This domain is for sale")))

    ranking = rank(scan, [*aliases, main, moved_away, parked])

    assert {name: entry["score"] for name, entry in ranking.items() if entry["score"]} == {
        "main": 100,
        "old": 100,
    }
    assert "which is in the list as main.test" in ranking["one"]["reason"]
    assert (len(web.methods("main/p0")), web.visits_to("other"), ranking["main"]["icon"]) == (2, [], False)
    assert ranking["main"]["unknown_links"][0]["answer"] == "Leads to another site"
    ranking = rank(scan, [moved_away, web.url("new/")])
    assert (ranking["new"]["score"], ranking["old"]["score"]) == (100, None)


def test_when_a_sample_is_drawn_anew(web, scan, short_pause):
    sessions = iter(range(99))
    for host in ("session", "moving"):
        web.routes[web.url(f"{host}/a")] = web.routes[site(web, host)]
    web.routes |= {web.url(f"session/a?sid={n}"): web.routes[web.url("session/a")] for n in range(99)}
    web.serve("session/", lambda _: moved(f"/a?sid={next(sessions)}", 302))
    starts = [
        web.url("session/"),
        web.url("moving/"),
        site(web, "hiccup", web.serve("hiccup/hub", status=500)),
    ]
    starts.append(site(web, "damaged"))
    first = rank(scan, starts)

    web.serve("moving/", moved("/a"))
    web.page("hiccup/hub", "/gone")
    next(scan.out.glob("sites/damaged*")).write_text("")
    second = rank(scan, starts, "--cache-days", "0")

    assert [name for name in first if first[name]["sampled_at"] == second[name]["sampled_at"]] == ["session"]
    assert (first["hiccup"]["broken"], second["hiccup"]["broken"]) == (0, 1)


@pytest.mark.long
def test_more_sites_than_are_measured_at_once(web, scan):
    ranking = rank(scan, [site(web, f"h{n}", healthy=1) for n in range(RANKING_JOBS_AT_ONCE + 10)])

    assert ["only 1 of" in entry["reason"] for entry in ranking.values()] == [True] * (
        RANKING_JOBS_AT_ONCE + 10
    )
