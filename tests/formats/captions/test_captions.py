import json
from itertools import groupby

import pytest
from caption_files import assert_in_order, read, srt, vtt

from quoth.errors import SourceError
from quoth.formats.captions.cues import scan_cues
from quoth.formats.transcripts import read_transcript
from quoth.types.transcript import Break, text_of

both_formats = pytest.mark.parametrize(("name", "build"), [("a.srt", srt), ("a.vtt", vtt)])


def turns(transcript):
    return [(name, text_of(words)) for name, words in groupby(transcript.words, lambda word: word.speaker)]


def test_words_share_their_cue_by_length(tmp_path):
    words = read(tmp_path, "a.srt", srt((10, 13, "a bbb"), (20, 21, "c"))).words
    assert [(word.text, word.start, word.end, word.opens) for word in words] == [
        ("a", 10, 11, Break.CUE),
        ("bbb", 11, 13, Break.NONE),
        ("c", 20, 21, Break.CUE),
    ]


def test_rolling_captions_give_each_word_once_at_its_tags_time(tmp_path):
    content = vtt(
        (0, 2, " \nso<00:00:01.200><c> today</c>"),
        (2, 2.01, "so today\n "),
        (2.01, 4, "so today\nvery<00:00:03.000><c> slowly</c>"),
        (4, 4.01, "very slowly\n "),
        (4.01, 6, "very slowly\nvery<00:00:05.500><c> slowly</c>"),
        (6, 6.01, "very slowly\n "),
        (6.01, 8, "very slowly\nyes"),
        (8, 8.01, "yes\n "),
        (12, 13, " \nyes"),
    )
    transcript = read(tmp_path, "a.vtt", content)
    assert transcript.text == "so today very slowly very slowly yes yes"
    assert [word.start for word in transcript.words] == [0, 1.2, 2.01, 3, 4.01, 5.5, 6.01, 12]


def test_rolling_captions_converted_to_srt_lose_their_repeats_too(tmp_path):
    content = srt(
        (0, 2, "\none"), (2, 2.01, "one\n"), (2.01, 4, "one\ntwo"), (4, 6, "two\ntwo"), (6, 8, "two\ntwo")
    )
    assert read(tmp_path, "a.srt", content).text == "one two two two"


@both_formats
def test_a_repeated_line_in_ordinary_captions_survives(tmp_path, name, build):
    assert read(tmp_path, name, build("No.", "No.", "No.\nNever.")).text == "No. No. No. Never."


def test_a_chant_does_not_roll(tmp_path):
    assert read(tmp_path, "a.srt", srt(*["la\nla"] * 4)).text.split() == ["la"] * 8


def test_teams_voices(tmp_path):
    content = vtt("<v Ada Example>Any questions?</v>", "<v Ada Example>None?</v>", "<v Sample, Bo>One.</v>")
    transcript = read(tmp_path, "a.vtt", content.replace("\n\n00", "\n\n5f1c-77ab/12-0\n00"))
    assert turns(transcript) == [("Ada Example", "Any questions? None?"), ("Sample, Bo", "One.")]
    assert [word.opens for word in transcript.words] == [
        Break.PARAGRAPH,
        Break.NONE,
        Break.CUE,
        Break.PARAGRAPH,
    ]


def test_zoom_names(tmp_path):
    content = vtt("Ada Example: Look: a proof.", "Theorem: it holds.", "bo42: Why?", "Ada Example: Because.")
    assert turns(read(tmp_path, "a.vtt", content)) == [
        ("Ada Example", "Look: a proof. Theorem: it holds."),
        ("bo42", "Why?"),
        ("Ada Example", "Because."),
    ]


@pytest.mark.parametrize(
    "texts",
    [
        ["Theorem: all is well."],
        ["Theorem: one.", "Theorem: two.", "Proof: three."],
        ["Aliasing: a danger.", "It is common.", "So here it is: this."],
        ["TCP: a protocol.", "It is called DNS: a directory.", "NOTE: both matter.", "More.", "And more."],
        ["We begin.", "Fourier Transform: a change of basis.", "It is linear."],
    ],
)
def test_words_before_a_colon_are_no_speaker(tmp_path, texts):
    assert turns(read(tmp_path, "a.vtt", vtt(*texts))) == [(None, " ".join(texts))]


def test_upper_case_labels_hold_until_the_next(tmp_path):
    content = srt(
        "ADA J. EXAMPLE: Ask.", "Anyone? AUDIENCE: Why", "is that?", "[Student] Yes.", ">> Bo Sample: So."
    )
    assert turns(read(tmp_path, "a.srt", content)) == [
        ("ADA J. EXAMPLE", "Ask. Anyone?"),
        ("AUDIENCE", "Why is that?"),
        ("Student", "Yes."),
        ("Bo Sample", "So."),
    ]


