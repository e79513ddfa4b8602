import json
from itertools import pairwise

import pytest
from caption_files import assert_in_order, read, srt, vtt
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth.errors import SourceError
from quoth.formats.captions.cues import scan_cues
from quoth.formats.captions.writers import FORMATS, render
from quoth.types.transcript import Transcript, Word

FRAGMENTS = [
    *[
        "\n",
        "\n\n",
        " ",
        "\r",
        "\0",
        "\x01",
        "\x02",
        "\u2060",
        "7",
        "word",
        "É",
        "*",
        "#",
        "|",
        "$",
        "- ",
        ">> ",
    ],
    *[
        "00:00:01.000 --> 00:00:02.000\n",
        "\n00:09,5 --> 00:03,0\n",
        "0:05\n",
        "-->",
        "<00:00:01.500>",
        "NOTE ",
    ],
    *[
        "<v A>",
        "<v >",
        "</v>",
        "<",
        "&#2;",
        "&#xD800;",
        "&amp;",
        "[MUSIC",
        "]",
        "AUDIENCE: ",
        "Ada Example: ",
    ],
    *['<p begin="1s">', '<p begin="x" end="0s">', "</p>", '<span begin="9f">', "</span>", "<br/>"],
]
AWKWARD_WORDS = [
    *[
        "<b>",
        "</b>",
        "<v",
        "x>",
        "&lt;",
        "&",
        "-->",
        "--&gt;",
        ">>",
        "-",
        "So",
        "42",
        "NOTE",
        "WEBVTT",
        "a[i]",
    ],
    *[
        "AUDIENCE:",
        "{\\an8}",
        "<00:00:01.000>",
        "00:00:01,000",
        "0:00:01.000,0:00:02.000",
        "end.",
        "señal",
        "the",
    ],
]
HEADS = {".srt": srt("a"), ".vtt": vtt("a"), ".ttml": "<tt><body>", ".txt": "", ".md": ""}
plain_words = st.text("abcñé0123456789", min_size=1, max_size=12)
json_values = st.recursive(
    st.none() | st.integers() | st.floats(allow_subnormal=False) | st.text(max_size=5),
    lambda values: (
        st.lists(values, max_size=3)
        | st.dictionaries(
            st.sampled_from(["text", "words", "start", "end", "offsets", "from", "speaker"]), values
        )
    ),
    max_leaves=6,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("captions")


def assert_read_or_refused(folder, name, content):
    try:
        transcript = read(folder, name, content)
    except SourceError as error:
        assert error.cause
        return
    assert all(word.text.split() == [word.text] and min(word.text) > " " for word in transcript.words)
    is_timed = transcript.words[0].start is not None
    if is_timed:
        assert_in_order(transcript)
    assert all(render(transcript, format).encode() for format in (FORMATS if is_timed else ("txt", "json")))


@pytest.mark.parametrize("suffix", HEADS)
@settings(max_examples=150)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30))
def test_any_jumble_is_read_in_order_or_refused(folder, suffix, fragments):
    assert_read_or_refused(folder, f"a{suffix}", HEADS[suffix] + "".join(fragments))


@given(
    st.lists(
        st.fixed_dictionaries(
            {"text": st.text()}, optional=dict.fromkeys(["start", "end", "words"], json_values)
        )
    )
)
def test_any_json_is_read_in_order_or_refused(folder, segments):
    assert_read_or_refused(folder, "a.json", json.dumps({"segments": segments}))


@pytest.mark.parametrize(("name", "build"), [("a.srt", srt), ("a.vtt", vtt)])
@given(
    st.lists(
        st.tuples(st.integers(0, 9000), st.integers(0, 20), st.lists(plain_words, min_size=1)), min_size=1
    )
)
def test_every_word_of_every_cue_comes_out_in_time_order(folder, name, build, cues):
    transcript = read(
        folder, name, build(*((start, start + length, " ".join(said)) for start, length, said in cues))
    )
    assert transcript.text.split() == [
        word for cue in sorted(cues, key=lambda cue: cue[0]) for word in cue[2]
    ]
    assert_in_order(transcript)


@pytest.mark.parametrize("format", ["srt", "vtt"])
@settings(max_examples=150)
@given(st.lists(st.tuples(st.sampled_from(AWKWARD_WORDS), st.sampled_from([0, 0.2, 0.4, 3, 9])), min_size=1))
def test_subtitles_read_back_as_the_same_words(folder, format, steps):
    words, time = [], 0.0
    for text, seconds in steps:
        words.append(Word(text, time, time + seconds / 2))
        time += seconds
    transcript = Transcript(tuple(words))
    written = render(transcript, format)
    assert read(folder, f"a.{format}", written).text == transcript.text
    cues = scan_cues(written).cues
    assert all(before.start < before.end <= after.start for before, after in pairwise(cues))
