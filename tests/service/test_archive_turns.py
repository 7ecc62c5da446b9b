from datetime import timedelta

from django.utils import timezone

from linkcheck.service.queue import archive_turns
from linkcheck.suggestions import archive_pace
from tests.support.web import Serve


def test_turns_are_spaced_and_a_rest_ends(db, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    assert [archive_turns.take(), archive_turns.take()] == [0, 2.5]
    time_machine.shift(2.5)
    assert archive_turns.take() == 0

    archive_turns.rest()
    time_machine.shift(timedelta(minutes=59))
    assert archive_turns.take() is None
    time_machine.shift(timedelta(minutes=1))
    assert archive_turns.take() == 0


def test_jobs_take_the_services_turns_and_one_refusal_stops_all(web, scan, ada, run_scan, monkeypatch):
    monkeypatch.setattr(archive_pace, "PAUSE_SECONDS", 0.5)
    scan.set_constant("linkcheck.suggestions.archive_pace.PAUSE_SECONDS", 0)
    scan.set_constant("linkcheck.suggestions.wayback.CDX_API", web.url("archive/cdx"))
    answers = iter([Serve("[]"), Serve(status=429)])
    web.otherwise("archive", lambda _: next(answers))

    for host in ("one", "two"):
        start = web.page(f"{host}/", *(web.url(f"old/{n}") for n in range(3)))
        assert run_scan(ada.project(start, options={"archive": True})).report.is_complete

    first, second = web.visits_to("archive")
    assert second.time - first.time > 0.25
