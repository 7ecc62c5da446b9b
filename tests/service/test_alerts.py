import json
from datetime import timedelta
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.utils import timezone

from linkcheck.service import notices
from linkcheck.service.models import Notice
from tests.support.web import free_port, moved


@pytest.fixture
def inbox(settings):
    class Inbox(list):
        async def handle_DATA(self, server, session, envelope):  # noqa: N802
            self.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    server = Controller(Inbox(), hostname="127.0.0.1", port=free_port())
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_USE_TLS = "127.0.0.1", server.port, False
    server.start()
    yield server.handler
    server.stop()


def test_a_confirmed_failure_is_news_once_and_so_is_a_failed_scan(web, ada, run_scan, inbox):
    web.page("/", "/gone", web.serve("/doubtful", status=400))
    project = ada.project(web.home, name="<!channel>", send_email=True, webhook=web.page("hooks/in"))

    def events_after_a_scan():
        web.visits.clear()
        run_scan(project)
        notices.send_due()
        return [json.loads(visit.body) for visit in web.visits_to("hooks")]

    def news():
        return [row["url"] for event in events_after_a_scan() for row in event["rows"]]

    assert news() == [web.url("/gone")]
    assert (inbox[0]["To"], inbox[0]["Subject"]) == ("ada@example.test", "<!channel>: 1 new broken address")
    assert web.url("/gone") in inbox[0].get_content()
    web.page("/gone")
    assert news() == []
    web.serve("/doubtful", status=404)
    web.serve("/gone", status=410)
    assert news() == [web.url("/doubtful"), web.url("/gone")]
    assert news() == []

    web.serve("/", status=404)
    (event,) = events_after_a_scan()
    assert (event["event"], event["text"][:16]) == ("scan_failed", "&lt;!channel&gt;")
    assert "Cannot scan" in inbox[-1].get_content()
    assert ada.api("GET", "/projects").json()[0]["health"] == "failed"


def test_a_webhook_is_tried_again_and_stays_out_of_private_networks(web, ada, settings, time_machine):
    project = ada.project(web.home, webhook=web.serve("hooks/in", moved(web.page("hooks/elsewhere"), 307)))
    notice = Notice.objects.create(project=project, channel="webhook", event={"title": "", "report": ""})

    def error_after(minutes):
        time_machine.move_to(timezone.now() + timedelta(minutes=minutes))
        notices.send_due()
        notice.refresh_from_db()
        return notice.error

    assert error_after(0) == error_after(0.5) == "It answered with status 307."
    assert "was not delivered" in ada.get(project.get_absolute_url()).content.decode()
    allowed, settings.ALLOWED_NETWORKS = settings.ALLOWED_NETWORKS, []
    assert "private network" in error_after(1)
    assert [visit.url for visit in web.visits] == [web.url("hooks/in")]
    settings.ALLOWED_NETWORKS = allowed
    web.page("hooks/in")
    assert (error_after(5), error_after(9999), len(web.visits)) == ("", "", 2)


def test_a_host_that_stays_down_is_news_once(web, scan, ada, run_scan):
    scan.shorten_retry_pauses()
    scan.set_constant("linkcheck.verdicts.lasting_outages.LEAST_DAYS", 0)
    web.page("/", down := f"http://down.test:{free_port()}/")
    project = ada.project(web.home, webhook=web.page("hooks/in"))

    counts = [run_scan(project) and Notice.objects.count() for _ in range(4)]

    assert counts == [0, 0, 1, 1]
    assert Notice.objects.get().event["rows"][0]["url"] == down
