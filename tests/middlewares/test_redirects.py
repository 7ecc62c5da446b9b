from tests.support.web import Serve, anchors, moved


def chain(web, name, hops):
    for n in range(hops):
        web.serve(f"/{name}/{n}", moved(str(n + 1), (301, 302, 303, 307, 308)[n % 5]))
    web.page(f"/{name}/{hops}")
    return web.url(f"/{name}/0")


def needing_cookie(answer, otherwise):
    return lambda visit: answer if "seen=1" in visit.headers.get("cookie", "") else otherwise


def test_six_hops_are_too_many_and_twenty_are_followed(web, scan):
    five, six, endless = chain(web, "five", 5), chain(web, "six", 6), chain(web, "endless", 21)
    web.page("/", five, six, endless)

    rows = scan().rows

    assert [hop["status"] for hop in rows[five]["redirects"]] == [301, 302, 303, 307, 308]
    assert rows[five]["final_url"] == web.url("/five/5")
    assert (rows[six]["reason"], rows[six]["certainty"]) == ("redirect_loop", "unknown")
    assert (rows[endless]["reason"], rows[endless]["certainty"]) == ("redirect_loop", "probable")
    assert web.methods("/endless/21") == []


def test_a_link_into_the_middle_of_a_long_chain_gets_its_own_five_hops(web, scan):
    long = chain(web, "long", 8)
    web.page("/", long, web.serve("/late", body=anchors("/long/4"), delay=0.5))

    assert scan().reasons == {long: "redirect_loop", web.url("/long/4"): "redirect"}


def test_redirects_that_end_badly(web, scan):
    web.serve("other/pong", moved("/ping"))
    links = {
        web.serve("other/ping", moved("/pong")): "redirect_loop",
        web.serve("other/same-cookie", moved("/same-cookie", Set_Cookie="a=1")): "redirect_loop",
        web.serve("other/nowhere", status=302): "bad_redirect",
        web.serve("other/invalid", moved("http://[bad")): "bad_redirect",
        web.serve("other/app", moved("app://open")): "bad_redirect",
        web.serve("/to-gone", moved("/gone")): "not_found",
    }
    web.page("/", *links)

    result = scan()

    assert result.reasons == links
    assert result.rows[web.url("other/app")]["list"] == "check_by_hand"


def test_a_location_is_escaped_byte_for_byte(web, scan):
    web.page("/", web.serve("/old", moved("/caf\xe9 au lait")))
    target = web.page("/caf%E9%20au%20lait")

    assert scan().rows[web.url("/old")]["final_url"] == target


def test_a_shared_target_is_not_read_again_for_each_link(web, scan):
    plain = [web.serve(f"/plain/{n}", moved("/a")) for n in range(12)]
    sticky = [web.serve(f"/sticky/{n}", moved("/b", Set_Cookie=f"session={n}; Path=/")) for n in range(12)]
    web.page("/", *sticky, *plain, web.page("/a"), web.page("/b", "/gone"))

    result = scan()

    assert result.reasons == dict.fromkeys(plain + sticky, "redirect") | {web.url("/gone"): "not_found"}
    assert web.methods("/a") == ["GET"]
    assert web.methods("/b").count("GET") <= 2  # with cookies, and without
    assert result.report["stats"]["pages_read"] == 3


def test_cookie_checks_are_passed(web, scan):
    web.serve("other/consent", moved("/article", 302, Set_Cookie="seen=1"))
    web.serve("other/inside", needing_cookie(Serve(), Serve(status=404)))
    links = [
        web.serve("other/article", needing_cookie(Serve(), moved("/consent", 302))),
        web.serve("other/door", moved("/inside", 302, Set_Cookie="seen=1")),
        web.serve("/own", needing_cookie(Serve(anchors("/gone")), moved("/own", 302, Set_Cookie="seen=1"))),
        web.serve("other/away", moved(web.page("third/landing"), 302, Set_Cookie="seen=1")),
    ]
    web.page("/", *links)

    assert scan().reasons == {web.url("/gone"): "not_found"}
    assert not any("cookie" in visit.headers for visit in web.visits_to("third"))


def test_a_direct_link_does_not_get_the_answer_that_took_cookies(web, scan):
    inside = web.serve("other/inside", needing_cookie(Serve(), Serve(status=404)))
    door = web.serve("other/door", moved("/inside", 302, Set_Cookie="seen=1"))
    web.page("/", door, web.serve("/late", body=anchors(inside), delay=0.3))

    assert scan().reasons == {inside: "not_found"}


def test_a_redirect_that_only_head_gets_condemns_nothing(web, scan):
    link = web.serve("other/x", lambda visit: moved("/error", 302) if visit.method == "HEAD" else Serve())
    web.page("/", link)

    assert scan().rows == {}
    assert web.methods(link) == ["HEAD", "GET"]


def test_cookies_with_odd_attributes_are_kept_as_browsers_keep_them(web, scan):
    odd = [
        "Domain=",
        'Path="/"',
        "Max-Age=1.5",
        "Max-Age=" + "9" * 400,
        "Port=80",
        "Version=2",
        "Domain=.other.test",
    ]
    links = [
        web.serve(
            f"other/{n}", needing_cookie(Serve(), moved(f"/{n}", 302, Set_Cookie=f"seen=1; {attribute}"))
        )
        for n, attribute in enumerate(odd)
    ]
    unsendable = web.serve("other/control", moved(web.page("other/fine"), 302, Set_Cookie="a=b\x01c"))
    web.page("/", *links, unsendable)

    assert scan().rows == {}


def test_each_chain_brings_its_own_cookies_to_a_target_that_needs_them(web, scan):
    web.serve("/inside", needing_cookie(Serve(anchors("/gone")), Serve(status=404)))
    links = [web.serve(f"/door/{n}", moved("/inside", Set_Cookie="seen=1; Path=/")) for n in range(20)]
    web.page("/", *links)

    result = scan()

    assert result.reasons == dict.fromkeys(links, "redirect") | {web.url("/gone"): "not_found"}
    assert (result.report["stats"]["pages_read"], result.ending) == (2, (True, None))


def test_a_signed_download_is_not_asked_for_without_end(web, scan):
    web.otherwise("site", lambda visit: Serve(type=None) if "a.zip" in visit.url else Serve(status=404))
    web.page("/", web.serve("/get", lambda visit: moved(f"/a.zip?t={visit.time}", 302, Set_Cookie="a=1")))

    assert scan().ending == (True, None)
    assert web.methods("/get") == ["GET"]
