"""What caption files hold besides the speech, and clocks that are not what they seem."""

import pytest
from caption_files import assert_in_order, read, srt, vtt

from quoth.formats.transcripts import read_transcript

ENGLISH = ["The tide rises when the moon", "is above us, and it falls", "when the moon has set."]
GERMAN = ["Die Flut steigt, wenn der Mond", "über uns ist, und sie sinkt,", "wenn der Mond nicht da ist."]
CHINESE = ["当月亮在我们头顶时", "潮水上涨", "月落时潮水退去"]
LONG = "We stir the mixture and let it rest for a good while and only then do we add the salt."


def starts(transcript):
    return {word.text.strip("."): word.start for word in transcript.words}


def ttml(body, head=""):
    return f'<tt xmlns:s="urn:s" xml:lang="en"><head>{head}</head><body>{body}</body></tt>'


@pytest.mark.parametrize("sides", [(ENGLISH, GERMAN), (ENGLISH, CHINESE), (CHINESE, ENGLISH)])
def test_a_translation_does_not_cut_into_sentences(tmp_path, sides):
    in_one_cue = srt(*map("\n".join, zip(*sides, strict=True)))
    in_two = srt(*[(2 * at, 2 * at + 2, line) for side in sides for at, line in enumerate(side)])
    for content in (in_one_cue, in_two):
        transcript = read(tmp_path, "a.srt", content)
        assert transcript.text == " ".join(ENGLISH)
        assert "two languages" in transcript.warnings[0]


def test_the_language_asked_for_is_kept_however_the_lines_are_wrapped(tmp_path):
    german = [line.replace(", ", ",\n") for line in GERMAN]
    read(tmp_path, "a.srt", srt(*map("\n".join, zip(ENGLISH, german, strict=True))))
    assert read_transcript(tmp_path / "a.srt", language="de").text == " ".join(GERMAN)


@pytest.mark.parametrize("lines", [ENGLISH, GERMAN, ["Say der, die, das,", "and then say it again."]])
def test_two_lines_in_one_language_are_both_kept(tmp_path, lines):
    cues = [f"{lines[0]}\n{lines[1]}", f"{lines[-1]}\n{lines[1]} now"]
    assert read(tmp_path, "a.srt", srt(*cues)).text.split() == " ".join(cues).split()


@pytest.mark.parametrize("voices", [("<v Ada>", "<v Bo>"), ("", "")])
@pytest.mark.parametrize("interruption", [(10.5, 11), (10.5, 10.9)])
def test_an_interruption_does_not_hurry_the_speaker(tmp_path, voices, interruption):
    transcript = read(
        tmp_path, "a.vtt", vtt((10, 30, voices[0] + LONG), (*interruption, voices[1] + "Right."))
    )
    assert LONG in transcript.text
    assert starts(transcript)["salt"] > 27
    assert starts(transcript)["Right"] == pytest.approx(10.5, abs=1)
    assert_in_order(transcript)


def test_an_interruption_falls_between_sentences_and_each_keeps_its_speaker(tmp_path):
    cues = (
        (0, 40, f"<v Ada>{LONG} {LONG.replace('salt', 'sugar')}"),
        (19, 20, "<v Bo>Why?"),
        (41, 42, "<v Bo>Ah."),
    )
    transcript = read(tmp_path, "a.vtt", vtt(*cues))
    assert "salt. Why? We" in transcript.text
    speakers = {word.text: word.speaker for word in transcript.words}
    assert (speakers["salt."], speakers["Why?"], speakers["sugar."]) == ("Ada", "Bo", "Ada")
    assert starts(transcript)["sugar"] > 37


@pytest.mark.parametrize(
    "notice",
    [
        "[Auto-generated transcript. Edits may have been applied for clarity.]",
        "[Automatisch generiertes Transkript.\nEs kann bearbeitet worden sein.]",
        "(Transcribed by Example. Upgrade to remove this message.)",
        "Subtitles by the Example.org community",
        "Captions provided by Example Media",
    ],
)
def test_a_captioners_notice_is_not_speech(tmp_path, notice):
    assert (
        read(tmp_path, "a.srt", srt(f"{notice}\nHello.", "Tides.", "Bye.", notice)).text
        == "Hello. Tides. Bye."
    )


