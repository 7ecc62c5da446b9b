from html import escape

import pytest

from tests.patterns.pages import NOINDEX, application, asked, canonical, nofollow, page, prose, word
from tests.support.web import Serve, anchors, moved

POSTS = range(30)


def blog(web, view_link, view, home_head=""):
    """Thirty posts, each with a link to a view of itself and the same dead link."""

    def answer(path, query):
        if path == "/" and not query:
            return page("Home", "", *(f"/posts/{word(n)}/" for n in POSTS), head=home_head)
        for n in POSTS:
            if (path, query) == (f"/posts/{word(n)}/", {}):
                return page(word(n), prose(n), "/gone", html=view_link(path), head=home_head)
            if word(n) in path.split("/") or word(n) in query.values():
                return view(n)
        return None

    application(web, answer)


def copy(n, head=""):
    return page(word(n), prose(n), "/gone", head=head)


@pytest.mark.parametrize(
    ("link", "view", "pattern", "most"),
    [
        (lambda path: nofollow(f"{path}?reply=77"), copy, "*?reply=*", 3),
        (lambda path: anchors(f"{path}?print=1"), copy, "*?print=*", 12),
        (
            lambda path: anchors(f"{path}amp/"),
            lambda n: copy(n, canonical(f"/posts/{word(n)}/")),
            "*/amp/",
            4,
        ),
        (lambda path: anchors(path.replace("posts", "print")), copy, "/print/*/", 13),
        (
            lambda path: anchors(f"/tool?title={path.split('/')[2]}&action=history"),
            lambda n: page("History", prose(n + 100), "/gone", head=NOINDEX),
            "/tool?action=history&title=*",
            3,
        ),
        (
            lambda path: f'<link rel="alternate" type="application/rss+xml" href="{path}feed/">',
            lambda n: Serve("<rss/>", type="application/rss+xml"),
            "*/feed/",
            3,
        ),
    ],
    ids=["nofollow", "unmarked", "canonical", "in another folder", "noindex", "feed"],
)
def test_a_pattern_of_copies_is_sampled_and_the_scan_is_complete(web, scan, link, view, pattern, most):
    blog(web, link, view)

    result = scan(profile="full")

    (sampled,) = result.report["sampled"]
    assert (sampled["pattern"], sampled["samples"] + sampled["addresses"]) == (pattern, len(POSTS))
    assert sampled["samples"] <= most
    assert list(result.not_checked.values()) == ["sampled"] * sampled["addresses"]
    assert result.ending == (True, None)
    assert result.rows[web.url("/gone")]["page_count"] <= len(POSTS) + 1
    assert escape(pattern) in result.html
    assert pattern in result.report["notes"][0]


@pytest.mark.parametrize("head", ["", canonical("/"), NOINDEX, NOINDEX + canonical("https://live.example/")])
def test_views_with_text_of_their_own_are_all_read_whatever_the_whole_site_says(web, scan, head):
    def reviews(n):
        return page("Reviews", prose(n + 100), *(["/lost"] if n == POSTS[-1] else []), head=head)

    blog(web, lambda path: anchors(f"{path}?tab=reviews"), reviews, home_head=head.partition("<link")[0])

    result = scan(profile="full")

    assert web.url("/lost") in result.rows
    assert result.report["sampled"] == []


@pytest.mark.parametrize("query", ["page={}", "sort=date&page={}", "batch={}"])
def test_a_list_is_read_to_its_end_though_it_is_marked_and_its_first_pages_bring_nothing(web, scan, query):
    def answer(path, parameters):
        if path == "/":
            return page("Home", "", "/list", *(f"/{word(n)}" for n in range(12)))
        if path == "/list":
            n = int(parameters.get("page") or parameters.get("batch") or 0)
            onward = [f"/list?{query.format(n + 1)}"] if n < 15 else ["/gone"]
            return page("List", "", f"/{word(n)}", *onward, head=NOINDEX * bool(n) + canonical("/list"))
        return page(path) if path.startswith("/w") else None

    application(web, answer)

    assert scan(profile="full").reasons == {web.url("/gone"): "not_found"}


def test_facets_and_sort_orders_cost_little(web, scan):
    facets = dict.fromkeys(("colour", "size", "brand", "cloth", "sort"), ("red", "green", "blue", "plain"))

    def answer(path, query):
        if path == "/":
            return page("Home", "", "/shop")
        if path == "/shop":
            choices = [query | {name: value} for name, values in facets.items() for value in values]
            links = ["/shop?" + "&".join(map("=".join, sorted(each.items()))) for each in choices]
            return page("Shop", f"{len(query)} filters", *links, "/item", head=canonical("/shop"))
        return page("Item") if path == "/item" else None

    application(web, answer)

    assert scan(profile="full").ending == (True, None)
    assert len(web.visits) < 60  # of 3,125


