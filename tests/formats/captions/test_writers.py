import json
from itertools import pairwise

import av
import pytest
from caption_files import read

from quoth.errors import UsageError
from quoth.formats.captions.cue_text import JOINER, strip_markup
from quoth.formats.captions.cues import scan_cues
from quoth.formats.captions.writers import render
from quoth.formats.transcripts import read_transcript
from quoth.types.transcript import Break, Transcript, Word


def spoken(text, start=0.0, speaker=None):
    return tuple(
        Word(token, start + 0.3 * at, start + 0.3 * at + 0.28, speaker=speaker)
        for at, token in enumerate(text.split())
    )


def cues_of(words, format="srt"):
    return scan_cues(render(Transcript(words), format)).cues


def test_breaks_fall_at_phrases():
    text = (
        "Aliasing happens when we sample slowly, so a high tone shows up as a low one. That is all for today."
    )
    assert [cue.text for cue in cues_of(spoken(text))] == [
        "Aliasing happens when we sample slowly,\nso a high tone shows up as a low one.",
        "That is all for today.",
    ]


def test_a_cue_ends_at_a_silence_but_stays_long_enough_to_read():
    assert cues_of(spoken("so") + spoken("next", 30)) == [(0, 1, "so"), (30, 31, "next")]


def test_a_word_longer_than_a_line_is_folded():
    assert [cue.text for cue in cues_of(spoken("x" * 50))] == ["x" * 42 + "\n" + "x" * 8]


@pytest.mark.parametrize(("format", "name"), [("vtt", "Ada Example"), ("srt", "ADA EXAMPLE")])
def test_speakers_read_back(tmp_path, format, name):
    words = spoken("Any questions?", 0, "Ada Example") + spoken("None.", 1, None)
    again = read(tmp_path, f"a.{format}", render(Transcript(words), format))
    assert [(word.text, word.speaker) for word in again.words] == [
        ("Any", name),
        ("questions?", name),
        ("None.", None),
    ]


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_text_stays_text_for_ffmpeg_and_for_quoth(tmp_path, format):
    text = "<script> <b>x</b> vector<int> &amp; a --> b"
    written = render(Transcript(spoken(text)), format)
    assert "<script>" not in written
    assert read(tmp_path, f"a.{format}", written).text == text
    with av.open(tmp_path / f"a.{format}") as file:
        stream = file.streams.subtitles[0]
        shown = [cue.dialogue.decode() for packet in file.demux(stream) for cue in stream.decode(packet)]
    assert " ".join(shown).replace(JOINER, "").replace("\\N", " ").split() == text.split()


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_a_real_lecture_is_fit_to_publish(shared_data, tmp_path, format):
    transcript = read_transcript(shared_data / "unlabelled" / "sicp-later" / "lec8a_512kb.mp4.srt")
    written = render(transcript, format)
    cues = scan_cues(written).cues
    for cue in cues:
        lines = strip_markup(cue.text.replace("<v PROFESSOR>", "").replace("<v STUDENT>", "")).split("\n")
        assert len(lines) <= 2
        assert max(map(len, lines)) <= 42
        assert 0 < round(cue.end - cue.start, 3) <= 7
    assert all(before.end <= after.start for before, after in pairwise(cues))
    assert sum(cue.end - cue.start < 0.99 for cue in cues) < 0.02 * len(cues)
    assert read(tmp_path, f"a.{format}", written).text == transcript.text


def test_text_has_paragraphs_at_turns_and_long_silences():
    long = "one two three four five. " * 7
    words = spoken(long, 0, "Ada") + spoken("Next.", 60, "Ada") + spoken("Why?", 61, "Bo")
    assert render(Transcript(words), "txt") == f"Ada: {long.strip()}\n\nNext.\n\nBo: Why?\n"


def test_json_adds_only_what_is_known():
    words = (Word("a", 0.12345, 1.0), Word("b", 1.0, 2.0, 0.5, "Ada"))
    assert json.loads(render(Transcript(words, "en", 2.0), "json")) == {
        "language": "en",
        "duration": 2.0,
        "text": "a b",
        "words": [
            {"text": "a", "start": 0.123, "end": 1.0},
            {"text": "b", "start": 1.0, "end": 2.0, "confidence": 0.5, "speaker": "Ada"},
        ],
        "warnings": [],
    }


def test_silence_gives_valid_empty_files():
    assert [render(Transcript(()), format) for format in ("txt", "srt", "vtt")] == ["", "", "WEBVTT\n"]


@pytest.mark.parametrize(
    ("format", "message"), [("srt", "no times"), ("vtt", "no times"), ("doc", "unknown")]
)
def test_what_cannot_be_written(format, message):
    with pytest.raises(UsageError, match=message):
        render(Transcript((Word("note", opens=Break.PARAGRAPH),)), format)
