import html
import re

from tests.support.web import Serve, free_port, moved

ERROR_PAGE = Serve("<title>Oops</title><h1>Oops</h1><p>We have looked everywhere, in vain.</p>")


def outcomes(result):
    rows = [*result.rows.values(), *result.report["external_redirects"]]
    return {row["url"]: (row["suggestion"]["action"], row["suggestion"].get("url")) for row in rows}


def rule(old, new):
    return f"[[move]]\nfrom = '^{re.escape(old)}'\nto = '{new}'\n"


def test_only_a_permanent_redirect_to_the_same_sort_of_thing_is_a_move(web, scan):
    new, theirs = web.page("/new"), web.page("other/new")
    article = web.serve("/command-not-found?author_id=5", body='<title>On "command not found"</title>')

    def only_to_head(visit):
        return Serve(status=200 if visit.method == "HEAD" else 404)

    expected = {
        web.serve("/old", moved(web.serve("/older", moved("/new", 308)))): ("move", new),
        web.serve("/part", moved("/new#part")): ("move", f"{new}#part"),
        web.serve("other/old", moved("/new")): ("move", theirs),
        web.serve("/index.html", moved("/")): ("move", web.home),
        web.serve("/today", moved("/new", 302)): ("leave", None),
        web.serve("/mixed", moved("/today")): ("leave", None),
        web.serve("/deep/page", moved("/")): ("leave", None),
        web.serve("/docs/gone", moved(web.page("/docs/"))): ("leave", None),
        web.serve("/docs/index.html", moved("/docs/")): ("move", web.url("/docs/")),
        web.serve("other/file", moved(web.page("other/file?X-Amz-Signature=0123456789abcdef"))): (
            "leave",
            None,
        ),
        web.serve("/lost", moved(web.serve("/oops", body="<title>Page not found</title>"))): ("leave", None),
        web.serve("other/1", moved(web.serve("park/p", body="This domain is for sale"))): ("leave", None),
        web.serve("other/2", moved(web.page("other/404.html"))): ("leave", None),
        web.serve("/kb/gone", moved(web.page("/en/kb/index.html"))): ("leave", None),
        web.serve("/c/old", moved(web.page("/404/c/old"))): ("leave", None),
        web.serve("other/3", moved(web.serve("other/x", only_to_head))): ("leave", None),
        web.serve("/7", moved(article)): ("move", article),
        web.serve("/logout", moved("/new")): ("leave", None),
        web.serve("other/busy", status=503): ("leave", None),
        web.serve("other/closed", status=403): ("leave", None),
    }
    image = web.serve("/new.png", moved("/new"))
    web.page("/", *expected, html=f'<img src="{image}">')

    result = scan()

    assert outcomes(result) == expected | {image: ("leave", None)}
    assert result.rows[web.url("/old")]["suggestion"] == {
        "action": "move",
        "url": new,
        "basis": "redirect",
        "guess": False,
        "evidence": "It redirects there permanently (301, then 308).",
    }
    assert result.report["stats"]["replaceable"] == 6
    assert {line["suggested_url"] for line in result.csv if line["url"] == web.url("/old")} == {new}


def test_a_rule_gives_a_move_only_if_its_address_is_a_real_page(web, scan):
    hosts = ("plain", "soft", "homing", "shell")
    for host in hosts:
        web.page(f"{host}/")
    real = [web.page(f"{host}/real") for host in hosts[:3]]
    web.otherwise("soft", ERROR_PAGE)
    web.otherwise("homing", moved("/", 302))
    web.otherwise("shell", Serve('<div id="app"></div><script src="/app.js"></script>'))
    web.serve("plain/says-so", body="<title>Page not found</title>")
    links = [web.url(f"old/{host}/{name}") for host in hosts for name in ("real", "says-so")]
    web.page("/", *links)
    scan.write({"rules.toml": "[[move]]\nfrom = '//old(\\.test:\\d+)/(\\w+)'\nto = '//$2\\1'\n"})

    result = scan(rules="rules.toml")

    moves = {url: new for url, (action, new) in outcomes(result).items() if action == "move"}
    assert moves == dict(zip(links[:6:2], real, strict=True))
    assert "Your rule 1 gives" in result.rows[links[3]]["suggestion"]["evidence"]
    assert result.rows.keys() == set(links)


