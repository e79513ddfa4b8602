"""The default, on the real Parakeet. These are the only tests that download and build it."""

from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from recordings import (
    FIRST,
    GERMAN,
    HISS,
    LAST,
    MUSIC,
    SILENCE,
    SPANISH,
    errors,
    joined,
    plain,
    samples_of,
    speak,
    start_of,
)

from quoth import progress
from quoth.formats.media.audio import probe
from quoth.speech import language, pipeline
from quoth.speech.biasing.lexicon import Lexicon
from quoth.speech.names import HUB_NAMES, PARAKEET, model_for
from quoth.speech.parakeet import ParakeetDecoder
from quoth.speech.recogniser import Recogniser
from quoth.speech.resume import Heard
from quoth.types.transcript import Word


@pytest.fixture(scope="module")
def recogniser():
    """Base stands in for small."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(HUB_NAMES, "small", HUB_NAMES["base"])
        yield Recogniser("auto")


@pytest.fixture(scope="module")
def transcribe(recogniser):
    return lambda path, **options: dict(recogniser.transcribe([path], **options))[path]


@pytest.fixture
def loaded(monkeypatch):
    """The models that transcribing asked for."""
    names, load = set(), pipeline.load
    monkeypatch.setattr(pipeline, "load", lambda name, threads: (names.add(name), load(name, threads))[1])
    return names


@pytest.mark.parametrize("sound", [SILENCE, HISS, MUSIC], ids=["silence", "hiss", "music"])
def test_english_is_parakeets_and_first_words_have_their_true_times(transcribe, loaded, tmp_path, sound):
    first, last = speak(tmp_path / "1.wav", FIRST), speak(tmp_path / "2.wav", LAST)
    heard = transcribe(joined(tmp_path / "pauses.wav", (sound, 10), first, (sound, 20), last, first))
    assert errors(heard, f"{FIRST} {LAST} {FIRST}") <= 1
    assert heard.words[0].start == pytest.approx(10, abs=0.3)
    assert start_of(heard, "after") == pytest.approx(30 + probe(first), abs=0.3)
    assert all(a.start < a.end and a.start <= b.start for a, b in pairwise(heard.words))
    assert 0.6 < np.mean([word.confidence for word in heard.words]) < 1
    assert (heard.language, heard.warnings, loaded) == ("en", (), {PARAKEET, HUB_NAMES["tiny"]})


def test_another_language_is_whispers_unless_parakeet_is_named(transcribe, loaded, tmp_path):
    german = speak(tmp_path / "de.wav", GERMAN, "de")
    assert transcribe(german).language == "de"
    assert PARAKEET not in loaded
    ((_, heard),) = Recogniser("parakeet").transcribe([german])
    assert PARAKEET in loaded and heard.language == "de" and "damen" in plain(heard.text)
    assert [model_for("auto", code) for code in ("en", "de")] == ["parakeet", "small"]


def test_a_change_of_language_is_followed_and_reported(transcribe, speech, tmp_path):
    heard = transcribe(
        joined(tmp_path / "both.wav", speech, speech, speak(tmp_path / "es.wav", SPANISH, "es"))
    )
    assert heard.language == "en"
    assert plain(heard.text).count("library") == 2 and "semana" in plain(heard.text)
    assert heard.warnings[0].startswith("Another language (es) seems to be spoken at 00:1")


def test_a_resumed_run_gives_the_same_words(transcribe, speech, tmp_path):
    lecture = joined(tmp_path / "long.wav", *[speech] * 4, speak(tmp_path / "es.wav", SPANISH, "es"))
    saved = {}
    journal = SimpleNamespace(
        recall=lambda path: {number: Heard.from_json(text) for number, text in saved.items()},
        record=lambda path, number, heard: saved.update({number: heard.to_json()}),
    )
    unbroken = transcribe(lecture, journal=journal)
    del saved[0]
    assert saved and unbroken.warnings and transcribe(lecture, journal=journal) == unbroken


def test_the_courses_terms_are_heard_and_others_change_nothing(transcribe, speech, tmp_path):
    terms = ["ignimbrite", "Okonkwo", "Kosaraju", "Chaldron", "mooring"]
    said = "The rock is called ignimbrite, said Professor Okonkwo. This method is due to Kosaraju."
    lecture = speak(tmp_path / "terms.wav", said)
    assert errors(transcribe(lecture, lexicon=Lexicon(terms)), said) <= errors(transcribe(lecture), said) - 2
    assert transcribe(speech, lexicon=Lexicon(terms)) == transcribe(speech)


def test_speech_that_got_no_words_is_heard_again(transcribe, speech, monkeypatch):
    load, windows = ParakeetDecoder.load, []

    def deaf_at_first(decoder, rows, window, language):
        windows.append(window)
        load(decoder, rows, window[: len(window) // 2] if len(windows) == 1 else window, language)

    monkeypatch.setattr(ParakeetDecoder, "load", deaf_at_first)
    assert errors(transcribe(speech)) <= 1


def test_a_question_is_heard_again_until_the_tables_understand_it(recogniser, library, tmp_path):
    (tmp_path / "timetable.csv").write_text("Topic,Type\nSorting,Lab\nGraphs,Lecture\nTrees,Lab\n")
    library.add(tmp_path / "timetable.csv")
    samples = samples_of(speak(tmp_path / "question.wav", "How many lads are there?"))
    assert "labs" not in plain(recogniser.hear(samples, ["en"]).text)
    assert "labs" in plain(recogniser.hear(samples, ["en"], listener=library.tables.expects).text)


def test_english_that_parakeet_wrote_in_another_language_goes_to_whisper(recogniser, speech, monkeypatch):
    for text, strayed in {
        "Вот и всё.": True,
        "Det är bra.": True,
        "Aliasing?": False,
        "Who is Gödel?": False,
    }.items():
        assert language.has_strayed([Word(word) for word in text.split()], "en") == strayed
    monkeypatch.setattr(language, "has_strayed", lambda *_: True)
    samples = samples_of(speech)
    assert recogniser.hear(samples, ["en"]) == Recogniser("base").hear(samples, ["en"])


def test_a_model_that_a_worker_needs_is_loaded_where_progress_is_shown(transcribe, speech, monkeypatch):
    steps, load = [], pipeline.load
    monkeypatch.setattr(
        pipeline, "load", lambda *named: (progress.tracker("preparing", named[0])(1, 1), load(*named))[1]
    )
    with progress.reporting_to(steps.append):
        transcribe(speech)
    assert progress.Step("preparing", PARAKEET, 1, 1) in steps
