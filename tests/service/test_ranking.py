import html
import ipaddress
import re
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.test import Client
from django.utils import timezone

from linkcheck.service.models import Job, Measurement, RankedSite, Review
from linkcheck.service.ranking.forms import PROOF_PATH
from tests.ranking.test_method import SOUND, measured
from tests.support.web import moved


@pytest.fixture(autouse=True)
def ranking_is_on(settings):
    settings.RANKING, settings.RANKING_NETWORKS = True, [ipaddress.ip_network("127.0.0.1/32")]
    cache.clear()


@pytest.fixture
def root(make_visitor):
    visitor = make_visitor("root")
    visitor.user.is_staff = visitor.user.is_superuser = True
    visitor.user.save()
    return visitor


def text_of(response):
    return html.unescape(response.content.decode())


def scored(visitor, start):
    """A ranked site with one broken link, that was measured an hour ago."""
    visitor.post("/ranking/", {"site": start})
    Measurement.objects.update(state="done", has_crawled=True, started_at=timezone.now() - timedelta(hours=1))
    site = RankedSite.objects.latest("pk")
    site.keep(measured(site.record, 0, [*SOUND, "gg"], home=site.record.start))
    return site


def act(root, model, action):
    chosen = list(model.objects.values_list("pk", flat=True))
    url = f"/admin/service/{model._meta.model_name}/"
    return text_of(root.post(url, {"action": action, "_selected_action": chosen}, follow=True))


def test_a_measured_site_is_public_and_a_project_is_not(web, ada, run_job, run_scan, settings):
    web.page("/", *(web.page(f"/{n}") for n in range(9)), "/gone")
    web.page("private/")
    run_scan(ada.project(web.url("private/")))

    page = ada.post("/ranking/", {"site": web.url("/any/page")}).url
    assert "under way" in text_of(Client().get(page))
    run_job()

    public = Client()
    (entry,) = public.get("/ranking.json").json()["sites"]
    assert (entry["site"], entry["score"], entry["rank"]) == (f"site.test:{web.port}", 90, 1)
    assert web.url("/gone") in text_of(public.get(page))
    assert ">90<" in text_of(public.get(f"{page}badge.svg"))
    for path in ("/ranking/", "/ranking.csv"):
        assert "site.test" in text_of(public.get(path)) and "private" not in text_of(public.get(path))
    assert public.get(f"/ranking/sites/private.test:{web.port}/").status_code == 404
    assert "+http://127.0.0.1:8000/bot/)" in web.visits[-1].headers["user-agent"]
    assert "User-agent: linkcheck\nDisallow: /" in text_of(public.get("/bot/"))
    assert "Method, version" in text_of(public.get("/ranking/method/"))

    assert (ada.post("/ranking/", {"site": web.home}).url, Measurement.objects.count()) == (page, 1)
    settings.RANKING = False
    assert {public.get(path).status_code for path in (page, "/ranking/", "/ranking.json", "/bot/")} == {404}


def test_what_projects_may_reach_is_not_published(web, ada, settings, run_job):
    web.page("/")
    ada.post("/ranking/", {"site": web.home})
    settings.RANKING_NETWORKS = []

    assert "private network" in text_of(ada.post("/ranking/", {"site": web.url("other/")}))
    run_job()

    assert (Job.objects.get().state, web.visits) == ("failed", [])
    assert "127.0.0.1" not in RankedSite.objects.get().record.reason


def test_ten_a_day_and_each_site_every_15_minutes(ada, root, time_machine):
    time_machine.move_to(timezone.now(), tick=False)

    def ask(visitor, host, ends="done"):
        before = Measurement.objects.count()
        known = RankedSite.objects.filter(name=f"{host}.test").first()
        visitor.post(
            f"{known.get_absolute_url()}measure/" if known else "/ranking/", {"site": f"{host}.test"}
        )
        Measurement.objects.filter(state="queued").update(
            state=ends, has_crawled=ends == "done", started_at=timezone.now()
        )
        return Measurement.objects.count() > before

    assert not ask(Client(), "a")
    assert ask(ada, "a", ends="failed") and ask(ada, "a")
    time_machine.shift(timedelta(minutes=14, seconds=59))
    assert not ask(ada, "a") and not ask(root, "a")
    time_machine.shift(timedelta(seconds=1))
    assert [ask(ada, host) for host in "abcdefghij"] == [True] * 9 + [False]
    assert all(ask(root, f"more{n}") for n in range(11))
    time_machine.shift(timedelta(hours=23, minutes=44))
    assert not ask(ada, "j")
    time_machine.shift(timedelta(minutes=1))
    assert ask(ada, "j") and not ask(ada, "k")


