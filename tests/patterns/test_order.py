from tests.patterns.pages import word


def test_the_starts_section_is_read_first(web, scan):
    shop = [web.page(f"/shop/{word(n)}") for n in range(60)]
    for n in range(20):
        web.page(f"/docs/{word(n)}", f"/docs/{word(n + 1)}")
    web.page("/docs/", *shop, f"/docs/{word(0)}")

    assert list(scan(start=web.url("/docs/"), max_pages=30).rows) == [web.url(f"/docs/{word(20)}")]


def test_content_is_read_before_listings(web, scan):
    tags = [web.page(f"/tag/{word(n)}/") for n in range(40)]
    web.page("/", *tags, *(web.page(f"/{word(n)}", f"/gone-{n}") for n in range(20)))

    assert len(scan(max_pages=25).rows) == 20


def test_pages_that_are_named_like_files_soon_get_no_head(web, scan):
    for n in range(10):
        web.page(f"/wiki/File:{n}.png", f"/wiki/File:{n + 1}.png")
    web.page("/", "/wiki/File:0.png")

    scan()

    assert [web.methods(f"/wiki/File:{n}.png") for n in range(1, 10)] == [["GET"]] * 9


def test_error_pages_do_not_use_up_the_limit(web, scan):
    web.otherwise(
        "site", web.routes[web.serve("/error", body="<title>Not found</title><h1>Sorry, not found</h1>")]
    )
    web.page("/", *(f"/old/{word(n)}" for n in range(12)), web.page("/a", web.page("/b", web.page("/c"))))

    result = scan(max_pages=10)

    assert (len(result.rows), result.ending) == (12, (True, None))
