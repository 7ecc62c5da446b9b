from linkcheck.patterns.known_text import KnownText

WORDS = [
    "the",
    "old",
    "mill",
    "by",
    "the",
    "river",
    "grinds",
    "rye",
    "and",
    "wheat",
    "for",
    "every",
    "baker",
    "in",
    "our",
    "small",
    "town",
]


def test_numbers_and_a_few_words_are_trifles():
    known = KnownText()
    known.learn(["12 loaves in stock"], ["Shop"])
    assert known.has_all_but_trifles("Shop", ["3 loaves in stock", "sorted by price"])
    assert not known.has_all(["3 loaves in stock"])


def test_known_words_in_a_new_order_are_new_text():
    known = KnownText()
    known.learn([" ".join(WORDS)], [])
    assert known.has_all_but_trifles("", [" ".join(WORDS[:12]) + " …"])
    assert not known.has_all_but_trifles("", [" ".join(reversed(WORDS))])
