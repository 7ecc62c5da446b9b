"""Which rows get a rule, in which addresses, and what `_redirects` cannot say."""

import pytest

from linkcheck.core.urls import UNPUBLISHED
from linkcheck.signin.tokens import HIDDEN
from tests.formats.moved_pages import active_lines, moved, rules

FORMS = ("nginx", "apache", "redirects")


def lines(rows, **more):
    return active_lines(rules("redirects", rows, **more))


def test_only_the_sites_own_broken_addresses_that_moved_get_rules():
    links = [
        moved("/old", "/new"),
        moved("https://other.test/old", "https://other.test/new", internal=False),
        moved("/live#gone", "/elsewhere#gone"),
        moved("/invalid", "/new", url="http://[", reason="invalid_url"),
        moved("/earlier", "/new", suggestion=None),
        moved("/gone", "/new", suggestion={"action": "remove"}),
        moved("/archived", "/new", suggestion={"action": "archive", "url": "https://archive.test/a"}),
    ]
    assert lines(
        links,
        broken_images=[moved("/a.png", "/img/a.png")],
        internal_redirects=[moved("/redirected", "/new")],
        check_by_hand=[moved("/doubtful", "/new")],
    ) == ["/old /new 301", "/a.png /img/a.png 301"]


@pytest.mark.parametrize("form", FORMS)
def test_a_guess_is_marked(form):
    _, sure, guessed = rules(form, [moved("/guessed", "/new", guess=True), moved("/sure", "/new")]).split(
        "\n\n"
    )
    assert "/sure" in sure and "#" not in sure
    assert "/guessed" in guessed and guessed.startswith("# A guess")


def test_a_path_has_one_rule_whatever_its_host_and_a_guess_gives_way():
    assert lines([moved("http://www.site.test/old", "/a", guess=True), moved("/old", "/b")]) == [
        "/old /b 301"
    ]


def test_a_move_between_spellings_of_the_site_would_loop():
    assert lines([moved("http://www.site.test/page", "/page")]) == []


def test_a_fragment_cannot_begin_a_new_line():
    row = moved("/old", "/new")
    row.suggestion["url"] += '#é "\n/* /x'
    assert lines([row]) == ["/old /new#%C3%A9%20%22%0A/*%20/x 301"]


@pytest.mark.parametrize(
    ("place", "old", "new", "expected"),
    [
        ({"start": UNPUBLISHED, "folder": "public"}, f"{UNPUBLISHED}a", f"{UNPUBLISHED}b", "/a /b 301"),
        ({"start": "https://site.test/docs/", "site_url": "https://site.test/docs/", "folder": "public"}, "/docs/a", "/docs/b", "/docs/a /docs/b 301"),
        ({"start": "http://localhost:8000/"}, "http://localhost:8000/a", "http://localhost:8000/b", "/a /b 301"),
        ({"start": "http://localhost:8000/"}, "http://localhost:8000/a", "http://localhost:9000/b", None),
        ({"start": "https://former.test/"}, "/a", "/b", "/a /b 301"),
    ],
)  # fmt: skip
def test_rules_never_name_the_scanned_copy(place, old, new, expected):
    assert lines([moved(old, new)], **place) == ([expected] if expected else [])
    assert not any("localhost" in rules(form, [moved(old, new)], **place) for form in FORMS)


def test_a_staging_servers_paths_become_the_published_ones():
    copy = "http://localhost:8000"
    rows = [
        moved(f"{copy}/preview/a", f"{copy}/preview/b?c#d"),
        moved(f"{copy}/preview/home", f"{copy}/preview"),
        moved(f"{copy}/preview/shop", "https://site.test/shop/"),
        moved(f"{copy}/previews/a", f"{copy}/preview/b"),
        moved(f"{copy}/preview/out", f"{copy}/b"),
    ]
    text = rules("redirects", rows, start=f"{copy}/preview/index.html", site_url="https://site.test/docs/")
    assert active_lines(text) == ["/docs/a /docs/b?c#d 301", "/docs/home /docs 301", "/docs/shop /shop/ 301"]
    assert text.count("not on the published site") == 2
    assert "localhost" not in text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("/Guide", "/guide"),
        ("/a.html", "/a/"),
        ("/c%C3%A9line%20d", "/about?a=$1#b"),
        ("/12:30", "https://other.test:8443/a"),
    ],
)
def test_what_redirects_can_say(old, new):
    assert lines([moved(old, new)]) == [f"{old} {new} 301"]


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("/a?id=1", "/b", "query"),
        ("/a/*", "/b", "wildcards"),
        ("/a/%2A", "/b", "wildcards"),
        ("/wiki/Help:Contents", "/b", "wildcards"),
        ("/a", "/b/:splat", "wildcards"),
        ("/caf%E9", "/b", "not UTF-8"),
        ("/100%", "/b", "stray %"),
        ("//a", "/b", "double slash"),
        ("/a", "//other.test/", "double slash"),
        ("/a", "/b" * 500, "too long"),
        ("/a", "/a/", "loop"),
        ("/a", "/a?page=1", "loop"),
        ("/a", "/a.html", "loop"),
        ("/", "/index.html", "loop"),
        ("/%61", "/a", "loop"),
        (f"/a/{HIDDEN}", "/b", "secret"),
    ],
)
def test_what_redirects_cannot_say_is_left_out_with_the_reason(old, new, why):
    text = rules("redirects", [moved(old, new)])
    assert active_lines(text) == []
    assert text.splitlines()[-1].startswith(f"# Left out: {old} -> ")
    assert why in text.splitlines()[-1]


def test_spellings_that_netlify_takes_for_one_must_agree():
    rows = [moved("/a", "/new"), moved("/a/", "/new"), moved("/b", "/new"), moved("/b/", "/other")]
    assert lines(rows) == ["/a /new 301", "/a/ /new 301", "/b /new 301"]


def test_cloudflares_last_rule_is_marked():
    text = rules("redirects", [moved(f"/{n}", "/new") for n in range(2002)])
    before, after = text.split("# Cloudflare Pages reads only the 2,000 rules above.")
    assert (len(active_lines(before)), len(active_lines(after))) == (2000, 2)