def test_a_notice_above_a_transcript_without_times(tmp_path):
    assert read(tmp_path, "a.txt", "[Auto-generated transcript.]\nHello.").text == "Hello."


@pytest.mark.parametrize(
    "said", ["Transcription by RNA polymerase", "DNA (transcribed by polymerase) is read"]
)
def test_speech_about_transcription_is_no_notice(tmp_path, said):
    assert read(tmp_path, "a.srt", srt(said)).text == said


@pytest.mark.parametrize(
    ("timing", "start", "end"),
    [
        ("0:2:7.90 --> 0:2:9.780\n", 127.09, 129.78),
        ("0:12:27.5 --> 0:12:29.60\n<v Ada>", 747.005, 749.06),
        ("0:2:7.05 --> 0:2:9.780\n", 127.05, 129.78),
        ("00:02:07.9 --> 00:02:09.780\n", 127.9, 129.78),
    ],
)
def test_milliseconds_without_padding(tmp_path, timing, start, end):
    (word,) = read(tmp_path, "a.vtt", f"WEBVTT\n\n{timing}Hi\n").words
    assert (word.start, word.end) == (start, end)


def test_only_the_milliseconds_of_a_long_file_are_unpadded(tmp_path):
    content = srt(*[(at + 0.125, at + 0.875, "word") for at in range(30)], (40.08, 41.5, "last"))
    assert read(tmp_path, "a.srt", content.replace(",080", ",80")).words[-1].start == 40.08


def test_struck_text_and_reading_aids_are_not_speech(tmp_path):
    content = vtt("Due <s>Monday</s> Friday", "<ruby>月<rt>つき</rt></ruby>", "<s> and </s>")
    assert read(tmp_path, "a.vtt", content).text == "Due Friday 月 and"


@pytest.mark.parametrize(
    "body",
    [
        '<p><span begin="50s" end="52s">Hi there.</span> <span begin="90s" end="92s">Bye now.</span></p>',
        '<p><span begin="50s" dur="2s">Hi there.</span><span begin="90s" dur="2s">Bye now.</span></p>',
        '<p begin="50s"><span end="2s">Hi there.</span> <span begin="40s" end="42s">Bye now.</span></p>',
        '<p begin="50s" end="92s"><span begin="50s" end="52s">Hi there.</span> '
        '<span begin="90s">Bye now.</span></p>',
        '<p timeContainer="seq"><span begin="50s" dur="2s">Hi there.</span>'
        '<span begin="38s" dur="2s">Bye now.</span></p>',
        '<p><span begin="90s" end="92s">Bye now.</span></p>'
        '<p><span begin="50s" end="52s">Hi there.</span></p>',
    ],
)
def test_times_on_ttml_spans(tmp_path, body):
    words = read(tmp_path, "a.ttml", ttml(f"<div>{body}</div>")).words
    assert [word.text for word in words] == ["Hi", "there.", "Bye", "now."]
    assert (words[0].start, words[1].end, words[2].start, words[3].end) == (50, 52, 90, 92)


def test_what_ttml_does_not_show_is_not_read(tmp_path):
    body = """<div><p begin="1s" end="2s">Due <span style="x">Monday</span> Friday</p>
        <p begin="2s" end="3s" s:display="none">Check this</p></div>
        <div xml:lang="de"><p begin="1s" end="2s">Bis Freitag</p></div>
        <div xml:lang="fr"><p begin="7s" end="8s">Merci</p></div>"""
    transcript = read(tmp_path, "a.ttml", ttml(body, '<style xml:id="x" s:textDecoration="lineThrough"/>'))
    assert transcript.text == "Due Friday Merci"
    assert len(transcript.warnings) == 1
