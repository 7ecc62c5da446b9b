import csv
import json
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.service import PASSWORD
from tests.support.web import Serve, moved


@pytest.fixture
def page(chromium):
    """The test fails on any error in a script, or breach of the content security policy."""
    complaints = []
    with sync_playwright() as playwright:
        arguments = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
        page = playwright.chromium.launch(executable_path=chromium, args=arguments).new_page()
        page.on("pageerror", complaints.append)
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        yield page
    assert complaints == []


def sign_in(page, service, name):
    page.goto(service.url)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()


@pytest.mark.long
def test_from_signing_in_to_an_export(web, make_service, page):
    seen_progress = threading.Event()
    web.serve("/slow", stream=lambda: (b"<p>" for _ in range(200) if not seen_progress.wait(0.1)))
    web.serve("/old", moved(web.page("/new", "/gone")))
    web.page(
        "/", "/slow", "/old", html='<a href="/gone">&lt;img src=x onerror=alert(1)&gt;</a><img src=/lost.png>'
    )
    web.otherwise("site", Serve(status=404))
    service = make_service(fork=False)  # one test must show that it imports all that it needs
    assert "linkcheck manage --data" in service.log.read_text()
    service.add_user()

    sign_in(page, service, "ada")
    page.get_by_role("link", name="Add a site").click()
    page.get_by_label("Address").fill("http://intranet.test/")
    page.get_by_role("button", name="Save and scan").click()
    expect(page.locator(".field-start")).to_contain_text("private network")
    page.get_by_label("Address").fill(web.home)
    page.get_by_role("button", name="Save and scan").click()

    expect(page.locator("#pages")).to_have_text("2", timeout=30_000)
    expect(page.get_by_role("heading", level=1)).to_have_text("Scanning")
    seen_progress.set()
    expect(page.get_by_role("heading", level=1)).to_have_text("2 broken addresses found", timeout=30_000)
    addresses = page.locator(".card .address")
    expect(addresses).to_have_text([web.url("/gone"), web.url("/lost.png"), web.url("/old")])
    expect(page.locator(".card q").first).to_have_text("<img src=x onerror=alert(1)>")

    page.locator("select[name=kind]").select_option("image")
    expect(addresses).to_have_text([web.url("/lost.png")])
    page.get_by_role("button", name="Ignore").click()
    expect(page.locator(".card")).to_contain_text("Known: ignored")
    page.get_by_role("link", name="Clear search").click()
    page.get_by_label("By page").check()
    expect(page.locator(".card.page h3")).to_have_text([web.home, web.url("/new")])

    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    lines = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(line["url"], line["page"], line["baseline"]) for line in lines] == [
        (web.url("/gone"), web.home, ""),
        (web.url("/gone"), web.url("/new"), ""),
        (web.url("/lost.png"), web.home, "ignored"),
        (web.url("/old"), web.home, ""),
    ]
    with page.expect_download() as download:
        page.get_by_role("link", name="Export JSON").click()
    assert json.loads(download.value.path().read_text())["complete"] is True

    page.get_by_role("link", name="Sites").click()
    expect(page.get_by_role("row").nth(1)).to_contain_text("Broken links 1")
    page.goto(f"{service.url}/api/docs")
    expect(page.get_by_text("/api/scans/{scan_id}/cancel")).to_be_visible()


@pytest.mark.long
def test_an_admin_adds_a_node_while_a_scan_waits(web, make_service, make_node, page):
    web.page("/")
    service, node = make_service(slots=0), make_node("far")
    api = service.add_user("root", "superuser")
    scan = api.start_scan(web.home)

    sign_in(page, service, "root")
    page.goto(f"{service.url}/admin/service/node/add/")
    for label, text in {
        "Name:": "far",
        "Address:": f"127.0.0.1:{node.port}",
        "Password:": node.password,
    }.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_role("button", name="Save", exact=True).click()

    assert api.wait_for_end(scan)["state"] == "done"
    page.reload()
    expect(page.locator(".field-up img")).to_have_attribute("alt", "True")
    expect(page.locator(".field-seen_at")).to_contain_text("20")
