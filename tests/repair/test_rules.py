import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkcheck.core.errors import ScanError
from linkcheck.suggestions.rules import learn
from linkcheck.suggestions.rules_file import read_rules
from linkcheck.suggestions.similar import NameIndex

GOOD = "[[move]]\nfrom = '^https://old\\.test/café/(\\w+)'\nto = 'https://new.test/$1'\n"
SITE = "https://site.test"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_file_as_people_save_it(tmp_path, encoding, line_end):
    text = f"# Moves\n\n{GOOD.replace('move', 'Move')}\n[soft-404]\nURL = 'shop.test/sorry#top'\n"
    (tmp_path / "rules.toml").write_bytes(text.replace("\n", line_end).encode(encoding))

    rules = read_rules(tmp_path / "rules.toml", None)

    assert rules.moves[0].apply("https://old.test/caf%C3%A9/menu?a") == "https://new.test/menu?a"
    assert rules.soft_404s == ("https://shop.test/sorry",)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("[[move]]\nto = 'x'\nfrom = '('", "line 7: from is not a regular expression"),
        ("[[move]]\nfrom = 'a'\nto = '\\2'", "line 7: to must be plain text"),
        ("[[move]]\nfrom = 'a'\nto = 'b\\.test'", "line 7: to is plain text"),
        ("[[move]]\nfrom = '^http://a/'\nto = 'b.test/'", "line 7: to must begin with http"),
        ("[[move]]\nfrom = '^/blog/'\nto = '/news/'", "line 6: from is searched in the whole address"),
        ("[[move]]\nfrom = 'a'", "line 5: this [[move]] has no to"),
        ("[[move]]\nform = 'a'\nto = 'b'", "line 6: [[move]] takes from and to, not 'form'"),
        ("[[move]]\nfrom = 1\nto = 'b'", "line 6: from must be text"),
        ("[[moves]]\nfrom = 'a'", "line 5: there is no section 'moves'"),
        ("[[soft_404]]\nurl = '/sorry'", "line 6: url must be a whole address"),
        ('[[move]]\nfrom = "a\\.b"', "line 6"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(tmp_path, more, words):
    (tmp_path / "rules.toml").write_text(f"{GOOD}\n{more}\n", "utf-8")
    with pytest.raises(ScanError, match=re.escape(words)):
        read_rules(tmp_path / "rules.toml", None)


def test_a_bad_file_stops_the_scan_before_any_request(web, scan):
    scan.write({"rules.toml": "[[move]]\nfrom = '('\nto = ''"})
    assert "line 2" in scan.refused(rules="rules.toml")
    assert web.visits == []


folders = st.lists(st.sampled_from(["v1", "docs", "a+b", "(x)", "$"]), max_size=2).map(
    lambda names: "".join(f"{name}/" for name in names)
)
endings = st.sampled_from(["", "/", ".html", ".php", "/index.html"])


@given(folders, folders, endings, endings, st.sampled_from(["http://a.test/", "https://b.test/"]))
def test_a_pattern_of_moves_is_learned_and_fits_the_next_link(old, new, old_ending, new_ending, origin):
    moves = [(f"http://a.test/{old}{name}{old_ending}", f"{origin}{new}{name}{new_ending}") for name in "xyz"]
    rules = [learned.rule for learned in learn(moves[:2])]
    dead, became = moves[2]
    assert [rule.apply(dead) for rule in rules] == ([] if dead == became else [became])


def test_unrelated_redirects_teach_nothing():
    assert (
        list(learn([(f"{SITE}/a", f"{SITE}/b"), (f"{SITE}/c", f"{SITE}/b"), (f"{SITE}/d", f"{SITE}/x/d")]))
        == []
    )


@pytest.mark.parametrize(
    ("dead", "live", "fits"),
    [
        ("/terms", ["/legal/terms"], ["/legal/terms"]),
        ("/My_Page.htm", ["/my-page/", "/my-page/index.html", "/old/my-page"], ["/my-page/"]),
        ("/v1/guide/install", ["/v2/guide/install", "/v2/api/install"], ["/v2/guide/install"]),
        ("/a.gif", ["/a.png", "/a.svg", "/a"], ["/a.png", "/a.svg"]),
        ("/blog/page/2", ["/news/page/2"], []),
        ("/de/about-us", ["/en/about-us"], []),
        ("/docs/fr/about-us", ["/docs/de/about-us"], []),
        ("/v1/p7/overview", [f"/v2/p{n}/overview" for n in range(50)], ["/v2/p7/overview"]),
        ("/shoes/red/reviews", ["/shoes/blue/reviews"], []),
        ("/item?id=5", ["/item?id=6", "/item"], []),
        ("/index.php", ["/"], []),
    ],
)
def test_which_namesakes_fit(dead, live, fits):
    assert NameIndex(SITE + url for url in live).best_fits(SITE + dead) == [SITE + url for url in fits]