def test_arrows_and_dashes_open_a_turn(tmp_path):
    words = read(tmp_path, "a.vtt", vtt("Hello. &gt;&gt; Hi.", ">> Bye.", "- Sure?\n- Yes.")).words
    assert text_of(words) == "Hello. Hi. Bye. Sure? Yes."
    assert {word.opens for word in words[1:]} == {Break.PARAGRAPH}


@both_formats
def test_overlapping_unordered_and_empty_cues(tmp_path, name, build):
    cues = [
        (6, 8, "five"),
        (0, 7, "one two three"),
        (3, 4, ""),
        (2, 5, "four"),
        (6, 7, "six"),
        (9, 3, "seven"),
    ]
    transcript = read(tmp_path, name, build(*cues))
    assert transcript.text == "one two three four five six seven"
    assert [word.start for word in transcript.words if word.text in ("four", "five", "seven")] == [2, 6, 9]
    assert_in_order(transcript)


@both_formats
def test_markup_and_sounds_go(tmp_path, name, build):
    content = build(
        "[MUSIC]",
        '{\\an8}<i>Q&amp;A</i>&nbsp;<font color="red">isn&#39;t</font>',
        "<B>so</B> [INAUDIBLE] [? hard ?] (laughter) ♪",
        '[MUSIC - "A SONG" BY',
        "SOMEONE] now",
    )
    assert read(tmp_path, name, content).text == "Q&A isn't so hard now"


@both_formats
@pytest.mark.parametrize(
    "said",
    [
        "a vector<int> or List<U>",
        "a < b and c > d",
        "a<b and c>d",
        "argv[0] and a[i] and a[noise] and [1, 2] and [signal + noise]",
        "cin >> x, then p = &notes;",
        "the error (noise) grows",
        "-1 is odd",
        "A --> B",
        "<script>alert(1)</script>",
        "the answer is\n42",
        "the answer is\n2",
        "42",
    ],
)
def test_kept_as_said(tmp_path, name, build, said):
    assert read(tmp_path, name, build(said, "and", said)).text.split() == f"{said} and {said}".split()


SPANISH = ["¿Qué es la señal?", "Así de fácil –\n“sí”.", "Más aquí."]


@pytest.mark.parametrize(
    ("name", "respell"),
    [
        ("a.SRT", lambda text: text.encode("utf-8-sig")),
        ("a.srt", lambda text: text.encode("utf-16")),
        ("a.srt", lambda text: text.replace("\n", "\r\n").encode("cp1252")),
        ("a.srt", lambda text: text.replace("\n", "\r")),
        ("a.srt", lambda text: text.replace("\n", "\r\r\n")),
        ("a.srt", lambda text: text.replace("\n", "\n\n")),
        ("a.srt", lambda text: text.replace("\n", " \n")),
        ("a.srt", lambda text: text.replace("\n\n", "\n")),
        ("a.srt", lambda text: text.replace(",000", "")),
        ("a.srt", lambda text: text.replace("ñ", "n\u0303")),
        ("a.txt", lambda text: text),
        ("a.webvtt", lambda _: vtt(*SPANISH)),
        ("a.srt", lambda _: vtt(*SPANISH)),
    ],
)
def test_respelt_files_read_as_the_clean_one(tmp_path, name, respell):
    clean = read(tmp_path, "clean.srt", srt(*SPANISH))
    assert clean.text == "¿Qué es la señal? Así de fácil – “sí”. Más aquí."
    assert read(tmp_path, name, respell(srt(*SPANISH))) == clean


def test_sbv(tmp_path):
    words = read(
        tmp_path, "a.sbv", "0:00:01.000,0:00:02.000\nvector<int>\n\n1:00:00.500,1:00:02.000\n42\n"
    ).words
    assert [(word.text, word.start) for word in words] == [("vector<int>", 1), ("42", 3600.5)]


def test_notes_and_styles_are_not_speech_and_the_header_may_name_the_language(tmp_path):
    content = vtt("one", "two").replace("WEBVTT", "WEBVTT\nLanguage: en-GB\n\nSTYLE\n::cue { color: red }")
    transcript = read(tmp_path, "a.vtt", content.replace("one\n", "one\n\nNOTE check\nthis\n"))
    assert (transcript.text, transcript.language, transcript.warnings) == ("one two", "en", ())


@both_formats
def test_a_damaged_time_costs_no_words(tmp_path, name, build):
    transcript = read(tmp_path, name, build("one", "two", "three").replace("00:00:02", "00:0x:02", 2))
    assert transcript.text == "one two three"
    assert transcript.words[-1].start == 4
    assert "2 cue(s)" in transcript.warnings[0]


