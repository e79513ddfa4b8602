import json
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from recordings import (
    FIRST,
    GERMAN,
    SILENCE,
    SPANISH,
    SPEECH,
    errors,
    ffmpeg,
    joined,
    plain,
    samples_of,
    speak,
)

from quoth import progress
from quoth.errors import ModelError, SourceError, UsageError
from quoth.models.checkpoint import fetch
from quoth.speech.decoding import guard
from quoth.speech.models import _loaded
from quoth.speech.names import HUB_NAMES
from quoth.speech.recogniser import Recogniser
from quoth.speech.whisper.decoder import WhisperDecoder
from quoth.types.transcript import Break

LECTURE = f"""{SPEECH} On Monday we will talk about the history of the city. The river was once the only road
to the sea. People carried wood and paper down the water in small boats. When the first train came, the
market moved to the north. Many families followed it, and the old houses stood empty for years. Today they
are part of the university. Please read the second chapter before next week. There will be time for
questions at the end of the hour. If you cannot come, send me a short message. Thank you for listening."""


class Notebook:
    def __init__(self, entries=()):
        self.entries, self.recorded, self.threads = dict(entries), [], set()

    def recall(self, path):
        return dict(self.entries)

    def record(self, path, window, heard):
        self.entries[window] = heard
        self.recorded.append(window)
        self.threads.add(threading.current_thread())


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    return speak(tmp_path_factory.mktemp("lecture") / "lecture.wav", " ".join(LECTURE.split()))


@pytest.fixture(scope="module")
def unbroken(transcribe, lecture):
    notebook, steps = Notebook(), []
    with progress.reporting_to(steps.append):
        return transcribe(lecture, journal=notebook), notebook, steps


def test_words_have_times_in_order_and_confidences(unbroken):
    heard, notebook, _ = unbroken
    assert errors(heard, LECTURE) <= 8
    assert heard.language == "en"
    assert all(0 <= word.start < word.end <= heard.duration + 0.05 for word in heard.words)
    assert all(a.start <= b.start for a, b in pairwise(heard.words))
    assert 0.6 < np.mean([word.confidence for word in heard.words]) < 1
    assert sum(word.opens == Break.CUE for word in heard.words) == len(notebook.entries) == 2


def test_progress_rises_to_the_duration(unbroken, lecture):
    heard, _, steps = unbroken
    done = [step.done for step in steps if (step.activity, step.subject) == ("transcribing", str(lecture))]
    assert len(done) > 3
    assert done == sorted(done)
    assert steps[-1].done == steps[-1].total == heard.duration


@pytest.mark.parametrize("kept", [0, 1])
def test_a_resumed_run_does_only_the_rest_and_gives_the_same(transcribe, lecture, unbroken, kept):
    heard, notebook, _ = unbroken
    resumed = Notebook({kept: notebook.entries[kept]})
    assert transcribe(lecture, journal=resumed) == heard
    assert resumed.recorded == [1 - kept]
    assert resumed.threads == {threading.current_thread()}


@pytest.mark.parametrize("cores", [1, 9])
def test_words_do_not_depend_on_neighbours_or_cores(
    recogniser, speech, lecture, unbroken, monkeypatch, cores
):
    monkeypatch.setenv("QUOTH_THREADS", str(cores))
    paths = [speech, lecture, speech.with_name("absent.wav"), speech]
    heard = list(recogniser.transcribe(paths))
    assert [path for path, _ in heard] == paths
    assert heard[1][1] == unbroken[0]
    assert isinstance(heard[2][1], SourceError)


def test_cores_that_share_one_window_give_the_same_words(recogniser, speech, monkeypatch):
    monkeypatch.setenv("QUOTH_THREADS", "4")
    _loaded.cache_clear()
    shared = dict(recogniser.transcribe([speech]))
    assert list(_loaded(HUB_NAMES["base"])) == [4]
    assert shared == dict(recogniser.transcribe([speech, speech]))


def test_a_doubtful_draft_gives_way_to_a_plain_one(transcribe, lecture, unbroken, monkeypatch):
    monkeypatch.setattr(guard, "is_crowded", lambda words: True)
    redrafted, prompts = transcribe(lecture), WhisperDecoder.prompts
    monkeypatch.setattr(WhisperDecoder, "prompts", lambda *arguments: prompts(*arguments)[-1:])
    assert redrafted == transcribe(lecture) != unbroken[0]


