import base64
import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from linkcheck.options import OPTIONS, PATHS
from linkcheck.service.models import ApiToken, Finding, Job, Mark, Project
from tests.support.service import PASSWORD, Service
from tests.support.web import Serve, moved


def routes(patterns=None, prefix="/"):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(each.pattern)
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def test_a_second_user_reaches_nothing_of_the_first(web, ada, make_visitor, run_scan):
    web.page("/", "/gone")
    scan = run_scan(ada.project(web.home, name="Ada's secret"))
    ids = {"project_id": scan.project_id, "scan_id": scan.pk, "key": Finding.objects.get().key, "form": "csv"}
    ids["token_id"] = ApiToken.objects.get().pk
    owned = [route for route in routes() if re.search("(project|scan|token)_id", route)]
    assert len(owned) > 20
    bob = make_visitor("bob")
    bodies = {"PUT": {"state": "ignored"}, "PATCH": {"name": "Bob's"}}

    def statuses(visitor, path, methods=("GET", "POST", "PUT", "PATCH", "DELETE")):
        if path.startswith("/api") and visitor.cookies:
            answers = [visitor.api(each, path[4:], **bodies.get(each, {})) for each in methods]
        else:
            answers = [visitor.generic(each, path) for each in methods]
        return {answer.status_code for answer in answers} - {405}

    for route in owned:
        path = re.sub(r"<(?:\w+:)?(\w+)>", lambda name: str(ids[name[1]]), route)
        assert statuses(bob, path) == {404}, path
        assert statuses(Client(), path) == {401 if path.startswith("/api") else 302}, path
        assert statuses(ada, path, ["GET"]) <= {200}, path

    assert bob.get(f"/scans/{10**30}/").status_code == 404
    assert b"secret" not in bob.get("/").content
    assert bob.api("GET", "/projects").json() == []
    assert bob.get("/admin/service/project/").status_code == 302
    assert (Project.objects.get().name, Job.objects.count(), Mark.objects.count()) == ("Ada's secret", 1, 0)


@pytest.mark.parametrize(
    ("given", "field", "words"),
    [
        ({"start": "http://127.0.0.2/"}, "start", "private network"),
        ({"start": "intranet.test"}, "start", "private network"),
        ({"start": "file:///etc/"}, "start", "http or https"),
        ({"start": "/etc/hostname"}, "start", "web address"),
        ({"start": "./"}, "start", "web address"),
        ({"start": ""}, "start", "required"),
        ({"webhook": "http://intranet.test/hook"}, "webhook", "private network"),
        ({"header": "no colon"}, "header", "a name, a colon"),
        ({"rules": "[[move]]\nfrom = '('\nto = ''"}, "rules", "line 2"),
        ({"time": "25:00"}, "time", "valid time"),
        ({"time_zone": "Mars/Olympus"}, "time_zone", "valid choice"),
        ({"schedule": "hourly"}, "schedule", "never"),
        ({"send_email": True}, "send_email", "not set up"),
        ({"options": {"max_pages": "many"}}, "options.max_pages", "whole number"),
        ({"options": {"per_host": 500}}, "options.per_host", "8 at most"),
        ({"options": {"rate": "0.00001"}}, "options.rate", "0.1 at least"),
        ({"options": {"exclude": "(" * 3000 + ")" * 3000}}, "options.exclude", "regular expression"),
        ({"name": "\ud800"}, "name", "nicode"),
        ({"options": {"fragments": "maybe"}}, "options.fragments", "true or false"),
        ({"options": {"exclude": ["a", "("]}}, "options.exclude", "regular expression"),
        *(
            ({"options": {name: "true"}}, f"options.{name}", "The options are")
            for name in (*PATHS, "allow_networks", "private_start", "render", "start")
        ),
    ],
)
def test_bad_input_gets_a_message_for_its_field(ada, given, field, words):
    answer = ada.api("POST", "/projects", **{"start": "site.test"} | given)

    assert (answer.status_code, list(answer.json()["fields"])) == (422, [field])
    assert words in answer.json()["fields"][field][0]
    assert not Project.objects.exists()


