import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.errors import SourceError
from quoth.evaluation.courses import LabelledFolder
from quoth.evaluation.scenarios.alignment import Alignment
from quoth.evaluation.scenarios.passages import cuttings
from quoth.evaluation.scenarios.recognised import recognised
from quoth.evaluation.scenarios.scores import Trial, declined
from quoth.lectures.matchlstm import examples
from quoth.lectures.matchlstm.course import Course, Question, Stretch
from quoth.lectures.matchlstm.passages import around, pseudo_passages, short_passages
from quoth.lectures.matchlstm.settings import Length
from quoth.lectures.read.windows import Window
from quoth.types.transcript import Sentence, Word, text_of

sentence_lengths = st.lists(st.integers(1, 40), min_size=1, max_size=60)


def document(lengths, source_id=0):
    """A word a second, each different."""
    sentences, first = [], 0
    for length in lengths:
        sentences.append(
            Sentence(tuple(Word(f"w{n}", n, n + 1) for n in range(first, first + length)), first)
        )
        first += length
    return Window(source_id, sentences)


def words(text):
    return [Word(word) for word in text.split()]


def lay_out(folder, documents, rows, name="questions.jsonl"):
    for path, text in documents.items():
        (folder / "documents" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "documents" / path).write_text(text)
    (folder / name).write_text("\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows))
    return folder


def row(document, text, **times):
    return {"question": "What is it?", "answers": [{"document": document, "text": text, **times}]}


@given(sentence_lengths)
def test_pseudo_passages_are_whole_sentences_of_about_200_words(lengths):
    text = document(lengths)
    passages = pseudo_passages(text)
    assert [sentence for passage in passages for sentence in passage.sentences] == text.sentences
    assert all(min(150 - 40, sum(lengths)) <= len(passage.words) <= 300 for passage in passages)


def test_short_passages_follow_the_slides_where_there_are_any():
    text = document([10] * 24)
    assert [len(passage.words) for passage in short_passages(text, [0, 31, 32, 198])] == [30, 170, 40]
    assert [len(passage.words) for passage in short_passages(text, [0])] == [80, 80, 80]


@given(sentence_lengths, st.data())
def test_a_training_passage_holds_its_whole_answer(lengths, data):
    first = data.draw(st.integers(0, sum(lengths) - 1))
    answer = range(first, data.draw(st.integers(first + 1, sum(lengths))))
    passage = around(document(lengths), answer, 80, Random(first))
    assert answer.start in passage.words and answer[-1] in passage.words


def test_negative_pairs_hold_nothing_of_the_answer():
    questions = [Question(f"w{n}", (Stretch(0, range(n, n + 10)),)) for n in range(0, 400, 10)]
    course = Course([document([10] * 40)], questions, "en")
    drawn = examples.draw([(course, question) for question in questions], Length.SHORT, Random(0))
    assert {example.answer is None for example in drawn} == {True, False}
    for example in drawn:
        said = example.passage.text.split()
        assert (
            said[example.answer.start] == example.question if example.answer else example.question not in said
        )


@pytest.mark.parametrize(
    ("heard", "carried"),
    [
        ("so the Laplace transform, is linear as we saw", "the Laplace transform, is linear"),
        ("um so the le plus transform is linear as we saw", "the le plus transform is linear"),
        ("so laplace transform is lean as we saw", "laplace transform is lean"),
        ("so as we saw", ""),
    ],
)
def test_a_label_is_carried_onto_what_was_heard(heard, carried):
    found = Alignment(words("So the Laplace transform is linear, as we saw."), words(heard)).carry(
        range(1, 6)
    )
    assert text_of(words(heard)[found.start : found.stop]) == carried


def test_a_recognised_course_has_its_labels_and_its_error_rate(tmp_path):
    said = {"a.txt": "Cats purr loudly. Dogs bark at night. Owls hunt mice."}
    course = LabelledFolder(lay_out(tmp_path, said, [row("a.txt", "Dogs bark at night.")])).course
    heard = recognised(course, [words("Purr loudly. Docks bark at night. Owls hunt mice.")])
    assert heard.course.text(heard.course.questions[0].answers[0]) == "Docks bark at night."
    assert heard.wer.value == pytest.approx(2 / 10)


def test_chapters_are_folders_or_else_runs_of_videos():
    texts = [document([13] * 50, index) for index in range(8)]
    course = Course(texts, [Question("?", (Stretch(5, range(13)),))], "en")
    for folders, expected in (["d"] * 8, {4, 5, 6, 7}), (list("aaaaabbc"), {5, 6}):
        cutting = cuttings(course, folders, [()] * 8)[Length.SHORT]
        (search,) = cutting.searches
        assert {cutting.passages[index].source_id for index in search.chapter} == expected
        assert cutting.passages[search.known] == Stretch(5, range(78))

    trial = Trial(course, cutting.windows(course, lambda stretch: stretch), cutting.searches)
    assert trial.whole_passage() == [pytest.approx(2 * 13 / (13 + 78))]
    assert trial.random_sentence() == [pytest.approx(1 / 6)]
    assert trial.random_passage() == [1 / 16]


def test_unanswerable_questions_are_counted_below_the_answerable_ones():
    answerable = [(score / 100, True) for score in range(101)]
    assert declined([*answerable, (0.01, False), (0.09, False), (0.11, False), (0.9, False)]).value == 0.5


def test_a_repeated_label_is_found_by_its_time_whatever_its_punctuation(tmp_path):
    captions = (
        "WEBVTT\n\n00:01.000 --> 00:03.000\nIt is linear.\n\n00:50.000 --> 00:53.000\nYes, it is linear.\n"
    )
    folder = lay_out(tmp_path, {"a.vtt": captions}, [row("a.mp4", "It is LINEAR", start=50, end=53)])
    assert LabelledFolder(folder).course.questions[0].answers == (Stretch(0, range(4, 7)),)


def test_squad_answers_are_widened_to_the_sentence_that_is_asked_about(tmp_path):
    text = "Oslo is old.\r\n\r\nTrains leave Oslo hourly. The prize is awarded in Oslo each year. Fish swim."
    asked = {"question": "Where is the prize awarded?", "document": "a.txt", "paragraph": 1}
    rows = [asked | {"answers": ["Oslo"]}, asked | {"answers": []}]
    course = LabelledFolder(lay_out(tmp_path, {"a.txt": text}, rows, "questions.dev.jsonl")).course
    answerable, unanswerable = course.questions
    assert course.text(*answerable.answers) == "The prize is awarded in Oslo each year."
    assert (unanswerable.answers, unanswerable.lure) == ((), *answerable.answers)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"question": ', "not a JSON object"),
        ({"answers": []}, '"question"'),
        ({"question": "Why?", "answers": "because"}, '"answers"'),
        (row("absent.txt", "Cats purr."), "absent.txt"),
        (row("week1/a.txt", "Something that nobody said."), "is not in"),
        (row("week1/a.txt", " "), "is not in"),
        (row("a.txt", "Cats purr."), "several documents"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(tmp_path, bad, cause):
    documents = {"week1/a.txt": "Cats purr. Dogs bark at night, and owls hunt.", "week2/a.txt": "Fish swim."}
    with pytest.raises(SourceError, match=f"questions.jsonl: line 3.*{cause}"):
        LabelledFolder(lay_out(tmp_path, documents, [row("week2/a.txt", "Fish swim."), "", bad]))


@pytest.mark.parametrize(
    "change", [{"paragraph": 1}, {"paragraph": None}, {"answers": ["Bergen"]}, {"answers": [1]}]
)
def test_a_bad_squad_row_is_refused_with_its_line(tmp_path, change):
    good = {"question": "Where?", "document": "a.txt", "paragraph": 0, "answers": ["Oslo"]}
    with pytest.raises(SourceError, match="line 2"):
        LabelledFolder(
            lay_out(tmp_path, {"a.txt": "Oslo is old."}, [good, good | change], "questions.dev.jsonl")
        )
