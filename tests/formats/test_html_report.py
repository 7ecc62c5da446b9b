import io
import re
from collections import Counter
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright
from selectolax.lexbor import LexborHTMLParser

from linkcheck.formats import as_html, html_data
from linkcheck.formats.view import Report
from linkcheck.items import Occurrence, Row, Summary
from linkcheck.report.rows import add_places
from linkcheck.verdicts.table import Listing
from tests.support.web import moved

SITE = "https://example.com"
TODAY, EARLIER = "2026-03-09T06:00:00Z", "2026-03-02T06:00:00Z"


def place(page="/", text="a link", title="", raw="link", element="a", kind="page", **more):
    return Occurrence(
        SITE + page, raw, element, "href" if element == "a" else "src", kind, text, title, **more
    )


def finding(url, *places, listing=Listing.BROKEN_LINKS, baseline=None, **fields):
    url = SITE + url if url.startswith("/") else url
    usual = {
        "status": 404,
        "reason": "not_found",
        "certainty": "confirmed",
        "message": "Page not found (404)",
    }
    usual |= {"internal": url.startswith(SITE), "change": "persistent", "first_seen": EARLIER}
    row = Row(url=url, **usual | fields)
    row.baseline = baseline
    places = places or (place(),)
    add_places(row, places)
    return listing, row, places


def report_of(*findings, not_checked=(), resolved=(), stats=(), **summary):
    findings = sorted(findings, key=lambda found: -found[1].page_count)
    places = {row.url: places for _, row, places in findings}
    numbers = {
        "pages_read": 100,
        "pages_known": None,
        "requests": 412,
        "checked": 400,
        "broken_percent": len(findings) / 4,
    }
    numbers |= {"statuses": {"200": 397, "404": 2, "none": 1}} | dict(stats)
    usual = {
        "folder": None,
        "previous_date": None,
        "complete": True,
        "stopped_by": None,
        "notes": [],
        "trend": [],
    }
    return Report(
        summary=Summary(start=f"{SITE}/", scan=1, date=TODAY, stats=numbers, **usual | summary),
        counts=Counter(listing for listing, _, _ in findings),
        new_counts=Counter(listing for listing, row, _ in findings if row.change == "new"),
        not_checked_counts=Counter(reason for _, reason in not_checked),
        resolved_count=len(resolved),
        rows=lambda wanted: (row for listing, row, _ in findings if listing is wanted),
        occurrences=lambda url: iter(places[url]),
        not_checked=lambda: ({"url": url, "reason": reason} for url, reason in not_checked),
        resolved=lambda: ({"url": url, "list": "broken_links", "first_seen": EARLIER} for url in resolved),
    )


def html_of(report):
    file = io.StringIO()
    as_html.write(report, file)
    return file.getvalue()


def mixed_report():
    home, about = {"page": "/", "title": "Home"}, {"page": "/about", "title": "About us"}
    return report_of(
        finding("/terms", place(**home, text="Our terms"), place(**about, text="Small print")),
        finding("/caf%C3%A9", place(**about), place(**about, text="again"), change="new", first_seen=TODAY),
        finding("https://other.example/down", place(**home), certainty="temporary", baseline="Told them"),
        finding("/logo.png", place(**about, element="img", kind="image"), listing=Listing.BROKEN_IMAGES),
        finding(
            "/old",
            place(**home),
            listing=Listing.INTERNAL_REDIRECTS,
            status=200,
            redirects=[{"url": f"{SITE}/old", "status": 301}, {"url": f"{SITE}/newer", "status": 302}],
            final_url=f"{SITE}/newest",
        ),
        not_checked=[(f"{SITE}/logout", "unsafe")],
        resolved=[f"{SITE}/mended"],
        previous_date=EARLIER,
        trend=[
            {"date": EARLIER, "broken": 9, "checked": 90, "complete": False},
            {"date": TODAY, "broken": 4, "checked": 400, "complete": True},
        ],
    )


@pytest.fixture
def show(chromium, tmp_path):
    """Opens a report from a file. The test fails on any error, breach of the policy, or request."""
    complaints = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]
        )

        def open_report(report, **context):
            file = tmp_path / "shown.html"
            file.write_text(report if isinstance(report, str) else html_of(report), "utf-8")
            page = browser.new_page(**context)
            page.on("pageerror", complaints.append)
            page.on("console", lambda message: complaints.append(message.text))
            page.on("request", lambda sent: sent.url == file.as_uri() or complaints.append(sent.url))
            page.goto(file.as_uri())
            if context.get("java_script_enabled", True):
                page.get_by_role("searchbox").wait_for()
            return page

        yield open_report
        browser.close()
    assert complaints == []


