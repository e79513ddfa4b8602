import pytest
from caption_files import srt
from commands import quoth_here, quoth_json

from quoth import UsageError

SAID = "Bring a pencil, and nothing else, to the hall on the day."


@pytest.fixture
def mill(library, course):
    (course / "talk.srt").write_text(srt("A sluice is a gate that lets water on to the wheel.", SAID))
    library.add(course)
    return library


def best(library, question, **options):
    return next((each for each in library.ask(question, **options).answers if each.lecturer_answered), None)


def test_a_typed_answer_goes_to_the_like_and_not_to_the_nearly_like(mill):
    mill.classroom.answer("When is test 1?", "On the third of May.")
    assert best(mill, "what day is the first test").text == "On the third of May."
    assert not any(
        best(mill, other) for other in ("When is test 2?", "Where is test 1?", "What is a sluice?")
    )


def test_an_answer_is_edited_and_withdrawn_from_the_command_line(mill):
    library = "--library", mill.folder
    for text in ("In May.", "In June."):
        quoth_here("answer", "When is the trip?", text, *library)
    (answer,) = quoth_json("answers", *library)
    assert "In June." in quoth_here("ask", "whens the trip", *library).stdout
    assert quoth_json("answers", "--withdraw", answer["id"], *library) == []
    assert not mill.ask("whens the trip").answered


def test_a_chosen_moment_follows_its_words_and_is_no_more_visible_than_they_are(mill, course):
    question = "What should I bring to the exam?"
    quoth_here("answer", question, SAID, "--source", "talk.srt", "--library", mill.folder)
    before = best(mill, question)
    (course / "talk.srt").write_text(
        srt("Welcome.", "A sluice is a gate that lets water on to the wheel.", SAID)
    )
    (course / "notes.md").write_text("The mill is by the river.")
    mill.add(course)
    after = best(mill, question)
    assert before.text == after.text == SAID and after.start > before.start
    mill.publish("notes.md")
    assert not best(mill, question, published_only=True)
    mill.publish("talk.srt")
    assert best(mill, question, published_only=True)
    mill.remove("talk.srt")
    assert not best(mill, question)


@pytest.mark.parametrize("given", [{}, {"text": " "}, {"source": "talk.srt", "words": range(5, 500)}])
def test_an_answer_needs_words(mill, given):
    with pytest.raises(UsageError):
        mill.classroom.answer("Why?", **given)


def test_a_question_that_only_looks_like_a_follow_up_gets_the_answer(mill):
    mill.classroom.answer("Is the exam open book?", "Yes.")
    reply = mill.ask("is it an open book exam", after=["What is a sluice?"])
    assert (reply.answers[0].text, reply.carried) == ("Yes.", None)


def test_each_course_has_its_own_answers_which_follow_its_renaming(library, course):
    question, options = "Is the exam open book?", ("--library", library.folder)
    for name in ("art", "law"):
        (course / name).mkdir()
        (course / name / "notes.md").write_text(f"This is the course on {name}.")
    library.add(course)
    library.classroom.answer(question, "Yes.", folder="course/art/")
    assert best(library, question).source == "The lecturer of course/art"
    library.classroom.answer(question, "No.", folder="course/law")
    assert not best(library, question) and best(library, question, within="law").text == "No."

    platform = (
        "--issuer x --client-id y --deployment 1 --login-url https://a.example --keys-url https://a.example"
    )
    quoth_here("lti", "register", "lms", *platform.split(), *options)
    quoth_here("lti", "tie", "lms", "7", "course/art", *options)
    (course / "art").rename(course / "painting")
    library.add(course)
    quoth_here("lti", "tie", "lms", "7", "course/painting", *options)
    assert best(library.confined("course/painting"), question).text == "Yes."
