import textwrap

import pytest
from caption_files import read

from quoth.types.transcript import Break

PROSE = (
    "A filter lets some frequencies through and weakens the others. Ada Example built one in 1990. It kept "
    "the slow changes of a signal - its outline - and removed the fast ones, which Bo Sample found useful."
)


def paragraphs(transcript):
    found = []
    for word in transcript.words:
        if word.opens >= Break.PARAGRAPH:
            found.append(["#"] if word.opens == Break.HEADING else [])
        found[-1].append(word.text)
    return [" ".join(words) for words in found]


@pytest.mark.parametrize("width", range(36, 100, 7))
def test_hard_wrapped_text_is_one_paragraph(tmp_path, width):
    transcript = read(tmp_path, "a.txt", f"Filters\n=======\n{textwrap.fill(PROSE, width)}\n\nNext one.")
    assert paragraphs(transcript) == ["# Filters", PROSE, "Next one."]
    assert (transcript.words[0].start, transcript.language, transcript.duration) == (None, None, None)


@pytest.mark.parametrize(
    "lines",
    [
        ["A title", PROSE, PROSE],
        ["The first point is made on this line.", "The second point is made on this one.", "And a third."],
        ["09:00 Lecture in the main hall", "10:00 Lab", "11:30 Lunch"],
    ],
)
def test_a_paragraph_a_line(tmp_path, lines):
    assert paragraphs(read(tmp_path, "a.txt", "\r\n".join(lines))) == lines


def test_list_items_are_paragraphs(tmp_path):
    assert paragraphs(read(tmp_path, "a.txt", "Bring\n- a pen\n- paper")) == ["Bring", "a pen", "paper"]


def test_markdown_keeps_words_code_and_formulas(tmp_path):
    text = """\
        ---
        title: Hidden
        ---
        # The *first* week
        A **bold** [link](http://example.com) and `a*b*c`,
        vector<int>, 2*3*4, $x_1 * y_{2}*z$ &amp; <kbd>Esc</kbd>. <!-- private -->

        - [x] one
        - ![two](2.png)

        | Term | Unit |
        |---|---|
        | rate | Hz |

        ```c
        int *p = &x;
        ```
        <details><summary>More</summary>here</details>
        """
    assert paragraphs(read(tmp_path, "a.md", textwrap.dedent(text))) == [
        "# The first week",
        "A bold link and a*b*c, vector<int>, 2*3*4, $x_1 * y_{2}*z$ & Esc.",
        "one",
        "Term | Unit",
        "rate | Hz",
        "int *p = &x;",
        "More",
        "here",
    ]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("0:03\nuse <b> here\n1:05\nthen stop\n", [None, None]),
        ("0:03\n3 seconds\nuse <b> here\n1:05\n1 minute, 5 seconds\nthen stop\n", [None, None]),
        ("[0:03]\xa0\x1b[38;5;71muse\x1b[0m <b> here\n[1:05] then stop\n", [None, None]),
        ("[00:00:03] use <b> here\n[00:01:05] then stop\n", [None, None]),
        ("[00:03.000 --> 00:06.000]  use <b> here\n[01:05.000 --> 01:07.000]  then stop\n", [None, None]),
        ("Ada Example  0:03\nuse <b> here\n\nSpeaker 2  1:05\nthen stop\n", ["Ada Example", "Speaker 2"]),
        ("00:00:03 Ada Example: use <b> here\n00:01:05 Bo: then stop\n", ["Ada Example", "Bo"]),
    ],
)
def test_pasted_transcripts_get_their_times(tmp_path, text, speakers):
    transcript = read(tmp_path, "a.txt", text)
    assert transcript.text == "use <b> here then stop"
    openers = [word for word in transcript.words if word.opens]
    assert [(word.start, word.speaker) for word in openers] == list(zip([3, 65], speakers, strict=True))


def test_zooms_times_of_day_count_from_the_first(tmp_path):
    transcript = read(tmp_path, "a.txt", "[Ada] 14:03:20\nwelcome to the class\n\n[Bo] 14:03:24\nthanks\n")
    assert [(word.start, word.speaker) for word in transcript.words if word.opens] == [(0, "Ada"), (4, "Bo")]
    assert "times of day" in transcript.warnings[0]