def test_closing_the_results_stops_the_work(recogniser, speech, lecture):
    notebook = Notebook()
    results = recogniser.transcribe([speech, *[lecture] * 500], journal=notebook)
    next(results)
    results.close()
    assert not [thread for thread in threading.enumerate() if thread.name == "quoth-speech"]
    assert len(notebook.recorded) < 100


def test_exact_is_another_computation_with_the_same_words(transcribe, speech):
    ((_, exact),) = Recogniser("base", exact=True, background=True).transcribe([speech])
    assert errors(exact) <= 1
    assert exact.words != transcribe(speech).words


def test_a_language_is_obeyed_or_refused(transcribe, speech):
    assert transcribe(speech, language="de-AT").language == "de"
    with pytest.raises(UsageError, match=r"'klingon'.* de, "):
        transcribe(speech, language="klingon")


def test_a_window_that_fails_the_guard_is_heard_again_in_halves(transcribe, speech, monkeypatch):
    lengths = []

    def first_time_only(window, starts):
        lengths.append(len(window))
        return [window] * (len(lengths) == 1)

    monkeypatch.setattr(guard, "skipped", first_time_only)
    heard = transcribe(speech)
    assert lengths[0] == lengths[1] + lengths[2]
    assert errors(heard) <= 2
    assert heard.warnings == ()


def test_speech_that_fails_the_guard_to_the_last_is_reported(transcribe, speech, monkeypatch):
    monkeypatch.setattr(guard, "skipped", lambda window, starts: [window])
    assert transcribe(speech).warnings[0].startswith("No words could be made out at 00:00-00:0")


def test_a_sentence_that_is_truly_repeated_is_kept(transcribe, tmp_path):
    sentence = speak(tmp_path / "once.wav", FIRST)
    heard = transcribe(ffmpeg(tmp_path / "often.wav", "-stream_loop", 5, "-i", sentence))
    assert plain(heard.text).count("library") == 6


@pytest.mark.parametrize(
    "sentence", [FIRST, "Please write this down.", "The voltage across the coil is zero."]
)
def test_a_sentence_that_is_said_again_after_a_pause_is_written_again(transcribe, tmp_path, sentence):
    once = speak(tmp_path / "once.wav", sentence)
    heard = transcribe(joined(tmp_path / "twice.wav", once, (SILENCE, 10), once))
    assert sum(word.start > 10 for word in heard.words) >= len(sentence.split()) - 1


def test_a_change_of_language_within_a_window_is_not_translated(transcribe, speech, tmp_path):
    both = joined(tmp_path / "both.wav", speech, speech, speak(tmp_path / "es.wav", SPANISH, "es"))
    followed, obeyed = transcribe(both), transcribe(both, language="en")
    assert {"library", "semana"} <= set(plain(followed.text))
    assert followed.words != obeyed.words
    for heard in followed, obeyed:
        assert heard.language == "en"
        assert heard.warnings[-1].startswith("Another language (es) seems to be spoken at 00:1")


def test_questions_are_heard_side_by_side_each_in_its_language(recogniser, speech, tmp_path):
    clips = [samples_of(speech), samples_of(speak(tmp_path / "de.wav", GERMAN, "de"))] * 2
    with ThreadPoolExecutor(4) as pool:
        heard = list(pool.map(lambda clip: recogniser.hear(clip, ["en", "de", "it"]), clips))
    assert [question.language for question in heard] == ["en", "de"] * 2
    assert errors(heard[0]) <= 1
    assert heard[:2] == heard[2:]
    assert recogniser.hear(clips[1], ["it"]).language == "it"


@pytest.mark.parametrize("length", [0, 100, 48_000])
def test_silence_is_no_question_and_needs_no_model(length):
    assert Recogniser("no/such-model").hear(np.zeros(length, np.float32), ["en"]).words == ()


def test_a_folder_with_another_kind_of_model_is_refused(speech, tmp_path, monkeypatch):
    monkeypatch.setenv("QUOTH_CACHE", str(tmp_path / "cache"))
    for name in ("tokenizer.json", "generation_config.json", "model.safetensors"):
        (tmp_path / name).symlink_to(fetch("openai/whisper-tiny", [name]).folder / name)
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert"}))
    with pytest.raises(ModelError, match="neither a Whisper nor"):
        list(Recogniser(str(tmp_path)).transcribe([speech]))


def test_real_speech(transcribe, shared_data):
    clip = shared_data / "speech" / "short" / "1688-142285-0008.opus"
    assert errors(transcribe(clip), "his father dying in miserable circumstances") <= 1