def test_a_tracking_parameter_hides_no_dead_link(web, scan):
    def answer(path, query):
        names = [f"/{word(n)}" for n in range(25)] + ["/gone"]
        if path == "/":
            return page("Home", "", *names, *(f"{name}?utm_source=menu" for name in [*names, "/only"]))
        if path == "/only":
            return page("Only", "", "/lost")
        return page(path, prose(len(path)), head=canonical(path)) if path.startswith("/w") else None

    application(web, answer)

    result = scan(profile="full")

    assert result.rows.keys() == {web.url(each) for each in ("/gone", "/gone?utm_source=menu", "/lost")}
    assert len(asked(web, "utm_source")) < 12


def test_a_view_that_an_author_links_to_is_checked(web, scan):
    pasted = f"/posts/{word(29)}/?reply=77"
    blog(web, lambda path: nofollow(f"{path}?reply=77"), lambda n: copy(n) if n < 29 else None)
    web.serve(f"/posts/{word(3)}/", page("Three", "", web.page("/far", "/farther")))
    web.page("/farther", f"/posts/{word(29)}/?reply=77&x", pasted)

    row = scan(profile="full").rows[web.url(pasted)]

    assert not row["generated"]


def test_a_dead_tool_link_is_told_apart_and_gets_no_guess(web, scan):
    web.page("/post/print")
    web.page("/print")
    web.page("/post/", "/Print", "/post/print", html=nofollow("/post/Print"))
    web.page("/", "/post/")

    result = scan()

    tool, authored = result.rows[web.url("/post/Print")], result.rows[web.url("/Print")]
    assert (tool["generated"], tool["suggestion"]["action"]) == (True, "leave")
    assert (authored["generated"], authored["suggestion"]["action"]) == (False, "move")
    assert "/post/Print" not in (scan.out / "_redirects").read_text()


def test_a_folders_index_file_is_the_same_place(web, scan):
    home = page("Home", "", "/index.html", "/gone")
    web.serve("/", home)
    web.serve("/index.html", home)

    assert scan().rows[web.url("/gone")]["page_count"] == 1


def test_pages_that_are_their_own_canonical_address_are_no_variants(web, scan):
    def answer(path, query):
        if path == "/" and not query:
            return page("Home", "", *(f"/?tag={n}" for n in range(9)), *(f"/?p={n}" for n in POSTS))
        if "p" in query:
            return page(word(query["p"]), "", f"/gone-{query['p']}", head=canonical(f"/?p={query['p']}"))
        return page("Tag") if "tag" in query else None

    application(web, answer)

    result = scan()

    assert len(result.rows) == len(POSTS)
    assert len(asked(web, "?tag=")) <= 5
    assert all("?tag=" in url for url in result.not_checked)


def test_a_resumed_scan_does_not_sample_again(web, scan):
    blog(web, lambda path: nofollow(f"{path}?reply=77"), copy)
    web.serve("/sitemap.xml", status=500)
    scan.shorten_retry_pauses()
    first = scan(profile="full")
    web.serve("/sitemap.xml", status=404)

    second = scan(profile="full", resume="true")

    assert (first.ending, second.ending) == ((False, "unread"), (True, None))
    assert second.report["sampled"] == first.report["sampled"]


def test_tool_links_that_lead_to_a_sign_in_are_sampled(web, scan):
    web.page("/login")
    blog(web, lambda path: anchors(f"{path}?do=watch"), lambda n: moved("/login", 302))

    result = scan(profile="full")

    assert sorted(result.reasons.values()) == ["login"] * 3 + ["not_found"]


def test_stories_whose_canonical_address_drops_the_query_are_all_read(web, scan):
    def answer(path, query):
        if path == "/news" and not query:
            return page("News", "", *(f"/news?story={n}&section=3" for n in POSTS))
        if path == "/news":
            n = int(query["story"])
            return page(f"{word(n)} - News", prose(n), *["/lost"] * (n == POSTS[-1]), head=canonical("/news"))
        return page("Home", "", "/news") if path == "/" else None

    application(web, answer)

    assert web.url("/lost") in scan(profile="full").rows


def test_noindex_translations_are_all_read_and_their_links_are_an_authors(web, scan):
    def translation(n):
        return page("Seite", prose(n + 100), *["/lost"] * (n == POSTS[-1]), head=NOINDEX)

    blog(web, lambda path: anchors(path.replace("posts", "de")), translation)

    assert not scan(profile="full").rows[web.url("/lost")]["generated"]


