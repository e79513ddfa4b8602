import pytest

from quoth.asking.parts import halves, sides, with_subject


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("what is a super and why do I need one", ("what is a super", "why do I need one")),
        ("When is the exam? Where is it?", ("When is the exam?", "Where is it?")),
        ("Was ist Varroa und wie behandelt man sie?", ("Was ist Varroa", "wie behandelt man sie?")),
        ("what are drones and workers", None),
        ("I missed the lab and would like to know why", None),
    ],
)
def test_two_questions_in_one(question, expected):
    assert halves(question) == expected


def test_a_second_half_gets_the_subject_of_the_first():
    assert with_subject("how do we treat it?", "what is varroa", "en") == "how do we treat varroa"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("whats the difference between a drone and a worker?", ("a drone", "a worker")),
        ("soft vs hard cider", ("soft cider", "hard cider")),
        ("how is racking different from pressing", ("racking", "pressing")),
        ("what happens between pressing and racking", None),
    ],
)
def test_the_sides_of_a_comparison(question, expected):
    assert sides(question) == expected


@pytest.mark.parametrize(
    ("question", "first", "second"),
    [
        ("What is a super and what is racking?", "box above the brood", "off its sediment"),
        ("difference between a drone and a worker", "male bee", "infertile female"),
    ],
)
def test_each_part_gets_its_own_verbatim_quote(orchard, question, first, second):
    reply = orchard.ask(question, top=1)
    assert reply.answered and reply.parts == len(reply.answers) == 2
    assert first in reply.answers[0].text and second in reply.answers[1].text
    for quote in reply.answers:
        words = orchard.transcript(quote.source_id).words[quote.words.start : quote.words.stop]
        assert quote.text.split() == [word.text for word in words]


def test_an_answer_to_half_a_question_is_not_sure(orchard):
    reply = orchard.ask("What is a super and who won the 1998 World Cup?")
    assert (reply.outcome, reply.parts) == ("possibly", 1)


def test_one_half_may_be_a_quote_and_the_other_rows(orchard):
    reply = orchard.ask("What is a super and when is the lecture on racking?")
    assert [answer.kind for answer in reply.answers[: reply.parts]] == ["quote", "table"]
