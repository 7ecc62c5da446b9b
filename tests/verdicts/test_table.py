from hypothesis import strategies as st

from linkcheck.core.facts import Fault, Result
from linkcheck.verdicts import table as verdicts

names = st.sampled_from("abcdefghi")


def test_every_fault_and_status_has_a_sentence_and_advice():
    answers = [Result("a", fault=fault, detail="{x}") for fault in Fault] + [
        Result("a", n) for n in range(400, 1000)
    ]
    for verdict in map(verdicts.of_result, answers):
        assert verdict.message[0].isupper()
        assert verdict.advice.endswith(".")
