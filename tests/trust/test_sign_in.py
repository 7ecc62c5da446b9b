"""A scan lends the user's authority to plain pages and files only."""

import json
import re

from tests.support.web import Serve, anchors, moved

COOKIE = "Cookie: id=1"
KEY = "9f86d081884c7d659a2feaa0c55ad015"


def for_members(answer, otherwise=None):
    return lambda visit: answer if "cookie" in visit.headers else otherwise or Serve(status=403)


def signed(web):
    return {visit.url.removeprefix(web.home[:-1]) for visit in web.visits if "cookie" in visit.headers}


def all_written(scan, result):
    files = b"".join(file.read_bytes() for file in scan.folder.rglob("*") if file.is_file())
    return f"{result.stdout}{result.stderr}{files}"


def test_members_pages_are_read_and_commands_get_no_credentials(web, scan):
    def wiki(name, *links):
        body = f'<link rel=canonical href="/w.php?id={name}">{anchors(*links)}'
        return web.serve(f"/w.php?id={name}", for_members(Serve(body)))

    in_doubt = ["/w.php?id=a&do=edit", "/w.php?id=b&do=edit", "/w.php?id=a&aktion=weg", "/wp-admin/new.php"]
    for path in in_doubt:
        web.serve(path, for_members(Serve()))
    with_token = f"/w.php?id=a&do=revert&sectok={KEY}"
    web.serve("/", for_members(Serve(anchors("/home"))))
    web.serve("/home", for_members(Serve(f"<link rel=canonical href=/w.php?id=home>{anchors(wiki('a'))}")))
    wiki("home", wiki("b", "/gone", "/out"), *in_doubt, with_token)
    web.serve("/out", moved(f"/stimme?k={KEY}", 302))

    result = scan("-O", "rows.jsonl", header=COOKIE, profile="full")

    assert (result.reasons, result.ending) == ({web.url("/gone"): "not_found"}, (True, None))
    assert signed(web).isdisjoint(in_doubt) and KEY not in f"{web.visits}{all_written(scan, result)}"
    assert sorted(result.not_checked.values()) == ["needs_sign_in"] * 4 + ["unsafe"] * 2
    assert [
        (each["pattern"], each["addresses"], each["requested"]) for each in result.report["withheld"]
    ] == [
        ("/w.php?id=*&do=edit", 2, True),
        ("/stimme?k=*", 1, False),
        ("/w.php?id=*&aktion=weg", 1, True),
        ("/w.php?id=*&do=revert&sectok=*", 1, False),
        ("/wp-admin/*", 1, True),
    ]
    assert "/w.php?id=*&amp;do=edit" in result.html

    advised = re.search(r"trust='(.*?)'", result.stdout)[1]
    assert "aktion=weg" in advised and result.report["withheld"][3]["trust"] is None
    result = scan(header=COOKIE, profile="full", trust=f"{advised}\n/w.php")
    assert set(in_doubt[:3]) <= signed(web) and not web.methods(with_token)


def test_the_reports_expression_allows_a_token(web, scan):
    web.page("/", web.serve(f"/file?nr=1&k={KEY}", body=anchors("/gone")))
    web.routes[web.home].headers["ETag"] = '"1"'
    (withheld,) = scan().report["withheld"]

    assert scan(trust=withheld["trust"]).reasons == {web.url("/gone"): "not_found"}
    assert not any("if-none-match" in visit.headers for visit in web.visits)


def test_a_page_in_doubt_is_read_as_a_visitor_and_again_once_the_sitemap_names_its_kind(web, scan):
    web.page("/", web.serve("/cancel-order", body=anchors("/gone")), "/k.php?nr=2")
    for number in (1, 2):
        web.serve(f"/k.php?nr={number}", for_members(Serve(anchors(f"/gone{number}")), Serve("Sign in!")))
    web.serve("/sitemap.xml", body=web.url("/k.php?nr=1"), type="text/plain", delay=0.3)

    result = scan(header=COOKIE)

    assert result.reasons.keys() == {web.url(path) for path in ("/gone", "/gone1", "/gone2")}
    assert [each["pattern"] for each in result.report["withheld"]] == ["/cancel-order"]
    assert "/cancel-order" not in signed(web)