def expect_addresses(page, *urls):
    wanted = [SITE + url if url.startswith("/") else url for url in urls]
    expect(page.locator(".card .address:visible")).to_have_text(wanted)


def test_a_scan_shows_its_redirects_hop_by_hop(web, scan, show):
    web.page("/", web.serve("/old", moved(web.serve("/newer", moved("/gone", 302)))))

    page = show(scan().html)

    expect(page.get_by_role("heading", level=1)).to_have_text("1 broken address found")
    hops = [f"301 {web.url('/old')}", f"302 {web.url('/newer')}", f"404 {web.url('/gone')}"]
    expect(page.locator("#broken_links .chain li")).to_have_text(hops)
    expect(page.locator(".tag.new")).to_have_count(0)  # a first scan has nothing to compare with


def test_search_filters_and_sorting(show):
    page = show(mixed_report())
    down = "https://other.example/down"

    for search, found in {"CAFÉ": "/caf%C3%A9", "small about": "/terms", "known": down}.items():
        page.get_by_role("searchbox").fill(search)
        expect_addresses(page, found)
    page.get_by_role("searchbox").fill("mended")
    expect(page.locator(".entry:visible bdi")).to_have_text([f"{SITE}/mended"])
    expect(page.get_by_role("status")).to_have_text("Showing 1 of 7 addresses.")
    for name, choice, found in (
        ("certainty", "Temporary", down),
        ("kind", "Image", "/logo.png"),
        ("site", "Other sites", down),
        ("list", "Internal redirects", "/old"),
    ):
        page.get_by_role("button", name="Clear").click()
        page.locator(f"select[name={name}]").select_option(label=choice)
        expect_addresses(page, found)
    page.get_by_role("button", name="Show what is new").click()
    expect_addresses(page, "/caf%C3%A9")
    page.locator(".totals a").nth(1).click()
    expect(page.locator("#broken_images")).to_be_in_viewport()
    page.get_by_label("Sort by").select_option("address")
    expect_addresses(page, "/caf%C3%A9", "/terms", down, "/logo.png", "/old")
    expect(page.locator(".card", has=page.locator(".tag.known"))).to_contain_text("Known: Told them")


