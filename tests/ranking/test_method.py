"""The rules about time, on a clock that the tests hold."""

import json
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkcheck.ranking import method, outputs
from linkcheck.ranking.records import Attempt, Sample, Seen, SiteRecord

HOME = "https://site.test/"
NEW = SiteRecord("site.test", HOME)
OUTCOMES = {"w": "works", "g": "gone", "o": "other"}
SOUND = ["ww"] * 12


def day(number):
    return datetime(2027, 1, 1, tzinfo=UTC) + timedelta(days=number)


def measured(record, when, passes, home=HOME):
    """`passes` has two letters for each address: w works, g gone, o other."""
    urls = [f"{HOME}{n}" for n in range(len(passes))]
    sample = method.reusable_sample(record, day(when))
    if not sample or sample.home != home:
        sample = Sample(method.VERSION, home, dict.fromkeys(urls, home))
    first, second = (
        {url: Seen(OUTCOMES[both[n]], both[n]) for url, both in zip(urls, passes, strict=True)}
        for n in (0, 1)
    )
    found = {"robots_txt": True, "sitemap": False, "icon": True}
    after = method.apply(record, Attempt(sample, first, second, found), day(when))
    return SiteRecord.of(json.loads(json.dumps(asdict(after))))


def test_only_two_passes_that_agree_count():
    result = measured(NEW, 0, [*SOUND, *["gg"] * 4, "gw", "wg", "go", "ow", "oo"]).result

    assert (result.score, result.healthy, result.broken, result.unknown, result.sample_size) == (
        75,
        12,
        4,
        5,
        21,
    )


def test_nine_verified_give_no_score_and_a_reason():
    record = measured(NEW, 0, [*["ww"] * 9, "wo", "oo"])

    assert (record.result, record.last_attempt) == (None, "inconclusive")
    assert record.reason.startswith("Only 9 of 11 addresses could be verified")


def test_an_unknown_address_keeps_its_reading_for_eight_days_from_that_reading():
    record = measured(NEW, 0, [*SOUND, "gg"])

    for when in (4, 8):
        record = measured(record, when, [*SOUND, "oo"])
        assert (record.result.broken, record.result.carried_over) == (1, 1)
        assert record.result.broken_links[0]["read_at"] == day(0).isoformat()

    result = measured(record, 8.001, [*SOUND, "oo"]).result
    assert (result.score, result.unknown, result.carried_over) == (100, 1, 0)


def test_an_inconclusive_attempt_changes_nothing_else():
    record = measured(NEW, 0, [*SOUND, "gg"])

    for later in (
        method.apply(record, Attempt(error="Blocked."), day(99)),
        measured(record, 1, ["oo"] * 12 + ["ww"]),
    ):
        assert later.last_attempt == "inconclusive"
        assert (later.result, later.sample, later.readings) == (record.result, record.sample, record.readings)


def test_a_sample_is_reused_for_thirty_days_from_its_drawing():
    record = measured(measured(NEW, 0, SOUND), 29, SOUND)

    assert method.reusable_sample(record, day(30)) == record.sample
    assert method.reusable_sample(record, day(30.001)) is None


@pytest.mark.parametrize("change", ["home", "method"])
def test_a_new_baseline_has_no_earlier_readings(monkeypatch, change):
    record = measured(NEW, 0, [*SOUND, "gg"])
    if change == "method":
        monkeypatch.setattr(method, "VERSION", method.VERSION + 1)
        assert method.needs_measuring(record, day(1))

    record = measured(record, 1, [*SOUND, "oo"], home=f"{HOME}en/" if change == "home" else HOME)

    assert (record.result.score, record.sample.drawn_at) == (100, day(1).isoformat())


def test_results_are_reused_for_seven_days_and_failures_are_not():
    record = measured(NEW, 0, SOUND)

    assert [method.needs_measuring(record, day(when)) for when in (7, 7.001)] == [False, True]
    assert method.needs_measuring(record, day(0), days=0)
    assert method.needs_measuring(measured(NEW, 0, ["ww"] * 3), day(0))


def test_equal_scores_share_a_rank():
    passes = {"a": ["ww"] * 3, "b": [*SOUND, "gg"], "c": SOUND, "d": SOUND * 2}
    entries = outputs.ranked(replace(measured(NEW, 0, each), site=site) for site, each in passes.items())

    assert [(entry["rank"], entry["site"]) for entry in entries] == [
        (1, "d"),
        (1, "c"),
        (3, "b"),
        (None, "a"),
    ]


@given(st.lists(st.sampled_from([a + b for a in "wgo" for b in "wgo"]), max_size=40))
def test_unknown_addresses_count_neither_way(passes):
    with_them, without = (
        measured(NEW, 0, [*SOUND, *passes]),
        measured(NEW, 0, [*SOUND, *filter({"ww", "gg"}.__contains__, passes)]),
    )
    assert with_them.result.score == without.result.score


@given(st.permutations([f"{HOME}{n}" for n in range(20)] + [f"{HOME}calendar?{n}" for n in range(20)]))
def test_the_draw_does_not_depend_on_the_order_of_links(urls):
    drawn = method.draw(urls, 25)
    assert (drawn, sum("?" in url for url in drawn)) == (method.draw(sorted(urls), 25), 5)
    assert len(method.draw(urls, 200)) == 40