def test_a_spot_check_with_text_opens_the_pattern_for_good(web, scan):
    for n in range(50):
        reviews = web.serve(
            f"/{word(n)}?tab=reviews",
            page("Reviews", prose(n + 100) if n > 25 else "None yet", *["/lost"] * (n == 45)),
        )
        web.serve(f"/{word(n)}", page(word(n), prose(n), reviews))
    web.page("/", *(f"/{word(n)}" for n in range(50)))

    result = scan(profile="full", per_host=1)

    assert (list(result.rows), result.report["sampled"]) == ([web.url("/lost")], [])


def test_a_link_on_a_view_that_is_sampled_next_time_is_not_resolved(web, scan):
    blog(
        web,
        lambda path: nofollow(f"{path}?reply=77"),
        lambda n: page(word(n), prose(n), *["/lost"] * (n == 20)),
    )
    web.page("/", f"/posts/{word(20)}/")
    assert web.url("/lost") in scan(profile="full").rows
    del web.routes[web.home]

    result = scan(profile="full")

    assert (web.url("/lost") in result.rows, result.report["resolved"]) == (True, [])


def test_filters_that_call_themselves_canonical_are_variants(web, scan):
    def answer(path, query):
        chosen = query.get("tag", "")
        more = (f"/?tag={chosen}-{word(n)}" for n in range(6))
        return page("List", "", *more, head=canonical(f"/?tag={chosen}")) if path == "/" else None

    application(web, answer)

    assert scan().ending == (False, "max_variants")
    assert len(web.visits) < 25


def test_a_wikis_tools_cost_little_though_they_link_to_each_other(web, scan):
    def tools(name):
        return [f"/w?title={name}&action={action}" for action in ("history", "info")] + [f"/Links/{name}"]

    def answer(path, query):
        name = query.get("title") or path.rpartition("/")[2]
        if path == "/":
            return page("Home", "", "/Changes", *(f"/wiki/{word(n)}" for n in POSTS))
        if path == "/Changes":
            diffs = (f"/w?title={word(n)}&curid={n}&diff={k}" for n in POSTS for k in range(5))
            return page("Changes", "", *diffs, head=NOINDEX)
        if path.startswith("/wiki/"):
            return page(name, prose(POSTS[[word(n) for n in POSTS].index(name)]), *tools(name))
        revisions = [f"/w?title={name}&oldid={k}" for k in range(5)]
        sizes = [f"/w?title={name}&action=history&limit={k}" for k in (20, 50, 500)]
        return (
            page(f"About {name}", "", *tools(name), *revisions, *sizes, head=NOINDEX)
            if name[0] == "w"
            else None
        )

    application(web, answer)

    assert scan(profile="full").ending == (True, None)
    assert len(web.visits) < len(POSTS) + 45  # of over 500


def test_each_download_behind_a_tool_link_is_checked(web, scan):
    def download(n):
        return moved(f"/files/{n}.pdf", 302)

    blog(web, lambda path: nofollow(f"{path}?download=1"), download)
    for n in POSTS[:-1]:
        web.serve(f"/files/{n}.pdf", body="%PDF", type="application/pdf")

    assert scan(profile="full").reasons[web.url(f"/posts/{word(POSTS[-1])}/?download=1")] == "not_found"


def test_empty_tabs_say_nothing_about_the_next_one(web, scan):
    def files(n):
        return page("Files", prose(n + 100), "/lost.zip") if n == 25 else page("Files", "No files yet.")

    blog(web, lambda path: anchors(f"{path}files/"), files)

    assert web.url("/lost.zip") in scan(profile="full").rows


def test_permalinks_of_a_forums_posts_are_sampled(web, scan):
    def answer(path, query):
        if path == "/":
            return page("Home", "", *(f"/topic/{n}/" for n in POSTS))
        n = int(path.split("/")[2]) if path.startswith("/topic/") else None
        return n is not None and page(word(n), prose(n), "/gone", *(f"?post={n}{k}#{n}{k}" for k in range(8)))

    application(web, answer)

    result = scan(profile="full")

    assert len(asked(web, "?post=")) < 10
    assert (result.ending, result.rows[web.url("/gone")]["page_count"]) == ((True, None), len(POSTS))


def test_pages_that_a_sitemap_lists_are_no_variants(web, scan):
    posts = [web.page(f"/?p={n}", f"/gone-{n}") for n in range(12)]
    web.serve("/sitemap.xml", body="\n".join(posts), type="text/plain")
    web.page("/", *posts)

    result = scan()

    assert (len(result.rows), result.ending) == (len(posts), (True, None))
