import re

from hypothesis import given
from hypothesis import strategies as st

from linkcheck.core import urls
from linkcheck.patterns.sampling import Finding, Pattern
from linkcheck.patterns.sessions import Sessions
from linkcheck.patterns.variants import Variants
from linkcheck.patterns.views import KnownContent, LinkingPage

SITE = "http://site.test/"
addresses = st.text("ab1/.:?=&;%-", max_size=25).map(lambda text: urls.normalise(SITE + text))
BARREN = (Finding.MARKED, Finding.UNMARKED, Finding.MARKED_STEP)


@given(addresses, addresses, st.booleans(), st.integers(0, 3))
def test_any_link_can_be_classified_as_at_most_a_view_of_a_view_of_a_view(page, link, is_nofollow, level):
    linking = LinkingPage(page, KnownContent(lambda _: False), level=level)
    view = linking.view_at(link, is_nofollow)
    assert view is None or (view.pattern and 1 <= view.level <= 3)


@given(addresses, st.sampled_from(["id", "p", "page", "lang"]), st.integers(0, 999))
def test_an_address_that_only_names_a_page_is_left_only_as_an_exact_duplicate(page, name, number):
    link = f"{page.partition('?')[0]}?{name}={number}"
    view = LinkingPage(page, KnownContent(lambda _: True), level=1, signature=lambda: 7).view_at(link, True)
    assert view is None or view.duplicate_of == 7


@given(st.lists(st.sampled_from(Finding), max_size=60))
def test_a_pattern_closes_only_on_a_run_of_barren_samples_and_an_open_one_has_room(findings):
    pattern = Pattern()
    for finding in findings:
        pattern.note(finding)
    telling = [each for each in findings if each is not Finding.NOTHING]
    assert pattern.is_closed != pattern.has_room
    if pattern.is_closed:
        assert len(telling) >= 3
        assert all(each in BARREN for each in telling[-3:])


@given(st.integers(1, 6), st.lists(st.integers(0, 30)))
def test_variants_of_one_shape_never_exceed_the_cap(most, numbers):
    variants, tried = Variants(most), set()
    for url in (f"{SITE}?m={number}" for number in numbers):
        if variants.has_room(url):
            variants.begin(url)
            variants.end(url, None)
            tried.add(url)
    assert len(tried) == min(most, len(set(numbers)))


@given(st.lists(st.sampled_from(["a=1", "b=2", "c"]), max_size=3), st.integers(0, 3))
def test_only_the_session_id_is_taken_from_a_query(pairs, place):
    with_id = SITE + "?" + "&".join([*pairs[:place], "PHPSESSID=0123456789abcdef", *pairs[place:]])
    assert Sessions(True).without_id(with_id) == re.sub(r"\?$", "", SITE + "?" + "&".join(pairs))
