import json
import re
import subprocess
import sys
from itertools import combinations

import pytest
from caption_files import srt
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth import Library, UnknownSourceError, UsageError
from quoth.evaluation.lectures import figures, mark
from quoth.evaluation.questions import read_questions
from quoth.lectures.index import backfill
from quoth.lectures.model_sets import ENGLISH
from quoth.models.text.model import TextModel
from quoth.store import Store

VOLCANOES = (
    "Oggi parliamo dei vulcani e della loro storia.",
    "La lava è la roccia fusa che esce dal cratere durante un'eruzione.",
    "L'Etna è il vulcano attivo più alto della Sicilia.",
    "La settimana prossima andremo tutti insieme in laboratorio.",
)
BEES = (
    "Heute geht es um die Bienen und ihr Leben im Stock.",
    "Die Königin legt im Sommer bis zu zweitausend Eier am Tag.",
    "Mit dem Schwänzeltanz zeigen die Bienen den anderen, wo es Futter gibt.",
)
NOTES = """# Regression

A line seldom passes through every point. A residual is the difference between what was measured and what the
line predicts. If their plot shows a curve, a straight line was the wrong model.

## Code

```python
residuals = y - model.predict(x)
plt.plot(x, residuals)
plt.title("Plot of the residuals")
```

## Exercises

1. What are the residuals? Why do we plot the residuals?
"""


@pytest.fixture(scope="module")
def signals(tmp_path_factory, examples):
    with Library(tmp_path_factory.mktemp("signals")) as library:
        library.add(examples / "course/week2", examples / "course/notes.md")
        yield library


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("What is the impulse response?", "when we feed it a single click."),
        ("how do I get rid of mains hum", "use a notch filter"),
        ("what is convoltuion used for", "work out the output for any input"),
        ("What is dither?", "a small amount of noise added on purpose"),
    ],
)
def test_the_answer_is_the_whole_sentence_that_says_it(signals, question, said):
    reply = signals.ask(question)
    best = reply.answers[0]
    assert reply.answered
    assert said in best.text
    assert best.text[0].isupper() and best.text.endswith(".") and len(best.text.split()) < 60


@pytest.mark.parametrize("question", ["Who won the World Cup in 1998?", "How do I bake sourdough bread?"])
def test_what_is_not_covered_is_declined_with_the_nearest_moments(signals, question):
    reply = signals.ask(question)
    assert (reply.answered, reply.outcome) == (False, "not covered")
    assert reply.answers and all(answer.confidence < 0.5 for answer in reply.answers)


def test_a_frame_changes_neither_the_quote_nor_its_confidence(signals):
    bare, framed = (
        signals.ask(each).answers for each in ("dither", "What did the professor say about dither?")
    )
    assert bare == framed and "noise added on purpose" in bare[0].text


def test_a_name_that_the_course_never_says_is_declined(signals):
    assert not signals.ask("What is a Chebyshev filter?").answered


def test_the_explanation_wins_over_an_exercise_and_code(library, course):
    (course / "notes.md").write_text(NOTES)
    library.add(course)
    for question in ("residuals", "why do we plot the residuals"):
        best = library.ask(question).answers[0].text
        assert "difference between" in best or "curve" in best
        assert "plt." not in best and "?" not in best


def test_a_copy_in_another_file_is_not_a_rival(library, course):
    (course / "notes.md").write_text(NOTES)
    library.add(course)
    alone = library.ask("What is a residual?").answers[0]
    (course / "book.md").write_text(f"{NOTES}\n# Index\n\nSee the back cover.\n")
    library.add(course)
    best, *others = library.ask("What is a residual?").answers
    assert best.confidence == pytest.approx(alone.confidence, abs=0.1)
    assert not any("difference between" in other.text for other in others)


def test_vectors_of_an_earlier_release_serve_without_embedding_again(library, examples, monkeypatch):
    library.add(examples / "course/week2")
    with Store(library.folder).writing() as connection:
        connection.execute("UPDATE vectors SET model = ?", (ENGLISH.earlier_embedder_id,))
    monkeypatch.delattr(backfill, "embedded")
    assert "notch filter" in library.ask("how do I get rid of mains hum").answers[0].text


def test_untimed_text_has_no_times(signals):
    best = signals.ask("What is clipping?").answers[0]
    assert (best.source, best.start, best.end) == ("notes.md", None, None)


