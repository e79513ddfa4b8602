import json
import random

import pytest
from caption_files import read, srt, vtt

from quoth.errors import SourceError, UsageError
from quoth.formats import transcripts
from quoth.formats.captions.writers import render
from quoth.formats.documents import markdown
from quoth.formats.transcripts import is_transcript, read_transcript
from quoth.types.transcript import Break, Transcript, Word

SEGMENT = {"id": 0, "start": 1.0, "end": 3.0, "text": " A z-transform."}
WORDS = [
    {"word": " A", "start": 1.0, "end": 1.5, "probability": 0.5},
    {"word": " z", "start": 2.0, "end": 2.2, "probability": 0.9},
    {"word": "-transform.", "start": 2.2, "end": 3.0, "probability": 0.9},
]
CPP_SEGMENTS = [
    {"offsets": {"from": 0, "to": 1000}, "text": " [BLANK_AUDIO]"},
    {"offsets": {"from": 1000, "to": 3000}, "text": " A z-transform."},
]


@pytest.mark.parametrize(
    "document",
    [
        {"language": "en", "segments": [SEGMENT]},
        {"language": "en", "segments": [SEGMENT | {"words": WORDS}]},
        {"language": "en", "segments": [SEGMENT | {"start": "1.0", "end": "3"}]},
        {"result": {"language": "en"}, "transcription": CPP_SEGMENTS},
    ],
)
def test_whisper_json(tmp_path, document):
    transcript = read(tmp_path, "a.json", json.dumps(document, indent=1))
    first, last = transcript.words
    assert (transcript.text, transcript.language) == ("A z-transform.", "en")
    assert (first.start, first.opens, last.end) == (1, Break.CUE, 3)
    assert is_transcript(tmp_path / "a.json")


def test_whispers_word_times_are_used_and_gaps_in_them_filled(tmp_path):
    segment = SEGMENT | {"words": [*WORDS, {"word": " 42"}]}
    words = read(tmp_path, "a.json", json.dumps({"segments": [segment]})).words
    assert [(word.start, word.confidence) for word in words] == [(1, 0.5), (2, 0.9), (3, None)]


def test_a_segment_without_a_time_follows_the_one_before(tmp_path):
    transcript = read(tmp_path, "a.json", json.dumps({"segments": [SEGMENT, {"start": None, "text": "So"}]}))
    assert transcript.words[-1][:2] == ("So", 3)
    assert transcript.warnings == ("1 segment(s) have no readable start time",)


