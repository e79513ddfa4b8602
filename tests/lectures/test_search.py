from itertools import islice

import pytest
from caption_files import srt
from hypothesis import given
from hypothesis import strategies as st

from quoth import Library, UsageError

CUES = (
    "Today we meet the z-transform of x(t), and then the fast",
    "Fourier transform. Pi is about 3.14 for us.",
    "In C++ you would use std::map for that.",
    "In C you write it yourself.",
    "A NOT gate inverts its input. Gates are cheap, and the café is near.",
    "The transform is fast.",
    "Quantization at 8,000 hertz has a colour, as 44100 of 8 and 000 has none.",
)


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    (folder / "talk.srt").write_text(srt(*CUES), "utf-8")
    with Library(folder / "library") as library:
        library.add(folder / "talk.srt")
        yield library


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ('"fast Fourier transform"', ["fast Fourier transform."]),
        ("“transform is fast”", ["The transform is fast."]),
        ('"Fourier fast"', []),
        ("x(t)", ["x(t),"]),
        ("3.14", ["3.14"]),
        ("8000", ["8,000"]),
        ("44,100", ["44100"]),
        ('"quantisation at 8000"', ["Quantization at 8,000"]),
        ("colors", ["colour,"]),
        ("std::map", ["std::map"]),
        ("C++", ["In C++"]),
        ("C", ["In C you write"]),
        ("NOT gate", ["NOT gate"]),
        ('"inverts', ["inverts"]),
        ("gate", ["NOT gate", "Gates are"]),
        ('"gate"', ["NOT gate"]),
        ("CAFE", ["café"]),
        ("'; DROP TABLE sources", []),
    ],
)
def test_words_are_found_as_said(talk, words, said):
    moments = talk.search(words)
    assert len(moments) == len(said)
    assert all(part in moment.text for part, moment in zip(said, moments, strict=True))


@given(
    st.text(max_size=30)
    | st.lists(st.sampled_from(" ".join(CUES).split() + list('"*(:-')), max_size=4).map(" ".join)
)
def test_any_search_gives_stored_words_with_their_times(talk, text):
    try:
        moments = talk.search(text)
    except UsageError as error:
        assert "no words" in str(error)
        return
    words = talk.transcript("talk.srt").words
    for moment in moments:
        assert moment.text.split() == [
            w.text for w in words if moment.start <= w.start and w.end <= moment.end
        ]


LENGTHS = (70, 3, 66, 2, 2, 75, 30, 30, 30, 4, 72)
"""Sentences as long as a passage leave no overlap between passages."""
NUMBERED = [f"word{number}" for number in range(sum(LENGTHS))]


@pytest.fixture(scope="module")
def rambling(tmp_path_factory):
    folder, words = tmp_path_factory.mktemp("rambling"), iter(NUMBERED)
    sentences = (" ".join(islice(words, length)).capitalize() + "." for length in LENGTHS)
    (folder / "talk.srt").write_text(srt(*sentences))
    with Library(folder / "library") as library:
        library.add(folder / "talk.srt", language="en")
        yield library


@pytest.mark.parametrize("length", [2, 3, 6, 15])
def test_words_are_found_wherever_the_passages_are_cut(rambling, length):
    for first in range(len(NUMBERED) - length + 1):
        words = NUMBERED[first : first + length]
        assert rambling.search(f'"{" ".join(words)}"'), words
        assert rambling.search(f"{words[-1]} {words[0]}"), words


def test_a_phrase_is_found_across_passages_under_a_heading(library, course):
    first, second = (" ".join(NUMBERED[at : at + 66]).capitalize() for at in (0, 100))
    (course / "notes.md").write_text(f"# Tides\n\n{first}. {second}.\n")
    library.add(course, language="en")
    assert library.search('"word64 word65 word100 word101"')