def test_no_option_that_names_a_file_is_for_users():
    assert all(option.local for option in OPTIONS.values() if option.placeholder in ("FILE", "FOLDER"))


def test_the_node_guards_the_start_too(web, ada, run_scan, settings):
    """As when a name leads elsewhere after it was saved."""
    web.page("/")
    project = ada.project(web.home)
    settings.ALLOWED_NETWORKS = []

    scan = run_scan(project)

    assert (scan.state, web.visits) == ("failed", [])
    assert "private network" in scan.error


def test_credentials_reach_the_site_and_no_file(web, make_service):
    basic = base64.b64encode(b"me:pa55word-for-site").decode()

    def guarded(visit):
        signed_in = (visit.headers.get("authorization"), visit.headers.get("x-key")) == (
            f"Basic {basic}",
            "k3y-for-site",
        )
        return Serve('<a href="/gone">k3y-for-site</a>', 200 if signed_in else 401)

    web.serve("/", guarded)
    hook = web.serve("hooks/h00k-secret", moved("/"))
    service = make_service()
    api = service.add_user()

    start = web.home.replace("//", "//me:pa55word-for-site@")
    number = api.start_scan(
        start,
        header="X-Key: k3y-for-site",
        webhook=hook,
        options={"site_url": "https://me:pa55word@live.test/"},
    )

    assert api.wait_for_end(number)["broken"] == 1
    shown = str([api("GET", "/projects"), api("GET", f"/scans/{number}/report.json")]).encode()
    service.stop()
    files = [file for file in service.data.parent.rglob("*") if file.is_file()]
    assert any(b"lease=" in file.read_bytes() for file in files if file.name == "scrapyd.log")
    for written in (shown, *(file.read_bytes() for file in files)):
        assert not re.search(rb"pa55word|k3y-for|h00k|" + basic[:20].encode(), written)


def test_secrets_outlive_a_change_of_key_only_with_the_old_one(web, ada, run_scan, settings):
    web.page("/")
    project = ada.project(web.home, header="A: b")
    old, settings.SECRET_KEY = settings.SECRET_KEY, "another"

    assert "enter it again" in run_scan(project).error
    settings.SECRET_KEY_FALLBACKS = [old]
    assert (run_scan(project).state, web.visits[-1].headers["a"]) == ("done", "b")


def test_sign_in_is_throttled(ada):
    def sign_in(password, address):
        return (
            Client(REMOTE_ADDR=address)
            .post("/sign-in/", {"username": "ada", "password": password})
            .status_code
        )

    assert sign_in(PASSWORD, "192.0.2.1") == 302
    assert [sign_in("wrong", f"192.0.2.{n}") for n in range(10)] == [200] * 9 + [429]
    assert sign_in(PASSWORD, "192.0.2.99") == 429


def test_a_revoked_token_or_a_closed_account_has_no_access(ada, make_visitor):
    bob = make_visitor("bob")
    ada.post(f"/account/tokens/{ApiToken.objects.get(user=ada.user).pk}/revoke/")
    bob.user.is_active = False
    bob.user.save()

    assert [each.api("GET", "/projects").status_code for each in (ada, bob)] == [401, 401]


def test_the_documented_production_settings_are_clean(tmp_path):
    service = Service(tmp_path, LINKCHECK_URL="https://links.example.test")
    service.data.mkdir()

    assert service.manage("check", "--deploy") == "System check identified no issues (0 silenced)."
    assert service.manage("makemigrations", "--check", "--dry-run") == "No changes detected"


def test_a_token_in_a_sites_address_is_kept_like_any_other_secret(web, ada, run_scan):
    token = "9f86d081884c7d659a2feaa0c55ad015"
    web.page(f"/?access_token={token}", "/gone")
    project = ada.project(web.url(f"/?access_token={token}"))
    ada.api("PATCH", f"/projects/{project.pk}", name="Preview")
    project.refresh_from_db()

    scan = run_scan(project)

    pages = [project.get_absolute_url(), f"{project.get_absolute_url()}settings/", scan.get_absolute_url()]
    assert scan.report.broken == 1
    assert token not in f"{vars(project)}{vars(scan)}{[ada.get(page).content for page in pages]}"
