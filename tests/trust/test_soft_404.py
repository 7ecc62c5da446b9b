import itertools
from urllib.parse import unquote

import pytest

from tests.support.web import Serve, anchors, moved

MENU = "".join(f"<li>Department number {word}</li>" for word in "abcdefghijklmnopqrstuvwxyz") * 3


def layout(content, title="Shop", menu=MENU):
    return f"<!doctype html><title>{title}</title><ul>{menu}</ul>{content}<p>All rights reserved</p>"


def path_of(visit):
    return unquote("/" + visit.url.split("/", 3)[3])


def test_links_that_land_where_a_made_up_address_does(web, scan):
    expected = {}
    for host, landing in {
        "home": "/",
        "shop": "/sorry",
        "echo": "/error?from={}",
        "sold": web.page("buyer/"),
    }.items():
        web.page(f"{host}/")
        web.otherwise(
            host,
            lambda visit, to=landing: (
                Serve()
                if "/sorry" in visit.url or "/error" in visit.url
                else moved(to.format(path_of(visit)), 302)
            ),
        )
        expected[web.url(f"{host}/2009/story")] = "broken_links"
    web.page("section/")
    web.otherwise("section", lambda visit: moved("/") if "/blog/" in visit.url else Serve(status=404))
    expected[web.url("section/blog/story")] = "broken_links"
    expected[web.serve("section/lone", moved("/"))] = "check_by_hand"
    web.page("/", *expected)

    result = scan()

    assert {url: row["list"] for url, row in result.rows.items()} == expected
    assert set(result.reasons.values()) == {"soft_404"}


def test_redirects_that_are_no_soft_404(web, scan):
    web.otherwise("catch-all", moved(web.page("catch-all/en/"), 302))
    web.page("qa/q/7/title")
    web.otherwise("qa", lambda visit: moved("/q/7/title") if "/q/7/" in visit.url else Serve(status=404))
    links = [
        web.url("catch-all/"),
        web.url("catch-all/index.html"),
        web.serve("catch-all/old", moved(web.page("catch-all/new"))),
        web.url("qa/q/7/old-title"),
        *(web.serve(f"docs/part-{n}", moved(web.page("docs/whole"))) for n in range(3)),
        web.serve("short/x7", moved(web.page("brand/"))),
        web.serve("brand/about", moved("/#/about")),
    ]
    web.page("/", *links)

    assert scan().rows == {}
    assert len({visit.url for visit in web.visits_to("docs")}) == 5  # one probe for the host


def test_a_redirect_to_a_sign_in_page_is_for_a_person_to_check(web, scan):
    web.otherwise("app", lambda visit: Serve() if "/login" in visit.url else moved("/login?next=x", 302))
    web.serve("idp/oauth2/authorize?client_id=1", status=400)
    links = [
        web.url("app/doc/1"),
        web.serve("sso/doc", moved(web.url("idp/oauth2/authorize?client_id=1"), 302)),
    ]
    web.page("/", *links, web.url("app/login"))

    assert scan().reasons == dict.fromkeys(links, "login")
    assert "leads to a sign-in page" in scan.refused(start=links[0], out="app")


@pytest.mark.parametrize(
    "error_page",
    [
        lambda visit: layout(
            f"<h1>Oh nein</h1><p>Wir konnten {path_of(visit)} nicht finden. Code {visit.time}"
        ),
        lambda visit: layout("<p>お探しのページは見つかりませんでした。</p>"),
        lambda visit: layout(
            f"<h1>This page is missing</h1><p>Try the search.<p>Tip: {'ab'[len(visit.url) % 2]}", menu=""
        ),
    ],
    ids=["echo", "japanese", "changing"],
)
def test_own_pages_that_read_as_a_made_up_address_does(web, scan, error_page):
    web.otherwise("site", lambda visit: Serve(error_page(visit) + anchors("deeper/still")))
    real = [
        web.serve("/short", body=layout("<p>Call us.</p>")),
        web.serve("/only-a-picture", body=layout('<img src="/gone.png">')),
        web.serve("/404-explained", body=layout("<h1>Page not found</h1><p>What that error means.", "404")),
    ]
    dead = [web.url(path) for path in ("/old/page", "/caf%C3%A9", "/a", "/gone.pdf")]
    web.page("/", *real, *dead)  # a home page without the menu, so that it cannot be subtracted

    result = scan()

    assert result.reasons == dict.fromkeys([*dead, web.url("/gone.png")], "soft_404")
    assert (result.report["stats"]["pages_read"], result.ending) == (4, (True, None))
    assert "same page as a nonexistent URL" in scan.refused(start=dead[0])


def test_an_app_shell_is_not_condemned_and_not_passed(web, scan):
    web.serve("/app.js", type="text/javascript")
    shell = f'<div id="app"></div><noscript>{anchors("/pricing")}</noscript><script src="/app.js"></script>'
    web.otherwise("site", Serve(shell + '<img src="/gone.png">'))

    result = scan()

    assert {url: row["list"] for url, row in result.rows.items()} == {
        web.url("/pricing"): "check_by_hand",
        web.url("/gone.png"): "broken_images",
    }
    assert "render=true" in result.stdout


