from hypothesis import given
from hypothesis import strategies as st

from linkcheck.core.chains import MAX_HOPS, follow
from linkcheck.core.facts import Fault, Result

names = st.sampled_from("abcdefghi")


@given(st.dictionaries(names, st.none() | names, min_size=5))
def test_any_web_of_redirects_ends_in_an_answer_a_gap_or_a_loop(leads_to):
    answers = {url: Result(url, 301 if to else 200, location=to) for url, to in leads_to.items()}
    chain = follow("a", answers.get)

    passed = [hop.url for hop in chain.hops]
    assert [leads_to[url] for url in passed] == [*passed, chain.final_url][1:]
    if chain.result is None:
        assert chain.final_url not in answers
    elif chain.result.works:
        assert len(passed) <= MAX_HOPS
    elif chain.final_url in passed:
        assert chain.result.fault is Fault.LOOP
    else:
        assert (chain.result.fault, len(passed)) == (Fault.TOO_MANY_HOPS, MAX_HOPS + 1)