def test_labels_and_markup_tell_content_from_tools_in_any_language(web, scan):
    rows = "".join(
        f'<a href="/faden.php?id={number}">{title}</a> <a href="/weg/{number}">Löschen</a>'
        for number, title in enumerate(["Brot backen", "Der Ofen"])
    )
    web.serve(
        "/", body=f"{rows}<a href=/alles-weg rel=nofollow>Leeren</a><a href=/tot rel='ugc nofollow'>x</a>"
    )
    web.otherwise("site", for_members(Serve(status=404), moved("/tor", 302)))

    result = scan(header=COOKIE)

    assert result.reasons.keys() == {web.url(path) for path in ("/faden.php?id=0", "/faden.php?id=1", "/tot")}
    assert result.not_checked == {
        web.url(path): "needs_sign_in" for path in ("/weg/0", "/weg/1", "/alles-weg")
    }


def test_a_canonical_address_on_a_page_in_doubt_teaches_nothing(web, scan):
    web.otherwise(
        "site", lambda visit: Serve(f'<link rel=canonical href="{visit.url}"><h1>{hash(visit.url)}')
    )
    web.page("/", "/x?weg=1", "/x?weg=2")

    scan(header=COOKIE)

    assert not any("weg" in path for path in signed(web))


def test_a_failure_without_credentials_is_no_broken_link(web, scan):
    links = ["/private?state=closed", "/old?x=1", web.serve("/tool?x=1", status=400)]
    web.page("/", web.page("/private"), *links)

    result = scan(header=COOKIE)

    assert {url: row["list"] for url, row in result.rows.items()} == {web.url("/old?x=1"): "check_by_hand"}
    assert set(result.not_checked.values()) == {"needs_sign_in"} and len(result.not_checked) == 2


def test_a_session_that_ends_is_noticed_though_the_sign_in_page_is_in_doubt(web, scan):
    web.page("/", *(web.serve(f"/{n}", moved(f"/login?next={n}&state={KEY}", 302)) for n in range(3)))
    web.otherwise("site", lambda visit: Serve(status=200 if "/login" in visit.url else 404))

    assert scan(header=COOKIE).ending == (False, "blocked")


def test_links_that_act_are_left_alone_without_a_sign_in_too(web, scan):
    acting = [
        f"/unsubscribe?token={KEY}",
        web.url(f"other/confirm/{KEY}"),
        web.serve("/u", moved(f"/optout?u={KEY}")),
    ]
    markup = """<a href=/1 onclick="return confirmRemoval()">x</a><a href=/2 data-confirm=Sure>x</a>
        <a href="/w.php?id=a&do=edit" rel=nofollow>Edit</a><img src="/a.php?token=abcd1234">"""
    web.page("/", *acting, web.page("/docs/delete"), html=markup)

    result = scan()

    assert (list(result.not_checked.values()), result.ending) == (["unsafe"] * 6, (True, None))
    assert result.reasons == {web.url("/a.php?token=abcd1234"): "not_found"}
    assert KEY not in f"{web.visits}{all_written(scan, result)}"
    assert web.methods("/docs/delete") and not (web.methods("/1") or web.methods("/w.php?id=a&do=edit"))


def test_a_token_in_the_start_goes_back_to_the_site_and_nowhere_else(web, scan):
    query = f"?access_token={KEY}"
    web.page(f"/{query}", web.page(f"/a{query}", "/gone"), f"/a/7/delete{query}", web.url(f"other/{query}"))

    result = scan("-O", "rows.jsonl", start=web.url(f"/{query}"), max_pages=1)
    assert "access_token=***" in result.stdout and KEY not in all_written(scan, result)
    result = scan.finish(scan.launch("-L", "DEBUG", start=web.url(f"/{query}"), resume="true"))

    assert (result.reasons, result.ending) == ({web.url("/gone"): "not_found"}, (True, None))
    assert {visit.url for visit in web.visits if KEY in visit.url} == {
        web.url(f"/{query}"),
        web.url(f"/a{query}"),
    }
    assert KEY not in all_written(scan, result)
    assert KEY not in scan.refused(start=web.url(f"/missing{query}"))


