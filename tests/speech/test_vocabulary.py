import json
from itertools import pairwise

import pytest
from commands import quoth
from recordings import HISS, SILENCE, errors, ffmpeg, generated, plain, samples_of, speak
from typer import Typer
from typer.testing import CliRunner

from quoth import Library
from quoth.cli.eval.speech import speech as eval_speech
from quoth.cli.vocabulary import read_vocabulary
from quoth.errors import SourceError
from quoth.evaluation.speech import out_of_vocabulary, speaker_folds, word_errors
from quoth.evaluation.speech_sets import Utterance, read_utterances
from quoth.models.whisper.decoder import Batch
from quoth.speech.biasing.lexicon import Lexicon
from quoth.speech.models import load

TERMS = ["clopidogrel", "Okonkwo", "ignimbrite", "hexokinase", "Kosaraju"]
LECTURE = """The patient was given clopidogrel by Professor Okonkwo. The rock is called ignimbrite.
The first enzyme is hexokinase. This method is due to Kosaraju, who found it."""
NEAR_MISSES = ["Libreria", "Chaldron", "Gordian", "muzak", "Dinah", "mooring", "Lister", "evary"]


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    return speak(tmp_path_factory.mktemp("terms") / "lecture.wav", LECTURE)


def found(text):
    return [term for term in TERMS if term in text]


def test_terms_are_heard_as_the_course_writes_them(transcribe, lecture):
    without, heard = transcribe(lecture), transcribe(lecture, lexicon=Lexicon(TERMS + NEAR_MISSES))
    assert len(found(heard.text)) >= len(found(without.text)) + 3
    assert errors(heard, LECTURE) < errors(without, LECTURE)
    assert all(0 <= a.start <= b.start < b.end <= heard.duration + 0.05 for a, b in pairwise(heard.words))


def test_an_unrelated_vocabulary_changes_nothing(transcribe, speech):
    assert transcribe(speech, lexicon=Lexicon(TERMS + NEAR_MISSES)) == transcribe(speech)


@pytest.mark.parametrize("source", [SILENCE, HISS])
def test_no_speech_gives_no_words(transcribe, tmp_path, source):
    assert not transcribe(ffmpeg(tmp_path / "none.wav", *generated(source, 5)), lexicon=Lexicon(TERMS)).words


def test_going_back_leaves_no_trace(speech):
    whisper = load("openai/whisper-tiny")
    vocabulary, encoded = (
        whisper.vocabulary,
        whisper.encoder(samples_of(speech), {}, lambda: None, sparse=True),
    )
    *tokens, last = (
        vocabulary.start,
        *vocabulary.prompt("en"),
        *vocabulary.encode(" Every morning the children"),
    )
    batch = Batch(whisper.decoder, 2, len(encoded.sizes))
    for row in (0, 1):
        batch.fill(row, encoded)
    for token in tokens:
        batch.step({0: token, 1: token})
    dropped = batch.rewind(1, 2)
    for token in vocabulary.encode(" quite some other words"):
        batch.step({1: token})
    batch.restore(1, dropped)
    straight, after_detour = batch.step({0: last, 1: last})
    assert (straight == after_detour).all()
    assert (batch.attention(0, 4) == batch.attention(1, 4)).all()


def test_the_command_takes_files_and_folders(lecture, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "week.md").write_text("# Terms\n\n- clopidogrel\n- ignimbrite\n- hexokinase\n")
    (tmp_path / "notes" / "damaged.pdf").write_text("not slides")
    (tmp_path / "staff.csv").write_text("Name,Room\nMiriam Okonkwo,1\nRao Kosaraju,2\n")
    given = "--vocabulary", tmp_path / "notes", "--vocabulary", tmp_path / "staff.csv"
    done = quoth("transcribe", lecture, "--model", "base", *given, status=1)
    assert "damaged.pdf" in done.stderr
    assert len(found(done.stdout)) >= 3


def test_a_vocabulary_that_gives_nothing_is_refused(lecture, tmp_path):
    for path, cause in (
        (tmp_path / "absent.txt", "no such file"),
        (tmp_path, "holds no"),
        (lecture, "holds no"),
    ):
        with pytest.raises(SourceError, match=cause):
            read_vocabulary([path])


def test_a_question_is_heard_again_until_the_tables_understand_it(recogniser, tmp_path):
    (tmp_path / "timetable.csv").write_text(
        "Topic,Type,Room\nSorting,Lab,A1\nGraphs,Lecture,B2\nTrees,Lab,A1\n"
    )
    with Library(tmp_path / "library") as library:
        library.add(tmp_path / "timetable.csv")

        def heard(text, listener):
            samples = samples_of(speak(tmp_path / "question.wav", text))
            return plain(recogniser.hear(samples, ["en"], listener=listener).text)

        assert heard("How many lamps are there?", None)[2] not in ("lab", "labs")
        assert heard("How many lamps are there?", library.tables.expects)[2] in ("lab", "labs")
        unrelated = "How many children are there?"
        assert heard(unrelated, library.tables.expects) == heard(unrelated, None)


def test_errors_are_counted_without_capitals_marks_or_the_form_of_numbers():
    assert word_errors("Who's on at twenty one?", "whos on at 21", "en") == (0, 4)
    assert word_errors("uno due tre", "uno tre", "it") == (1, 3)


def test_folds_share_no_speaker_and_count_unknown_words():
    said = {"a": ["red fish", "red cat"], "b": ["red fish"], "c": ["blue fish"]}
    utterances = [Utterance(None, text, speaker) for speaker, texts in said.items() for text in texts]
    folds = speaker_folds(utterances, 2)
    assert [{each.speaker for each in fold.test} for fold in folds] == [{"a"}, {"b", "c"}]
    assert [fold.train for fold in folds] == [fold.test for fold in reversed(folds)]
    rates = out_of_vocabulary(folds, Lexicon(["blue"]))
    assert [rate.value for rate in rates.values()] == pytest.approx([1 / 8, 1 / 4, 1 / 6])
    assert not speaker_folds(utterances[:2], 10)


def test_the_experiment_gives_each_condition(tmp_path):
    rows = [
        {"audio": f"{v}.wav", "text": "Who was given clopidogrel?", "speaker": v} for v in ("en-us", "en-gb")
    ]
    for row in rows:
        speak(tmp_path / row["audio"], row["text"], row["speaker"])
    (data := tmp_path / "set.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (app := Typer()).command()(eval_speech)
    options = ["--model", "base", "--language", "en", "--json", "--plot", str(tmp_path / "table.svg")]
    result = json.loads(CliRunner().invoke(app, [str(data), *options], catch_exceptions=False).stdout)
    assert (result["folds"], result["repeated"], result["out_of_vocabulary"]["running_words"]) == (2, 2, 0)
    none, bigrams, trigrams = (figures["wer"] for figures in result["conditions"].values())
    assert max(bigrams, trigrams) < none
    assert "Word accuracy" in (tmp_path / "table.svg").read_text()

    data.write_text(f'{json.dumps(rows[0])}\n{{"audio": "absent.wav", "text": "words"}}')
    with pytest.raises(SourceError, match="line 2: there is no file"):
        read_utterances(data)