def test_a_scope_keeps_the_other_sources_out(signals):
    assert {answer.source for answer in signals.ask("What is clipping?", within="week2").answers} == {
        "week2/filters.mp3"
    }
    assert {answer.source for answer in signals.ask("In week 2, what is clipping?").answers} == {
        "week2/filters.mp3"
    }
    assert not signals.ask("In week 9, what is the impulse response?").answered
    with pytest.raises(UnknownSourceError):
        signals.ask("What is clipping?", within="week9")


@pytest.mark.parametrize("question", ["", " \n", "???", "why " * 300])
def test_an_empty_or_endless_question_is_refused(signals, question):
    with pytest.raises(UsageError):
        signals.ask(question)


@settings(max_examples=20)
@given(
    st.lists(
        st.sampled_from(["what", "filter", "x(t)", '"open', "NOT", "is", "hum", "C++", "the"]),
        min_size=1,
        max_size=6,
    )
)
def test_quotes_are_the_stored_words_between_their_times_and_in_different_places(signals, words):
    answers = signals.ask(" ".join(words), within="week2").answers
    stored = signals.transcript("filters.mp3").words
    assert answers
    for quote in answers:
        assert quote.text.split() == [w.text for w in stored if quote.start <= w.start and w.end <= quote.end]
    assert all(
        abs(a.start - b.start) >= 30 and a.confidence >= b.confidence for a, b in combinations(answers, 2)
    )


def test_speech_without_punctuation_is_answered_with_the_whole_point(library, course, examples):
    words = re.sub(r"[.,?]", "", (examples / "making/filters.txt").read_text()).lower().split()
    (course / "auto.srt").write_text(srt(*(" ".join(words[at : at + 7]) for at in range(0, len(words), 7))))
    library.add(course)
    best = library.ask("What is the cutoff frequency?").answers[0]
    assert "the cutoff frequency is the point at which the filter lets through half of the power" in best.text
    assert len(best.text.split()) < 50


@pytest.fixture(scope="module")
def mixed(tmp_path_factory, examples):
    folder = tmp_path_factory.mktemp("mixed")
    (folder / "vulcani.srt").write_text(srt(*VOLCANOES), "utf-8")
    (folder / "bienen.srt").write_text(srt(*BEES), "utf-8")
    with Library(folder / "library") as library:
        library.add(folder, examples / "course/week2")
        yield library


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Che cos'è la lava?", VOLCANOES[1]),
        ("Wie viele Eier legt die Königin?", BEES[1]),
        ("What is the impulse response?", "a single click"),
        ("How many eggs does the queen bee lay in a day?", BEES[1]),
        ("¿Cuál es el volcán activo más alto de Sicilia?", VOLCANOES[2]),
        ("Che cos'è la frequenza di taglio di un filtro?", "half of the power"),
    ],
)
def test_a_question_in_any_language_finds_a_lecture_in_any(mixed, question, said):
    reply = mixed.ask(question)
    assert reply.answered
    assert said in reply.answers[0].text


def test_english_models_never_see_other_languages(mixed, monkeypatch):
    english = set(map(ENGLISH.model, ENGLISH.checkpoints))
    seen, encode = [], TextModel.encode

    def watched(model, *texts):
        if model in english:
            seen.extend(texts)
        return encode(model, *texts)

    monkeypatch.setattr(TextModel, "encode", watched)
    for question in ("Wie viele Eier legt die Königin?", "How many eggs does the queen lay?"):
        mixed.ask(question)
    assert seen
    assert not any("Königin" in text or "vulcan" in text for text in seen)


def test_the_figures_are_the_judges(library, shared_data, tmp_path):
    folder = shared_data / "lectures/systems"
    library.add(folder / "documents")
    questions = read_questions(folder)[::4]
    replies = [library.ask(labelled.question) for labelled in questions]
    (tmp_path / "asked").write_text("\n".join((folder / "questions.jsonl").read_text().splitlines()[::4]))
    rows = (
        {"id": labelled.id, **reply.to_json()} for labelled, reply in zip(questions, replies, strict=True)
    )
    (tmp_path / "given").write_text("\n".join(map(json.dumps, rows)))
    judge = [
        sys.executable,
        shared_data.parent / "judge/score_answers.py",
        tmp_path / "asked",
        tmp_path / "given",
    ]
    ours = figures(map(mark, questions, replies))
    assert {"questions": len(questions), **ours} == json.loads(subprocess.check_output(judge))
    assert ours["moment@3"] >= 60