def test_the_view_by_page_by_keyboard_on_a_phone(show):
    page = show(mixed_report(), viewport={"width": 320, "height": 640}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    for key in ("/", "Shift+Tab", "ArrowRight"):
        page.keyboard.press(key)

    expect(page.locator("#by_page h3")).to_have_text(["About us", "Home"])
    expect(page.locator("#by_page .tag.bad")).to_have_text(["3 broken", "2 broken"])
    page.get_by_role("searchbox").fill("about us")
    expect_addresses(page, "/terms", "/caf%C3%A9", "/caf%C3%A9", "/logo.png")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_places_link_to_the_text_and_name_the_file(show):
    places = [
        place("/a", "Q&A, up-to-date 100% é", file="a/index.html", line=7),
        place("/b", "word " * 39 + "cutof"),
        place("/c", "an image's alt", element="img"),
    ]

    page = show(report_of(finding("/gone", *places)))

    assert [link.get_attribute("href") for link in page.locator(".places a").all()] == [
        f"{SITE}/a#:~:text=Q%26A%2C%20up%2Dto%2Ddate%20100%25%20%C3%A9",
        f"{SITE}/b#:~:text={'%20'.join(['word'] * 39)}",
        f"{SITE}/c",
    ]
    expect(page.locator(".file")).to_have_text("a/index.html:7")


def test_a_place_in_a_pdf_names_and_opens_its_page(show):
    places = [place("/a.pdf", text="", pdf_page=number) for number in (2, 7)]
    page = show(report_of(finding("https://example.com/gone", *places)))

    expect(page.locator("ul.places li").last).to_contain_text("Page 7")
    assert page.locator("ul.places li a").last.get_attribute("href").endswith("/a.pdf#page=7")


def test_long_lists_come_in_parts_and_lose_nothing(show):
    many = html_data.BATCH_SIZE + 50
    menu = finding("/menu", *(place(f"/p/{n}", title=f"Page {n}.") for n in range(many)))
    page = show(report_of(menu, *(finding(f"/gone/{n}", place(f"/p/{n}")) for n in range(many))))
    cards = page.locator("#broken_links .card")

    expect(cards).to_have_count(20)
    page.locator("#broken_links .items > div > .more button").click()
    expect(cards.nth(20)).to_be_focused()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(cards).to_have_count(500)
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(cards).to_have_count(120)
    page.get_by_label("By page").check()
    page.get_by_role("searchbox").fill(f"page {many - 1}.")
    expect_addresses(page, "/menu", f"/gone/{many - 1}")


def test_50_000_rows_can_be_searched(show):
    page = show(report_of(*(finding(f"/gone/{n}.html", place(f"/p/{n}")) for n in range(50_000))))

    page.get_by_role("searchbox").fill("/gone/49999.html")

    expect(page.locator("#broken_links .card")).to_have_count(1, timeout=30_000)
    expect_addresses(page, "/gone/49999.html")


def test_a_sites_text_stays_text(show):
    text = '</script><!--<script>"><img src=x onerror=alert(1)>'
    report = report_of(
        finding(
            "javascript://a/%0Aalert(1)", place(text=text, title=text, raw=text, file=text), message=text
        ),
        finding(f"http://[{text}", reason="invalid_url", baseline=text),
        finding("/app", redirects=[{"url": f"{SITE}/app", "status": 302}], final_url="javascript:alert(2)"),
        not_checked=[(text, "limit")],
        resolved=[text],
        notes=[text],
    )

    plain, by_address, by_page = show(report, java_script_enabled=False), show(report), show(report)
    by_page.get_by_label("By page").check()

    for page in (plain, by_address, by_page):
        assert text in page.locator("#by_page" if page is by_page else "#broken_links").inner_text()
        assert page.locator("img").count() == 0
        assert all(
            link.get_attribute("href").startswith((SITE, "#")) for link in page.locator("[href]").all()
        )


def test_without_scripts_the_top_and_the_first_rows_show(show):
    page = show(mixed_report(), java_script_enabled=False)

    shown = page.locator("main").inner_text()
    for words in ("4 broken addresses", "1 new, 1 resolved", "Not Found (404)", "/old", "/mended", "/logout"):
        assert words in shown
    assert "Known" in page.locator("#broken_links").inner_text()
    assert page.locator(".trend b").all_inner_texts() == ["9+", "4"]
    assert not page.locator("#controls").is_visible()
    assert page.locator("#not_checked a").count() == 0


def test_only_a_scan_that_left_nothing_open_looks_clean():
    assert LexborHTMLParser(html_of(report_of())).css_first(".verdict.good")
    assert LexborHTMLParser(html_of(report_of(not_checked=[(SITE, "robots")]))).css_first(".verdict.doubt")

    cut_short = report_of(complete=False, notes=["Why.", "And more."], stats={"pages_known": 3000})

    verdict = LexborHTMLParser(html_of(cut_short)).css_first(".verdict.doubt").text()
    for words in ("Incomplete scan", "so far", "100 of about 3,000 pages", "Why.", "And more."):
        assert words in verdict


def test_the_surest_and_most_linked_faults_come_first_but_for_known_ones():
    everywhere = [place(f"/{n}") for n in range(9)]
    report = report_of(
        finding("/known", *everywhere, baseline=""),
        finding("/flaky", *everywhere, certainty="temporary"),
        finding("/once"),
        finding("/image", *everywhere[:2], listing=Listing.BROKEN_IMAGES),
    )

    first = LexborHTMLParser(html_of(report)).css(".fix-first a")

    assert [link.text().removeprefix(SITE) for link in first] == ["/image", "/once", "/flaky"]


def test_the_same_report_gives_the_same_bytes_under_a_strict_policy():
    html = html_of(mixed_report())

    assert html == html_of(mixed_report())
    policy = LexborHTMLParser(html).css_first("meta[http-equiv=Content-Security-Policy]").attrs["content"]
    assert re.match(r"default-src 'none';.*script-src 'sha256-[^']+'$", policy, re.DOTALL)
    assert "unsafe" not in policy


def test_rows_are_written_as_they_are_read():
    file, written_by_then = io.StringIO(), set()
    report = report_of(*(finding(f"/{n}") for n in range(html_data.BATCH_SIZE * 2 + 1)))

    def occurrences(url):
        written_by_then.add(file.tell())
        return report.occurrences(url)

    as_html.write(replace(report, occurrences=occurrences), file)

    assert len(written_by_then) > 2


def test_suggestions_show_with_their_evidence(web, scan, show):
    web.page("/", "/gone", "/blog/tomato-seeds", new := web.page("/articles/tomato-seeds"))

    page = show(scan().html)
    page.locator("select[name=suggestion]").select_option("move")

    expect_addresses(page, web.url("/blog/tomato-seeds"))
    expect(page.locator(".suggestion a")).to_have_attribute("href", new)
    expect(page.locator(".suggestion")).to_contain_text("A search of the site for its name")
