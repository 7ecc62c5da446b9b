"""The pages for settings, accounts and limits, used through their forms."""

import html
import re

from django.test import Client

from linkcheck.service.models import Finding, Limits, Project
from tests.support.service import PASSWORD

SETTINGS = {"start": "site.test", "schedule": "never", "weekday": 1, "time": "03:00", "time_zone": "UTC"}


def text_of(response):
    return html.unescape(response.content.decode())


def test_a_site_is_changed_and_deleted_on_its_pages(ada):
    page = ada.post("/sites/new/", SETTINGS | {"external": "on", "header": "X-Key: hidden"}).url
    weekly = SETTINGS | {"schedule": "weekly", "weekday": 3, "fragments": "on"}

    refused = text_of(ada.post(f"{page}settings/", weekly | {"max_pages": "many"}))
    assert re.search(r'field-max_pages">(?:(?!</div>).)*must be a whole number', refused, re.S)
    ada.post(f"{page}settings/", weekly | {"max_pages": "7"})

    project = Project.objects.get()
    assert (project.options["max_pages"], project.options["fragments"], project.signs_in) == (
        "7",
        "true",
        True,
    )
    assert "Scanned weekly, next on Wed" in text_of(ada.get(page))
    assert "X-Key" not in text_of(ada.get(f"{page}settings/"))
    ada.post(f"{page}delete/")
    assert not Project.objects.exists()


def test_the_account_page_makes_tokens_and_changes_address_and_password(ada):
    token = re.search(r'id="token">(.*?)<', text_of(ada.post("/account/", {"name": "CI"})))[1]
    assert Client(headers={"Authorization": f"Bearer {token}"}).get("/api/projects").status_code == 200
    assert token not in text_of(ada.get("/account/"))

    ada.post("/account/", {"email": "new@example.test"})
    new = dict.fromkeys(("new_password1", "new_password2"), "another long phrase")
    ada.post("/account/password/", {"old_password": PASSWORD} | new)

    ada.user.refresh_from_db()
    assert (ada.user.email, ada.user.check_password("another long phrase")) == ("new@example.test", True)


def test_an_admin_sets_a_users_limits(ada, admin_client):
    account = {"username": "ada", "is_active": "on", "date_joined_0": "2027-01-01", "date_joined_1": "00:00"}
    limits = {
        "TOTAL_FORMS": 1,
        "INITIAL_FORMS": 0,
        "0-pages_a_scan": 50,
        "0-scans_at_once": 2,
        "0-scans_a_day": 0,
    }

    admin_client.post(
        f"/admin/auth/user/{ada.user.pk}/change/",
        account | {f"limits-{name}": n for name, n in limits.items()},
    )

    assert list(Limits.objects.values_list("pages_a_scan", "scans_at_once", "scans_a_day")) == [(50, 2, 0)]
    refused = ada.post(f"{ada.project('site.test').get_absolute_url()}scan/", follow=True)
    assert "may start 0 scans" in text_of(refused)


def test_all_places_of_a_row_are_paged(web, ada, run_scan):
    web.page("/", *["/gone"] * 105)
    scan = run_scan(ada.project(web.home))
    row = f"/scans/{scan.pk}/rows/{Finding.objects.get().key}/"

    assert re.findall(r"<q><bdi>to (\d+)", text_of(ada.get(row, {"page": 2}))) == [
        "100",
        "101",
        "102",
        "103",
        "104",
    ]
    places = ada.api("GET", f"{row}places", offset=103).json()
    assert (places["count"], [place["text"] for place in places["items"]]) == (105, ["to 103", "to 104"])