def test_no_part_of_a_secret_survives_in_a_header_or_across_a_cut(web, scan):
    secret = "k3y" + "Zq8" * 9
    body = f"""<title>{"t" * 180}{secret}</title><h1>{"h" * 180}{secret}</h1>
        <a href=/gone>{" " * 980}{secret}</a><img src=/gone.png alt="{" " * 980}{secret}">"""
    web.serve("/", body=body, type=f"text/html; id={secret}", headers={"ETag": f'"{secret}"'})

    result = scan(header=f"X-Key: {secret}")

    assert len(result.rows) == 2 and secret[:8] not in all_written(scan, result)
    assert (scan.out / "store.sqlite").stat().st_mode & 0o777 == 0o600


def test_the_scripts_of_a_page_in_doubt_get_no_credentials_either(web, scan, chromium):
    def calling(path):
        return f"<script>fetch({json.dumps(path)}, {{method: 'POST'}})</script>"

    web.page("/", web.page("/?weg=1", html=calling("/sperre")), html=calling("/api?list=all"))

    scan(header=COOKIE, render="true")

    assert "/api?list=all" in signed(web) and web.methods("/sperre") and "/sperre" not in signed(web)


def test_a_renewed_session_does_not_follow_a_redirect_into_an_admin_area(web, scan):
    web.page("/", web.serve("/write", moved("/wp-admin/post-new.php", 302, Set_Cookie="id=2; Path=/")))

    scan(header=COOKIE)

    assert web.methods("/wp-admin/post-new.php") and "/wp-admin/post-new.php" not in signed(web)


def test_a_redirect_to_an_address_that_acts_is_not_followed(web, scan):
    targets = ["/unsubscribe?key=a1b2c3", f"/w.php?aktion=weg&sectok={KEY}"]
    web.page("/", *(web.serve(f"/{n}", moved(target, 302)) for n, target in enumerate(targets)))

    assert list(scan().not_checked.values()) == ["unsafe"] * 2
    assert not any(map(web.methods, targets))


def test_a_resumed_scan_requests_no_token_that_it_does_not_trust_itself(web, scan):
    web.page("/", web.page("/a"), acting := web.url(f"/weg?token={KEY}"))
    scan(trust="token=", exclude="weg", max_pages=1)

    assert scan(resume="true", profile="full").not_checked[acting] == "unsafe"
    assert not web.methods(acting)


def test_a_short_parameter_of_the_start_may_also_name_a_folder(web, scan):
    start = web.page("/?session=spring2024", web.page("/courses/spring2024/", "gone"))

    assert scan(start=start).reasons == {web.url("/courses/spring2024/gone"): "not_found"}


def test_a_notice_that_asks_for_a_sign_in_is_no_page(web, scan):
    notice = Serve('<h1>Login required</h1><div>Please <a href="/w?title=Special:UserLogin">log in</a>.')
    article = web.serve("/errors", body="<h1>Access denied</h1><p>See <a href=/gone>the list</a>.")
    pages = [web.serve(f"/{name}", notice) for name in ("a", "b", "c")]
    web.page("/", *pages, web.serve("/Vote", notice), article)

    result = scan(header=COOKIE)

    assert result.reasons == dict.fromkeys(pages, "login") | {web.url("/gone"): "not_found"}
    assert (result.not_checked, result.ending) == ({web.url("/Vote"): "needs_sign_in"}, (False, "blocked"))


def test_a_sign_in_address_that_wants_a_password_does_not_mean_that_the_session_ended(web, scan):
    web.page("/", *(web.serve(f"/login?page={n}", status=401) for n in range(4)))

    assert scan(header=COOKIE).ending == (True, None)


def test_a_members_feed_keeps_its_key_and_a_link_in_a_comment_is_no_button(web, scan):
    feed = f'<link rel=alternate type=application/atom+xml href="/api.php?user=a&wltoken={KEY}">'
    web.page("/", html=f'{feed}<a href=/gone rel="nofollow noopener">this</a>')

    result = scan(header=COOKIE)

    assert KEY not in f"{web.visits}{all_written(scan, result)}"
    assert [row["list"] for row in result.rows.values()] == ["broken_links"]
