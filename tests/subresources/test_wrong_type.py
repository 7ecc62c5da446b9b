import pytest

from tests.support.web import Serve, moved

PNG = b"\x89PNG\r\n\x1a\n" + bytes(40)
SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>'


def images(*urls):
    return "".join(f'<img src="{url}">' for url in urls)


def test_the_bytes_decide_whether_an_image_is_one(web, scan):
    web.page("other/gifts")
    broken = [
        web.serve("other/clock.jpg", moved("/gifts", 302)),
        web.serve("other/tracked.jpg", moved("/gifts", 302, Set_Cookie="a=b")),
        web.page("other/view/123"),
        web.page("/own.png"),
        web.serve("/empty.png", type="image/png"),
        web.serve("/error.png", body='{"error": "expired"}', type="application/json"),
        web.serve("/logo.svg", body=SVG, type="application/octet-stream"),
    ]
    fine = [
        web.serve("/a.png", body=PNG, type="image/png"),
        web.serve("/untyped", body=PNG, type="application/octet-stream"),
        web.serve("/mistyped.php", body=PNG),
        web.serve("/good.svg", body=SVG, type="image/svg+xml"),
        web.serve("/made.png", lambda visit: Serve(PNG * (visit.method == "GET"), type="image/png")),
        web.serve("other/pixel?id=1", type="text/plain"),
        web.serve("other/beacon.gif", status=204),
    ]
    web.page("/", html=images(*broken, *fine))
    result = scan()
    assert result.reasons == dict.fromkeys(broken, "wrong_type")
    assert len(result.report["broken_images"]) == len(broken)
    assert result.ending == (True, None)
    assert web.methods("/a.png") == web.methods("/untyped") == ["HEAD"]


def test_other_subresources_are_broken_only_as_web_pages(web, scan):
    script, sheet = web.page("/app.js"), web.page("other/site.css")
    web.serve("/old.php", body="<!--\ndocument.write(1)\n//-->")
    web.page("/embedded")
    html = (
        f'<script src="{script}"></script><script src="/old.php"></script><object data="/embedded"></object>'
    )
    web.page("/", html=f'{html}<link rel="stylesheet" href="{sheet}">')
    assert scan().reasons == {script: "wrong_type", sheet: "wrong_type"}


def test_a_host_that_negotiates_is_asked_for_an_image(web, scan):
    web.page("other/viewer")
    image = Serve(PNG, type="image/png")
    url = web.serve("other/i", lambda visit: moved("/viewer") if "html" in visit.headers["accept"] else image)
    web.page("/", html=images(url))
    assert not scan().rows


def test_a_bot_wall_in_place_of_an_image_is_to_check_by_hand(web, scan):
    url = web.serve("other/a.png", body="<html><title>Client Challenge</title>")
    web.page("/", html=images(url))
    assert scan().reasons == {url: "blocked"}


def test_an_image_that_needs_its_chains_cookie_is_read_with_it(web, scan):
    url = web.serve("other/a.png", moved("/b.png", 302, Set_Cookie="a=b"))
    web.serve("other/b.png", lambda visit: Serve(PNG, 200 if "cookie" in visit.headers else 403))
    web.page("/", html=images(url))
    result = scan()
    assert (result.rows, result.ending) == ({}, (True, None))


def test_links_to_a_page_that_is_misused_as_an_image_are_not_listed(web, scan):
    about = web.page("/about")
    web.page("/", about, web.page("/team", html=images(about)))
    row = scan().rows[about]
    assert [place["element"] for place in row["pages"]] == ["img"]
    assert row["suggestion"]["action"] == "leave"
    assert web.methods(about) == ["GET"]


@pytest.mark.parametrize(("name", "body"), [("a.png", b""), ("a.html", "<!doctype html><p>A page")])
def test_a_build_folder_is_judged_alike(scan, name, body):
    scan.write({"public/index.html": images(name, "b.png"), f"public/{name}": body, "public/b.png": PNG})
    assert scan.command("./public").reasons == {f"http://build.localhost/{name}": "wrong_type"}
