import json

import pytest
from commands import quoth_here, quoth_json

from quoth.asking.follow_ups import carried_over

SWARMING = "What is swarming?"


@pytest.mark.parametrize("question", ["why?", "give me an example", "and for wasps?", "how do I prevent it"])
def test_a_follow_up_carries_the_earlier_question(question):
    assert carried_over(question, [SWARMING]) == SWARMING
    assert carried_over(question, []) is None


def test_a_chain_goes_back_to_the_question_that_began_the_subject():
    assert carried_over("give me an example", ["What is racking?", SWARMING, "why?"]) == SWARMING


def test_a_follow_up_is_answered_on_the_earlier_subject(orchard):
    reply = orchard.ask("how do I treat it?", after=["What is varroa?"])
    assert (reply.question, reply.carried) == ("how do I treat it?", "What is varroa?")
    assert "oxalic acid" in reply.answers[0].text


def test_a_new_subject_is_not_dragged_back(orchard):
    assert orchard.ask("What is racking?", after=[SWARMING]) == orchard.ask("What is racking?")


def test_the_command_and_a_batch_take_earlier_questions(orchard, tmp_path):
    library = "--library", orchard.folder
    reply = quoth_json("ask", "how can I prevent it", "--after", SWARMING, *library)
    assert reply["carried"] == SWARMING and "more room" in reply["answers"][0]["text"]

    rows = [{"id": 1, "question": "how can I prevent it", "after": after} for after in ([SWARMING], [7])]
    (batch := tmp_path / "batch.jsonl").write_text("\n".join(map(json.dumps, rows)))
    good, bad = map(json.loads, quoth_here("ask", "--batch", batch, *library, status=1).stdout.splitlines())
    assert good == {"id": 1, **reply} and '"after"' in bad["error"]
