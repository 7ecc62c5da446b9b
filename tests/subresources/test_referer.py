from tests.support.web import Serve

IMAGE = Serve("image", type="image/png")


def test_other_sites_get_the_origin_alone_and_only_for_subresources(web, scan):
    image, link = web.serve("other/a.png", IMAGE), web.page("other/page")
    web.page("/", web.page("/private/plans", link, html=f'<img src="{image}">'))

    scan()

    assert {visit.url: visit.headers.get("referer") for visit in web.visits_to("other")} == {
        image: web.home,
        link: None,
    }


def test_a_site_on_this_machine_tells_other_sites_nothing(web, scan):
    image = web.serve("other/a.png", IMAGE)
    scan.write({"public/index.html": f'<img src="{image}">'})

    scan.command("./public")

    assert [visit.headers.get("referer") for visit in web.visits] == [None]


def test_a_link_to_a_guarded_file_works(web, scan):
    web.page(
        "/",
        web.serve(
            "/a.pdf",
            lambda visit: Serve(status=200 if "referer" in visit.headers else 403, type="application/pdf"),
        ),
    )

    assert not scan().rows


def test_a_denial_that_passes_is_not_blamed_on_the_referer(web, scan):
    statuses = iter([403, 403, 200, 200])
    image = web.serve("other/a.png", lambda _: Serve("image", next(statuses), "image/png"))
    web.page("/", html=f'<img src="{image}">')

    assert not scan().rows


def test_an_image_is_judged_alike_if_a_link_to_it_came_first(web, scan):
    barred = web.serve(
        "other/a.png", lambda visit: Serve(status=403) if "referer" in visit.headers else IMAGE
    )
    web.page("/", barred, web.serve("/late", body=f'<img src="{barred}">', delay=0.5))

    row = scan().rows[barred]

    assert (row["reason"], [place["element"] for place in row["pages"]]) == ("hotlinking", ["img"])


def test_the_src_beside_a_srcset_gets_the_referer_too(web, scan):
    for name in ("/a.png", "/a-300.png"):
        web.serve(name, lambda visit: IMAGE if "referer" in visit.headers else Serve(status=403))
    web.page("/", html='<img src="/a.png" srcset="/a-300.png 300w">')

    assert not scan().rows
