from linkcheck.core.advice import Message, as_flag
from linkcheck.core.facts import Fault, Result
from linkcheck.verdicts import table as verdicts


def test_every_fault_and_status_has_a_sentence_and_advice():
    answers = [Result("a", fault=fault, detail="{x}") for fault in Fault] + [
        Result("a", n) for n in range(400, 1000)
    ]
    for verdict in map(verdicts.of_result, answers):
        assert verdict.message[0].isupper()
        assert Message(verdict.advice).spelled(as_flag).endswith(".")
