import pytest
from caption_files import srt
from commands import quoth_json


def test_an_outline_is_the_headings_in_order(orchard):
    topics = quoth_json("outline", "--in", "02-cider", "--library", orchard.folder)
    assert [topic["text"] for topic in topics] == ["Making cider", "Pressing", "Fermenting", "Racking"]


@pytest.mark.parametrize(
    "question", ["What is lecture 2 about?", "what did we cover in week 2", "summarise the cider lecture"]
)
def test_an_overview_is_answered_with_the_topics(orchard, question):
    reply = orchard.ask(question)
    shown = [answer.text for answer in reply.answers[: reply.parts] if answer.kind == "quote"]
    assert reply.answered and shown[-3:] == ["Pressing", "Fermenting", "Racking"]


def test_a_question_about_one_topic_of_a_lecture_is_no_overview(orchard):
    reply = orchard.ask("what did we learn about varroa in lecture 1")
    assert reply.parts == 1 and "arroa" in reply.answers[0].text


def test_speech_is_outlined_by_the_phrases_that_it_dwells_on(library, course):
    filler = "And so we go on, as you can see here, and that is how it is for now."
    terms = "water wheel", "grinding stone", "flour sieve"
    cues = [cue for term in terms for _ in range(8) for cue in (f"Now look at the {term}.", filler)]
    (course / "mill.srt").write_text(srt(*cues))
    library.add(course)
    topics = library.outline()
    assert tuple(topic.text.strip(".") for topic in topics) == terms
    assert topics[0].start < topics[1].start < topics[2].start


def test_a_class_gets_no_outline_of_what_is_unpublished(orchard):
    assert orchard.outline() and not orchard.outline(published_only=True)
    assert not orchard.ask("What is lecture 2 about?", published_only=True).answers