def test_a_long_export_is_known_and_reads_back(tmp_path):
    words = [Word(f"señal{at}", at, at + 0.5, 0.75, "Ada") for at in range(10_000)]
    words[0] = words[0]._replace(opens=Break.PARAGRAPH)
    transcript = Transcript(tuple(words), "es", 10_000, ("a gap",))
    assert read(tmp_path, "a.json", render(transcript, "json")) == transcript
    assert is_transcript(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("package.json", '{"name": "x", "scripts": {"text": "y"}}', False),
        ("a.info.json", '{"chapters": [{"start_time": 0}], "comments": [{"text": "hi"}]}', False),
        ("pom.xml", "<?xml version='1.0'?><project><tt>code</tt></project>", False),
        ("a.XML", "<?xml version='1.0'?><!-- made --><tt:tt xmlns:tt='x'/>", True),
        ("a.SRT", "", True),
        ("a.png", "", False),
    ],
)
def test_which_files_a_folder_walk_takes(tmp_path, name, content, expected):
    (tmp_path / name).write_text(content, encoding="utf-16")
    assert is_transcript(tmp_path / name) is expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "\ufeff \n", "is empty"),
        ("a.txt", random.Random(0).randbytes(3000), "is not"),
        ("a.txt", b"PK\x03\x04" + bytes(100), "is not"),
        ("a.vtt", vtt("[MUSIC]"), "has no words"),
        ("a.md", "<!-- nothing -->", "has no words"),
        ("a.srt", "<html>Not found</html>", "has no cue"),
        ("a.json", '{"segments": [', "not valid JSON"),
        ("a.json", '{"segments": [1]}', "not a Whisper transcript"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.ttml", "<html/>", "not TTML"),
        ("a.ttml", '<!DOCTYPE tt [<!ENTITY a "b">]><tt/>', "entities"),
        ("a.ttml", "<tt><body>" + "<div>" * 5000, "nests"),
        ("a.srt", b"x" * (transcripts.CAPTION_LIMIT_BYTES + 1), "limit of 20 MB"),
        ("a.txt", b"x" * (transcripts.TEXT_LIMIT_BYTES + 1), "limit of 5 MB"),
        ("a.txt", "x " * (transcripts.MAX_WORDS + 1), "limit of 2,000,000 words"),
        ("a.md", "- x\n" * markdown.MAX_MARKS, "limit of 300,000"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_bad_files_name_their_cause(tmp_path, name, content, cause):
    with pytest.raises(SourceError, match=cause) as error:
        read(tmp_path, name, content)
    assert error.value.path.name == name


def test_a_missing_file(tmp_path):
    with pytest.raises(SourceError, match="No such file"):
        read_transcript(tmp_path / "a.srt")


@pytest.mark.parametrize("text", ["✓ done", "π ≈ 3", "20 °C", "£5", "日本語", "charset=cp1252 é"])
def test_short_utf8_is_not_taken_for_windows_text(tmp_path, text):
    assert read(tmp_path, "a.txt", text).text == text


def test_a_named_encoding(tmp_path):
    content = srt("Привет").encode("cp1251")
    assert read(tmp_path, "a.srt", content, "cp1251").text == "Привет"
    with pytest.raises(SourceError, match="not utf-8 text"):
        read(tmp_path, "a.srt", content, "utf-8")
    with pytest.raises(UsageError, match="unknown encoding"):
        read(tmp_path, "a.srt", content, "klingon")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_named_encoding_leaves_unicode_alone(tmp_path, encoding):
    assert read(tmp_path, "a.txt", "The café’s 5 µs".encode(encoding), "cp1251").text == "The café’s 5 µs"


@pytest.mark.parametrize("said", ["Schrödinger met Poincaré", "Привет, как дела", "今天我们讨论采样定理"])
@pytest.mark.parametrize("stray", [b"\xc3", b"\xe4\xbb", b"\x92", b"\xff"])
def test_a_stray_byte_spoils_no_other_word(tmp_path, said, stray):
    text = read(tmp_path, "a.srt", srt(said, "so @ then").encode().replace(b"@", stray)).text
    assert text.startswith(f"{said} so") and text.endswith("then")


@pytest.mark.parametrize(
    "said", ["¿Qué señal?", "„Das ist groß“, sagte er.", "20 °C – “warm”", "perché è così"]
)
def test_windows_text(tmp_path, said):
    assert read(tmp_path, "a.srt", srt(said).encode("cp1252")).text == said


def test_no_export_holds_a_control_character(tmp_path):
    assert read(tmp_path, "a.srt", srt("one \x9b31mtwo\x9d \x1b[0mthree")).text == "one two three"
    stored = Transcript((Word("a\x9b2Jb", 0, 1, speaker="A\x90da"),), warnings=("\x9d",))
    for format in ("txt", "srt", "vtt", "json"):
        assert render(stored, format).replace("\n", "").isprintable()


def test_the_example_captions_say_what_the_script_does(examples):
    script = (examples / "making" / "filters.txt").read_text(encoding="utf-8")
    assert read_transcript(examples / "course" / "week2" / "filters.en.vtt").text.split() == script.split()


def test_code_is_written_out_with_its_lines_and_indents(tmp_path):
    code = "for tide in tides:\n    print(tide)\nprint(1)"
    assert code in render(read(tmp_path, "a.md", f"Run this.\n\n```python\n{code}\n```\n"), "txt")
