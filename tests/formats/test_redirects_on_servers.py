"""The rules, as real nginx and Apache obey them."""

import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.formats.moved_pages import SITE, active_lines, moved, rules, spelled
from tests.support.servers import serving

pytestmark = pytest.mark.parametrize("kind", ["nginx", "apache", "htaccess"])

ODD = [
    *"$;{}'\"\\*()[]|^+.?&=,~@!`<> é語",
    *("$1", "$uri", "${PATH}", "%{HTTP_HOST}", "%10", ":name", "//", "\\n", "');}", "[R=302]", "'\\"),
    *("%0A", "%0D%0A", "%2F", "%25", "%2520", "%20", "%23", "%3F", "%22", "%5C", "%24", "%E9", "%c3%a9"),
]
ENCODED_SLASHES = {"nginx": ""} | dict.fromkeys(("apache", "htaccess"), "AllowEncodedSlashes NoDecode")


def rules_for(kind, moves):
    return rules("nginx" if kind == "nginx" else "apache", [moved(old, new) for old, new in moves.items()])


def sent(address):
    return spelled(address).removeprefix(SITE)


def is_expressible(kind, old, new):
    if re.search(r"%00|%(?![0-9a-fA-F]{2})", old.partition("?")[0]):
        return False
    if kind == "nginx":
        return "$" in old or "$" not in new
    return not ("?" in new and new.endswith(("?", "&")))


def assert_exact(kind, moves):
    moves = {sent(old): sent(new) for old, new in moves.items()}
    text = rules_for(kind, moves)
    with serving(kind, text, ["live.html"], ENCODED_SLASHES[kind]) as server:
        assert server.ask("/live.html") == (200, None)
        for old, new in moves.items():
            if is_expressible(kind, old, new):
                assert server.ask(old) == (301, new), old
            else:
                assert server.ask(old)[1] is None, old
                assert f"# Left out: {old} " in text
            for other in {f"{old}x", f"{old}?x", f"/x{old}", old.swapcase(), old[:-1]} - moves.keys():
                assert server.ask(other)[1] is None, other


def test_a_rule_matches_one_address_and_sends_one(kind):
    assert_exact(
        kind,
        {
            "/old.html": "/new.html",
            "/folder/": "/new/#part",
            "/page": "/new?a=1",
            "/page?id=1": "/one",
            "/page?id=2": "/new?id=2#a?b",
            "/page?": "/bare",
            "/away": "https://other.test/a%20b?c=d#e",
            "/doubled": "//other.test/a",
        },
    )


def test_odd_characters_stay_part_of_the_address(kind):
    moves = {}
    for n, odd in enumerate(ODD):
        moves[f"/a{n}{odd}"] = f"/new{odd}"
        moves[f"/b{n}{odd}x"] = "/new?a=1"
        moves[f"/c{n}?{odd}"] = f"/new?{odd}"
        moves[f"/d{n}"] = f"/new#{odd}"
    assert_exact(kind, moves | {"/e?%1": "/new%1?%1", "/f%1": "/new", "/g%00": "/new"})


def test_generated_addresses(kind):
    text = st.lists(st.sampled_from([*ODD, "a", "B", "/", "%", "#"]), max_size=6).map("".join)

    @settings(max_examples=8, phases=[Phase.generate])
    @given(st.lists(st.tuples(text, text), min_size=40, max_size=40))
    def check(pairs):
        # Each lies deep enough that no run of dots leads out of its own folder.
        assert_exact(
            kind,
            {
                f"/old{n}/a/b/c{old.replace('#', '')}": f"/new/a/b/c{new}"
                for n, (old, new) in enumerate(pairs)
            },
        )

    check()


def test_spellings_that_a_server_takes_for_one_path(kind):
    olds = ["/a/b", "/a//b", "//a/b", "/a/%62", "/a%2Fb", "/A/b", "/%C3%A9", "/%c3%a9"]
    assert_exact(kind, {old: f"/new{n}" for n, old in enumerate(olds)})


def test_a_live_page_is_never_hidden_and_nothing_loops(kind):
    moves = {"/Guide": "/guide", "/guide?old": "/guide", "//guide": "/guide", "/list": "/list?page=1"}
    loops = {"/self": "/self#top", "/ping": "/pong", "/pong": "/ping"}
    with serving(kind, rules_for(kind, moves | loops), ["guide", "list", "self", "ping", "pong"]) as server:
        for old, new in moves.items():
            assert server.ask(old) == (301, new)
            assert server.ask(new) == (200, None)
        assert [server.ask(old) for old in loops] == [(200, None)] * 3


def test_long_addresses_do_not_break_the_configuration(kind):
    fitting = {"/old" * 990: "/new" * 990}
    too_long = {
        "/a" * 5000: "/new",
        "/b": "/b" * 5000,
        "/c?" + "\\" * 2100: "/new",
        "/d" + "$" * 2100: "/new",
    }
    text = rules_for(kind, too_long | fitting)
    assert text.count("(too long for") == len(too_long)
    with serving(kind, text, ["live.html"]) as server:
        assert server.ask("/live.html") == (200, None)
        assert server.ask("/old" * 990) == (301, "/new" * 990)


def test_a_rule_that_needs_more_than_the_default_says_so(kind):
    for old, needy in {"/a%2Fb": ("apache", "htaccess"), "/" + "a" * 256: ("htaccess",)}.items():
        text = rules_for(kind, {old: "/new"})
        with serving(kind, text) as server:
            assert (server.ask(old) == (301, "/new")) == (kind not in needy)
        assert ("# Needs" in text) == (kind != "nginx")


def test_a_file_without_rules_is_valid(kind):
    text = rules_for(kind, {})
    assert active_lines(text) in ([], ["RewriteEngine On"])
    with serving(kind, text, ["live.html"]) as server:
        assert server.ask("/live.html") == (200, None)