def test_a_rule_applies_to_a_server_that_is_off_but_not_to_one_with_a_bad_day(web, scan):
    off, busy = f"http://off.test:{free_port()}/", web.url("busy/")
    web.serve("busy/a", status=503)
    web.page("/", f"{off}a", f"{busy}a", web.page("new/a"))
    scan.write({"rules.toml": rule(off, web.url("new/")) + rule(busy, web.url("new/"))})

    assert outcomes(scan(rules="rules.toml")) == {
        f"{off}a": ("move", web.url("new/a")),
        f"{busy}a": ("leave", None),
    }


def test_a_learned_rule_is_tried_and_can_be_pasted_into_the_rules_file(web, scan):
    working = [web.serve(f"lib/v1/{name}.html", moved(web.page(f"docs/api/{name}/"))) for name in "ab"]
    dead, lost, new = web.url("lib/v1/c.html"), web.url("lib/v1/d.html"), web.page("docs/api/c/")
    web.page("/", *working, dead, lost)

    result = scan()

    assert outcomes(result)[dead] == ("move", new)
    assert result.rows[dead]["suggestion"]["basis"] == "learned"
    assert outcomes(result)[lost][0] == "archive"

    scan.write({"rules.toml": html.unescape(re.search("<pre.*?<code>(.*?)</code>", result.html, re.S)[1])})
    web.page("/", dead)
    assert scan(rules="rules.toml").rows[dead]["suggestion"]["url"] == new


def test_an_own_dead_address_gets_the_one_live_address_with_its_name(web, scan):
    live = ["/articles/tomato-seeds", "/a/twin-page", "/b/twin-page", "/team/"]
    web.serve("/img/cat.webp", type="image/webp")
    web.serve("/img/only-misspelt.png", type="image/png")
    expected = {
        "/blog/tomato-seeds": "/articles/tomato-seeds",
        "/Team.php": "/team/",
        "/img/cat.jpg": "/img/cat.webp",
        "/img/Only-Misspelt.PNG": "/img/only-misspelt.png",
        "/c/twin-page": None,
        "/img/team.png": None,
    }
    web.page("/", *map(web.page, live), "/img/cat.webp", *expected)

    result = scan()

    assert {url: new for url, (_, new) in outcomes(result).items()} == {
        web.url(old): new and web.url(new) for old, new in expected.items()
    }
    assert result.rows[web.url("/Team.php")]["suggestion"]["guess"] is True
    assert "both have its name" in result.rows[web.url("/c/twin-page")]["suggestion"]["evidence"]


def test_a_soft_404_is_no_namesake(web, scan):
    web.otherwise("site", ERROR_PAGE)
    web.page("/", "/old/the-page", "/new/the-page", "/Other")

    assert {action for action, _ in outcomes(scan()).values()} == {"leave"}


def test_a_build_folder_offers_files_that_nothing_links_to(scan):
    scan.write({"public/index.html": "<img src=logo.png>", "public/img/Logo.svg": "<svg/>"})

    result = scan.command("./public", "--site-url", "https://example.test/")

    assert outcomes(result) == {
        "https://example.test/logo.png": ("move", "https://example.test/img/Logo.svg")
    }
    assert "It is probably https://example.test/img/Logo.svg" in result.stdout


def test_rules_for_the_published_site_apply_to_its_staging_copy(web, scan):
    web.page("/", "/old/a")
    scan.write({"rules.toml": rule("https://live.test/old/a", "https://live.test/b")})
    new = web.page("/b")

    result = scan(rules="rules.toml", site_url="https://live.test/")

    assert outcomes(result) == {web.url("/old/a"): ("move", new)}