def test_a_file_cut_inside_a_timing_line(tmp_path):
    transcript = read(tmp_path, "a.srt", srt("one") + "\n2\n00:00:0")
    assert (transcript.text, len(transcript.warnings)) == ("one", 1)


TTML = """<?xml version="1.0" encoding="utf-8"?>
<tt xmlns="{}" xmlns:p="urn:p" xmlns:m="urn:m" xml:lang="de-DE" p:frameRate="25" p:tickRate="1000">
<head><m:agent xml:id="a"><m:name>Ada</m:name></m:agent></head><body><div begin="10s">
<p begin="00:00:01:05" dur="500ms">vector&lt;b&gt;</p>
<div><p begin="2000t" end="4s" m:agent="a">eins<br/>
  <span begin="1.5s">zwei</span></p></div></div></body></tt>"""


@pytest.mark.parametrize("namespace", ["http://www.w3.org/ns/ttml", "http://www.w3.org/2006/10/ttaf1"])
def test_ttml(tmp_path, namespace):
    transcript = read(tmp_path, "a.dfxp", TTML.format(namespace))
    assert transcript.language == "de"
    assert [(word.text, word.start, word.end, word.speaker) for word in transcript.words] == [
        ("vector<b>", 11.2, 11.7, None),
        ("eins", 12, 13.5, "Ada"),
        ("zwei", 13.5, 14, "Ada"),
    ]


def test_damaged_ttml_gives_what_is_there(tmp_path):
    transcript = read(tmp_path, "a.ttml", TTML.format("urn:tt").partition("<div><p")[0])
    assert transcript.text == "vector<b>"
    assert "damaged" in transcript.warnings[0]


def test_the_web_platform_files_have_their_cues(shared_data):
    folder = shared_data / "captions" / "wpt-webvtt"
    for name, count in json.loads((folder / "expected_cue_counts.json").read_text()).items():
        captions = scan_cues((folder / "file-parsing" / name).read_bytes().decode("utf-8-sig"))
        # These hold cues that a player rejects and whose words Quoth saves.
        if name.startswith(("nulls", "arrows", "whitespace", "timings-6", "timings-garbage", "timings-too")):
            assert len(captions.cues) > count, name
        else:
            assert (len(captions.cues), captions.warnings) == (count, ()), name


@pytest.mark.parametrize("name", ["invalid_timeframe.vtt", "invalid_timeframe.sbv", "missing_timeframe.srt"])
def test_invalid_samples_keep_their_words_with_a_warning(shared_data, name):
    transcript = read_transcript(shared_data / "captions" / "webvtt-py" / name)
    assert transcript.text.startswith(" ".join(f"Caption text #{number}" for number in range(1, 6)))
    assert transcript.warnings


def test_hopeless_samples_give_their_cause(shared_data):
    folder = shared_data / "captions" / "webvtt-py"
    for path in [*folder.glob("invalid_format*"), folder / "empty.vtt", folder / "no_captions.vtt"]:
        with pytest.raises(SourceError, match=r"is empty|has no"):
            read_transcript(path)


def test_real_lectures_read_cleanly(shared_data):
    for path in (shared_data / "unlabelled").glob("*/*"):
        transcript = read_transcript(path)
        assert len(transcript.words) > 5000
        # That one holds its automatic captions, and then their corrected copy.
        assert len(transcript.warnings) == (path.name == "lecture11.sbv")
        assert not [mark for mark in ("-->", "PROFESSOR:", "[MUSIC", "##") if mark in transcript.text], path
        if path.suffix != ".md":
            assert_in_order(transcript)


def test_a_corrected_copy_below_the_first_is_used_alone(tmp_path):
    first = [(4 * n, 4 * n + 4, f"step {n} of the long proof is hear") for n in range(25)]
    second = [(4 * n + 1, 4 * n + 5, f"Step {n} of the long proof is here.") for n in range(25)]
    transcript = read(tmp_path, "a.srt", srt(*first, *second))
    assert transcript.text == " ".join(text for _, _, text in second)
    assert "twice" in transcript.warnings[0]


def test_two_speakers_listed_one_after_the_other_are_both_kept(tmp_path):
    asking = [(4 * n, 4 * n + 2, f"what about case {n} then") for n in range(25)]
    answering = [(4 * n + 2, 4 * n + 4, f"number {n} is much the same") for n in range(25)]
    transcript = read(tmp_path, "a.srt", srt(*asking, *answering))
    assert transcript.text.startswith("what about case 0 then number 0 is much the same what about case 1")
    assert not transcript.warnings