def test_inspect_reads_other_sites_for_soft_404s_and_parked_domains(web, scan):
    web.serve("shop/", body=layout("<h1>Welcome</h1>"))
    web.otherwise("shop", Serve(layout("<h1>Nichts gefunden</h1>")))
    web.otherwise("lapsed", Serve('<title>lapsed.test</title><a href="/offer">Buy this domain</a>'))
    web.otherwise("lander", Serve('<script>window.location.href="/lander"</script>'))
    web.serve("app/", body=layout("<h1>A landing page</h1>"))
    web.otherwise("app", Serve('<title>App</title><div id="root">Loading</div><script></script>'))
    expected = {web.url("shop/gone"): "soft_404", web.url("lapsed/"): "parked", web.url("lander/a"): "parked"}
    fine = [
        web.serve("shop/real", body=layout("<p>Socks</p>" + anchors("/unseen"))),
        web.serve("blog/post", body="<h1>Why this domain is for sale</h1>"),
        web.url("app/documents/7"),
    ]
    web.page("/", *expected, *fine)

    assert scan().rows == {}
    assert scan(inspect="true").reasons == expected
    assert web.methods("shop/unseen") == []


def test_a_section_with_its_own_error_page_that_varies(web, scan):
    def answer(visit):
        if "/de/" not in visit.url:
            return Serve(status=404)
        offers = "".join(f"<p>Angebot {chr(97 + (len(visit.url) + n) % 26) * 80}" for n in range(3))
        return Serve(layout(f"<h1>Seite nicht gefunden</h1>{offers}{anchors('noch/tiefer')}"))

    web.otherwise("site", answer)
    article = web.serve("/de/hilfe/404", body=layout("<h1>Was heißt 404?</h1>" + anchors("/gone")))
    web.page("/", "/de/weg", "/de/ganz/weit/weg", article)

    assert scan().reasons == {
        web.url("/de/weg"): "soft_404",
        web.url("/de/ganz/weit/weg"): "soft_404",
        web.url("/gone"): "not_found",
    }


def test_a_number_is_not_taken_for_the_error_pages_number(web, scan):
    web.otherwise("site", Serve("<h1>404</h1>"))
    web.page("/", "/gone", web.serve("/archive", body="<h1>2023</h1>" + anchors("/")))

    assert scan().reasons == {web.url("/gone"): "soft_404"}


def test_a_gate_under_any_name_is_known_by_its_form(web, scan):
    form = Serve('<h1>Members</h1><form><input type="password"></form>')
    web.otherwise("club", lambda visit: form if "/door" in visit.url else moved("/door", 302))
    web.page("/", web.url("club/minutes"))

    assert scan().reasons == {web.url("club/minutes"): "login"}
    assert "shows a sign-in form" in scan.refused(start=web.url("club/"), out="club")


def test_a_probe_or_sitemap_that_fails_is_noted(web, scan):
    web.otherwise("site", Serve(status=404, headers={"cf-mitigated": "challenge"}))
    web.page("/")

    sitemap, probe = scan().report["notes"]

    assert "/sitemap.xml" in sitemap
    assert "Soft 404s could not be looked for" in probe


@pytest.mark.parametrize("extra", ["", "varies", "long"])
def test_a_site_that_shows_its_home_page_at_every_address(web, scan, extra):
    news = "".join(f"<p>News {'of the bakery ' * 5}{word}</p>" for word in ["rye", "spelt", "oats", "wheat"])
    tips = itertools.cycle(["Knead", "Rest it", "Bake hot"])

    def home(visit):
        path = path_of(visit)
        if not path.partition("?")[0].endswith("/"):
            return moved(f"{path}/")
        more = {"varies": f"<p>{next(tips)}", "long": f"<p>{'flour ' * 6000}"}.get(extra, "")
        links = anchors(
            web.home, "/about/", web.url("/old-offer/"), web.url(f"{path.partition('?')[0]}?paged=2")
        )
        return Serve(layout(f"{news}{more}{links}<img src=/gone.jpg><script></script>"))

    web.otherwise("site", home)
    web.serve("/about/", body=layout(f"{news}<p>Who we are.", "About"))

    result = scan()

    dead = {url for url in result.rows if "paged" not in url}
    assert dead == {web.url("/old-offer/"), web.url("/gone.jpg")}
    assert {(row["reason"], row["certainty"]) for row in result.rows.values()} == {("soft_404", "probable")}


def test_a_prerendered_home_page_that_an_app_falls_back_on_condemns_nothing(web, scan):
    web.otherwise(
        "site", Serve(layout(f'<div id="root">{anchors("/pricing", "/legal")}</div><script></script>'))
    )
    web.serve("/legal", body=layout("<p>Terms", "Legal"))

    assert [row["list"] for row in scan().rows.values()] == ["check_by_hand"]


def test_a_listing_with_the_home_pages_words_and_other_links_is_no_copy_of_it(web, scan):
    def listing(posts, banner):
        links = "".join(f"<a href=/posts/{n}><img src=/cover.png></a>" for n in posts)
        return Serve(layout(f"<p>{'Fresh bread daily. ' * 20}{links}{anchors('/page/2', banner)}"))

    banners = (web.serve(f"/offers/{n}", body=layout("<p>Offer", f"Offer {n}")) for n in itertools.count())
    web.otherwise("site", lambda visit: listing(range(10), next(banners)))
    web.serve("/page/2", listing(range(10, 20), "/"))
    web.serve("/cover.png", body="image", type="image/png")
    for n in range(20):
        web.serve(f"/posts/{n}", body=layout("<p>A post", f"Post {n}"))

    assert scan().rows == {}