def test_a_landing_address_that_the_user_names_is_a_soft_404(web, scan):
    sorry = web.page("shop/sorry")
    web.page("shop/sorry?from=c")
    links = [web.serve("shop/a", moved("/sorry", 302)), web.serve("shop/b", moved("/sorry"))]
    links.append(web.serve("shop/c", moved("/sorry?from=c")))
    web.page("/", *links, sorry, web.serve("shop/sorry/", moved("/sorry", 302)))

    first = scan()
    assert first.report["landings"] == [{"url": sorry, "links": 3, "examples": links, "soft_404": False}]
    assert first.rows == {}

    pasted = re.search(r"<code>(\[\[soft_404.*?)</code>", first.html)[1]
    scan.write({"rules.toml": html.unescape(pasted.replace("<br>", "\n"))})
    second = scan(rules="rules.toml")
    assert second.reasons == dict.fromkeys(links, "soft_404")
    assert second.report["landings"][0]["soft_404"] is True


def test_a_limit_that_only_ends_the_search_for_moves_leaves_the_scan_complete(web, scan):
    web.page("/", *(web.url(f"old/{n}") for n in range(5)))
    web.otherwise("new", Serve("<h1>Here</h1>", delay=2))
    scan.write({"rules.toml": rule(web.url("old/"), web.url("new/"))})
    needed = scan().report["stats"]["requests"]

    for limit in ({"max_requests": needed + 2}, {"deadline": 1.8}):
        result = scan(rules="rules.toml", **limit)
        assert (result.ending, result.not_checked) == ((True, None), {})
        assert all("could not be tested" in row["suggestion"]["evidence"] for row in result.rows.values())


def test_a_signed_in_scan_tries_no_candidate_that_acts(web, scan):
    web.page("/", "/old-page")
    scan.write({"rules.toml": rule(web.url("/old-page"), "/logout")})

    scan(rules="rules.toml", header="Cookie: a=b")

    assert web.methods("/logout") == []


def test_a_candidate_in_a_section_that_redirects_everything_is_no_move(web, scan):
    web.otherwise("new", lambda visit: moved("/start") if "/docs/" in visit.url else Serve(status=404))
    web.page("new/start")
    named = web.page("new/sorry")
    web.page("/", web.url("old/docs/a"), web.url("old/sorry"))
    scan.write({"rules.toml": rule(web.url("old/"), web.url("new/")) + f"[[soft_404]]\nurl = '{named}'"})

    assert [action for action, _ in outcomes(scan(rules="rules.toml")).values()] == ["archive"] * 2


def test_trouble_with_candidates_changes_no_verdict(web, scan):
    healthy = web.serve("new/a", lambda visit: Serve(status=200 if visit.method == "HEAD" else 500))
    dead = [web.serve(f"/Gone{n}", status=404) for n in range(12)] + [web.url("old/a")]
    limit = Serve(status=429, headers={"Retry-After": "999"})
    web.otherwise("site", lambda visit: limit if "/gone" in visit.url else Serve(status=404))
    web.page("/", healthy, *dead)
    scan.write({"rules.toml": rule(web.url("old/"), web.url("new/"))})

    result = scan(rules="rules.toml")

    assert (result.rows.keys(), result.ending) == (set(dead), (True, None))


def test_a_candidate_lifts_no_reason_to_skip_an_address(web, scan):
    capped = [web.page(f"/list?n={n}") for n in range(3)]
    web.page(
        "/", *capped, "/old-list", "/old-form", html=f'<a href="{web.page("/form")}" data-method="post">x</a>'
    )
    web.serve("/via", moved(capped[2]))
    scan.write({"rules.toml": rule(web.url("/old-list"), "/via") + rule(web.url("/old-form"), "/form")})

    result = scan(rules="rules.toml", max_variants=2)

    assert result.not_checked == {capped[2]: "query_variants", web.url("/form"): "unsafe"}
    assert (result.ending, web.methods("/form")) == ((False, "max_variants"), [])