def test_an_admin_measures_again_within_the_limit_of_each_site(ada, root):
    old, recent = scored(ada, "old.test"), scored(ada, "recent.test")
    Job.objects.filter(site=recent.name).update(started_at=timezone.now())

    assert "recent.test. This site was measured a moment ago" in act(root, RankedSite, "measure_again")
    assert [job.site for job in Job.objects.filter(state="queued")] == [old.name]


def test_a_dispute_goes_to_the_review_queue(ada, root):
    site = scored(ada, "site.test")
    form, link = f"{site.get_absolute_url()}dispute/", site.record.result.broken_links[0]["url"]

    assert "valid choice" in text_of(Client().post(form, {"link": "https://other.test/", "message": "x"}))
    Client().post(form, {"link": link, "message": "It opens for me"})

    assert "It opens for me" in text_of(root.get("/admin/service/review/"))
    Job.objects.update(started_at=timezone.now())
    act(root, Review, "accept")
    assert Review.objects.get().state == "open"
    Job.objects.update(started_at=timezone.now() - timedelta(minutes=15))
    act(root, Review, "accept")
    assert (Review.objects.get().state, Job.objects.filter(state="queued").count()) == ("accepted", 1)
    assert [Client().post(form).status_code for _ in range(9)] == [200] * 8 + [429]


def test_a_removal_needs_proof_and_lasts(web, ada, root, run_job):
    site = scored(ada, web.home)
    form = f"{site.get_absolute_url()}remove/"
    proof = re.search(r"linkcheck-removal=\w+", text_of(Client().get(form)))[0]

    assert "status 404" in text_of(Client().post(form))
    web.serve(PROOF_PATH, moved(web.serve("other/proof", body=proof)))
    assert "status 301" in text_of(Client().post(form))
    web.serve(PROOF_PATH, body="something else")
    assert "does not hold" in text_of(Client().post(form))
    web.serve(PROOF_PATH, moved(web.serve("/proof", body=f"{proof}\r\n".encode("utf-16"))))
    Client().post(form)
    assert Client().get(site.get_absolute_url()).status_code == 200
    act(root, Review, "accept")

    assert Client().get(site.get_absolute_url()).status_code == 404
    for spelling in (web.home, "WWW.site.test.", "https://site.test:8443/"):
        assert "removed from the ranking" in text_of(root.post("/ranking/", {"site": spelling}))
    web.page("/", *(web.page(f"/{n}") for n in range(3)))
    ada.post("/ranking/", {"site": web.serve("alias/", moved(web.home))})
    run_job()
    assert Client().get("/ranking.json").json()["sites"] == []
    assert web.methods("/0") == []


def test_another_name_does_not_get_round_a_sites_limit(web, ada, run_job):
    web.page("/", *(web.page(f"/{n}") for n in range(3)))

    def reason_for(host):
        page = ada.post("/ranking/", {"site": web.serve(f"{host}/", moved(web.home))}).url
        run_job()
        return text_of(ada.get(page))

    assert "only 3" in reason_for("one")
    assert "measured a moment ago" in reason_for("two")
    assert "measured a moment ago" in text_of(ada.post("/ranking/", {"site": web.home}))
    assert web.methods("/0") == ["GET"]


def test_a_name_that_leads_to_a_site_yields_to_it(web, ada, run_job):
    web.page("/", *(web.page(f"/{n}") for n in range(10)))
    alias = scored(ada, web.url("old/"))
    alias.keep(measured(alias.record, 1, [*SOUND, "gg"], home=web.home))

    ada.post("/ranking/", {"site": web.home})
    run_job()

    assert [entry["site"] for entry in Client().get("/ranking.json").json()["sites"]] == [
        f"site.test:{web.port}"
    ]
