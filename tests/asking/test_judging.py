"""A timetable that names every topic must leave the lectures their questions, and keep its own."""

import pytest


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("What did the professor say about swarming?", "warming"),
        ("When does swarming happen?", "crowded"),
        ("racking", "sediment"),
        ("what is varroa", "mite"),
    ],
)
def test_a_question_about_a_topic_gets_a_quote(orchard, question, said):
    reply = orchard.ask(question)
    assert reply.answered and reply.answers[0].kind == "quote" and said in reply.answers[0].text


@pytest.mark.parametrize(
    ("question", "cell"),
    [("When is the lecture on racking?", "2027-03-08"), ("which room is varroa in", "Orchard Hall")],
)
def test_a_question_about_the_timetable_gets_rows(orchard, question, cell):
    best = orchard.ask(question).answers[0]
    assert best.kind == "table" and cell in best.rows[0]


def test_a_follow_up_goes_on_from_a_question_about_the_timetable(orchard):
    reply = orchard.ask("and on varroa?", after=["When is the lecture on racking?"])
    assert reply.carried and reply.answers[0].kind == "table" and "2027-03-15" in reply.answers[0].rows[0]
