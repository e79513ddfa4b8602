import pytest
from caption_files import assert_in_order, read

from quoth.errors import SourceError

ASS = r"""[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:09.00,0:00:11.00,Default,Bo,0,0,0,,{\k50}Is {\k100}it{\k50} {\s1}high{\s0} low?
Comment: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,Check the timing
Dialogue: 0,0:00:01.50,0:00:04.00,Default,Ada,0,0,0,,{\i1}Waves,{\i0} tides\Nand\hvector<int>{a note}
Dialogue: 1,0:00:01.50,0:00:04.00,Default,Ada,0,0,0,,{\bord3}Waves, tides\Nand\hvector<int>
Dialogue: 0,0:00:05.00,0:00:06.00,Default,,0,0,0,,{\p1}m 0 0 l 100 0 100 100{\p0}
"""
SSA = ASS.replace("v4.00+", "v4.00").replace("Layer", "Marked").replace("Dialogue: ", "Dialogue: Marked=")


def codes(text):
    """Line 21's pairs of characters, each with odd parity."""
    data = bytes(
        byte | 0x80 * (byte.bit_count() % 2 == 0) for byte in text.encode() + b"\0" * (len(text) % 2)
    )
    return data.hex(" ", 2)


def scc(*lines):
    return "Scenarist_SCC V1.0\n\n" + "".join(f"{time}\t{data}\n\n" for time, data in lines)


def pop_on(text):
    return f"94ae 94ae 9420 9420 9470 9470 {codes(text)} 942f 942f"


def roll_up(text):
    return f"9425 9425 94ad 94ad 9470 9470 {codes(text)}"


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.ass", ASS), ("a.SSA", SSA.replace("\n", "\r\n").encode("utf-16"))],
    ids=["ass", "ssa"],
)
def test_substation_gives_the_dialogue_once(tmp_path, name, content):
    transcript = read(tmp_path, name, content)
    assert transcript.text == "Waves, tides and vector<int> Is it low?"
    said = {word.text: (word.start, word.speaker) for word in transcript.words}
    assert (said["Waves,"], said["it"]) == ((1.5, "Ada"), (9.5, "Bo"))


def test_scc_pop_on_captions_with_the_last_never_cleared(tmp_path):
    lines = (
        ("00:00:02;00", pop_on("Waves break.")),
        ("00:00:05;00", "942c 942c"),
        ("00:10:00;00", pop_on("Bye.")),
    )
    transcript = read(tmp_path, "a.scc", scc(*lines))
    assert transcript.text == "Waves break. Bye."
    assert [transcript.words[at].start for at in (0, 2)] == pytest.approx([2, 600], abs=0.7)


def test_scc_captions_start_when_they_are_shown_and_not_when_they_are_sent(tmp_path):
    line = f"{pop_on('One.')} {'8080 ' * 90}{pop_on('Two.')}"
    words = read(tmp_path, "a.scc", scc(("00:00:02;00", line))).words
    assert [word.start for word in words] == pytest.approx([2.27, 5.6], abs=0.05)


def test_scc_roll_up_captions_on_a_broadcast_clock(tmp_path):
    said = ["Waves break", "when the water", "is shallow.", "That is all."]
    lines = [(f"01:50:0{2 * at}:00", roll_up(text)) for at, text in enumerate(said)]
    transcript = read(tmp_path, "a.scc", scc(("01:00:01:00", roll_up("Hello.")), *lines))
    assert transcript.text == " ".join(["Hello.", *said])
    assert [word.start for word in transcript.words[:2]] == pytest.approx([1, 3003], abs=0.7)
    assert "counted from there" in transcript.warnings[0]
    assert_in_order(transcript)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.scc", "<html>Not found</html>", "is not SCC"),
        ("a.scc", scc(), "has no words"),
        ("a.ass", "<html>Not found</html>", "is not ASS"),
        ("a.ass", ASS.partition("Dialogue")[0], "has no words"),
    ],
)
def test_bad_files_name_their_cause(tmp_path, name, content, cause):
    with pytest.raises(SourceError, match=cause):
        read(tmp_path, name, content)
