"""Recordings as people really have them give the words and times of a clean one."""

import re
import tracemalloc

import pytest
from recordings import (
    FIRST,
    GERMAN,
    HISS,
    LAST,
    MUSIC,
    PICTURE,
    SILENCE,
    TONES,
    errors,
    ffmpeg,
    generated,
    halved,
    joined,
    overwritten,
    plain,
    speak,
    start_of,
)

from quoth.errors import SourceError
from quoth.formats.media.audio import SAMPLE_RATE, Recording, probe
from quoth.speech.vad import BLOCK_SAMPLES
from quoth.speech.windows import windows


@pytest.fixture(scope="module")
def dinner(transcribe, speech):
    """When that word starts in the clean recording."""
    clean = transcribe(speech)
    assert errors(clean) <= 1
    return start_of(clean, "dinner")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("opposite-phase.wav", ["-af", "pan=stereo|c0=c0|c1=-1*c0"]),
        ("one-channel.wav", ["-af", "pan=stereo|c1=c0"]),
        ("late-clock.ts", ["-output_ts_offset", 100]),
        ("no-duration.webm", ["-live", 1]),
        ("fragmented.webm", ["-f", "mp4", "-movflags", "frag_keyframe+empty_moov", "-frag_duration", 10**6]),
        ("very-quiet.wav", ["-af", "volume=-50dB"]),
        ("telephone.wav", ["-ar", 8000]),
        ("surround.ac3", ["-af", "pan=5.1|FC=c0", "-ar", 48000]),
    ],
)
def test_all_the_words_at_their_times(transcribe, speech, dinner, tmp_path, name, options):
    heard = transcribe(ffmpeg(tmp_path / name, "-i", speech, *options))
    assert errors(heard) <= 2
    assert start_of(heard, "dinner") == pytest.approx(dinner, abs=0.3)
    assert heard.warnings == ()


@pytest.mark.parametrize("first", [SILENCE, MUSIC], ids=["silence", "music"])
def test_speech_on_the_second_track(transcribe, speech, tmp_path, first):
    file = ffmpeg(tmp_path / "two.mkv", *generated(first, 5), "-i", speech, "-map", 0, "-map", 1)
    assert errors(transcribe(file)) <= 2


def test_a_dub_is_not_mixed_in(transcribe, speech, tmp_path):
    dub = speak(tmp_path / "dub.wav", GERMAN, "de")
    file = ffmpeg(tmp_path / "two.mkv", "-i", speech, "-i", dub, "-map", 0, "-map", 1, "-t", probe(speech))
    assert errors(transcribe(file)) <= 2


def test_two_microphones_that_take_turns_are_both_heard(transcribe, tmp_path):
    question = speak(tmp_path / "1.wav", FIRST)
    answer = joined(tmp_path / "2.wav", (SILENCE, 4), speak(tmp_path / "last.wav", LAST))
    file = ffmpeg(tmp_path / "two.mkv", "-i", question, "-i", answer, "-map", 0, "-map", 1)
    assert errors(transcribe(file)) <= 2


def test_sound_that_starts_after_the_picture(transcribe, speech, dinner, tmp_path):
    heard = transcribe(ffmpeg(tmp_path / "late.mkv", *generated(PICTURE, 20), "-itsoffset", 5, "-i", speech))
    assert start_of(heard, "dinner") == pytest.approx(dinner + 5, abs=0.3)
    assert heard.warnings == ()


def test_words_after_a_dropout_keep_their_times(transcribe, speech, dinner, tmp_path):
    twice = joined(tmp_path / "twice.wav", speech, speech)
    heard = transcribe(ffmpeg(tmp_path / "gap.mkv", "-i", twice, "-af", "aselect='not(between(t,3,6))'"))
    assert start_of(heard, "dinner") == pytest.approx(probe(speech) + dinner, abs=0.3)
    assert re.search("missing at 00:0[23]-00:0[67]", heard.warnings[0])


def test_damage_in_the_middle_loses_only_the_middle(transcribe, speech, tmp_path):
    heard = transcribe(overwritten(ffmpeg(tmp_path / "damaged.m4a", "-i", speech)))
    assert {"children", "garden"} <= set(plain(heard.text))
    assert re.search("damaged or missing at 00:0[34]-00:0[45]", heard.warnings[0])


def test_a_file_cut_off_gives_what_is_there(transcribe, speech, tmp_path):
    heard = transcribe(halved(ffmpeg(tmp_path / "half.mp3", "-i", speech)))
    assert "library" in heard.text
    assert "cut off at 00:03" in heard.warnings[-1]


def test_bad_files_fail_alone(recogniser, speech, tmp_path):
    (tmp_path / "empty.mp3").touch()
    (tmp_path / "page.mp4").write_text("<!DOCTYPE html><title>Sign in</title>")
    mute = ffmpeg(tmp_path / "mute.mp4", *generated(PICTURE, 1))
    files = [mute, tmp_path / "empty.mp3", speech, tmp_path / "page.mp4", tmp_path / "gone.wav"]
    results = list(recogniser.transcribe(files))
    assert [path for path, _ in results] == files
    assert errors(results.pop(2)[1]) <= 1
    for (path, error), cause in zip(results, ["no sound", "empty", "web page", "No such file"], strict=True):
        assert isinstance(error, SourceError)
        assert error.path == path
        assert cause in error.cause


@pytest.mark.parametrize("sound", [SILENCE, HISS, TONES, MUSIC], ids=["silence", "hiss", "tones", "music"])
def test_a_minute_without_speech_has_no_words(transcribe, tmp_path, sound):
    heard = transcribe(ffmpeg(tmp_path / "nothing.wav", *generated(sound, 60)))
    assert (heard.words, heard.language, heard.duration) == ((), None, pytest.approx(60, abs=0.1))


@pytest.mark.parametrize("sound", [SILENCE, HISS, MUSIC], ids=["silence", "hiss", "music"])
def test_the_first_word_after_a_pause_has_its_true_time(transcribe, tmp_path, sound):
    first, last = speak(tmp_path / "1.wav", FIRST), speak(tmp_path / "2.wav", LAST)
    heard = transcribe(joined(tmp_path / "pauses.wav", (sound, 10), first, (sound, 20), last))
    assert errors(heard) <= 2
    assert heard.words[0].start == pytest.approx(10, abs=0.3)
    assert start_of(heard, "after") == pytest.approx(30 + probe(first), abs=0.3)


def test_the_language_is_that_of_the_speech_after_the_music(transcribe, tmp_path):
    file = joined(tmp_path / "intro.wav", (MUSIC, 35), speak(tmp_path / "de.wav", GERMAN, "de"))
    assert transcribe(file).language == "de"


def test_a_recording_four_times_as_long_is_read_in_the_same_memory(speech, tmp_path):
    def read(loops):
        file = ffmpeg(tmp_path / f"{loops}.wav", "-stream_loop", loops - 1, "-i", speech, "-ar", SAMPLE_RATE)
        tracemalloc.start()
        count = sum(1 for _ in windows(Recording(file).blocks(BLOCK_SAMPLES)))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return count, peak

    (few, short_peak), (many, long_peak) = read(15), read(60)
    assert many > 3 * few
    assert long_peak < 1.2 * short_peak
