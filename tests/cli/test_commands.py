import json
import re
import shutil
import subprocess
import sys

import pytest
from caption_files import srt
from commands import quoth, quoth_here, quoth_json
from recordings import SILENCE, ffmpeg, generated, speak

from quoth.ocr import video


@pytest.fixture(scope="module")
def signals(example_library):
    """The environment that points at a library of the example course."""
    return {"QUOTH_LIBRARY": example_library}


def test_the_example_video_answers_at_its_moment(signals):
    reply = quoth_json("ask", "What is aliasing?", **signals)
    best = reply["answers"][0]
    assert (reply["answered"], best["kind"], best["source"]) == (True, "quote", "course/week1/sampling.mp4")
    assert "when a signal is sampled too slowly" in best["text"]
    assert 60 <= best["start"] <= 72
    assert re.match(
        r"course/week1/sampling.mp4 at 01:\d\d\n",
        quoth_here("ask", "What", "is", "aliasing?", **signals).stdout,
    )


def test_a_declined_question_is_no_error(signals):
    assert "does not seem to cover" in quoth_here("ask", "Who won the World Cup in 1998?", **signals).stdout


def test_asking_loads_no_pytorch_and_opens_no_connection(signals):
    program = """
import sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and sys.exit(event))
from quoth import Library
assert Library(sys.argv[1]).ask("What is aliasing?").answered
assert not {"torch", "huggingface_hub", "onnx"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program, signals["QUOTH_LIBRARY"]], check=True)


def test_a_batch_keeps_its_ids_and_survives_a_bad_row(signals, tmp_path):
    speak(tmp_path / "spoken.wav", "What is a low pass filter?")
    ffmpeg(tmp_path / "silent.wav", *generated(SILENCE, 2))
    rows = [
        {"id": 1, "question": "What is dither?", "note": "ignored"},
        {"id": "b", "question": ""},
        {"id": "c", "audio": "spoken.wav"},
        {"id": "d", "audio": "silent.wav"},
    ]
    (tmp_path / "batch.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8-sig")
    done = quoth_here(
        "ask", "--batch", tmp_path / "batch.jsonl", status=1, QUOTH_SPEECH_MODEL="base", **signals
    )
    replies = list(map(json.loads, done.stdout.splitlines()))
    assert [(reply["id"], reply["answered"]) for reply in replies] == [
        (1, True),
        ("b", False),
        ("c", True),
        ("d", False),
    ]
    assert "filter" in replies[2]["question"]
    assert "line 4: No question was heard" in done.stderr


@pytest.mark.skipif(not video.available(), reason="the ocr extra is not installed")
def test_a_term_that_is_only_on_a_slide_is_found_while_it_is_shown(signals):
    (moment,) = quoth_json("search", "Kotelnikov", **signals)
    (said,) = quoth_json("search", '"speed limit"', **signals)
    assert moment["on_screen"] and moment["start"] <= said["start"] <= moment["end"]
    assert ", on screen" in quoth_here("search", "Kotelnikov", **signals).stdout


def test_search_list_and_export(signals):
    (moment,) = quoth_json("search", '"notch filter"', **signals)
    assert moment["source"].endswith("filters.mp3") and moment["start"] < moment["end"]
    kinds = {row["source"]: row["kind"] for row in quoth_json("list", **signals)}
    assert kinds.items() >= {"course/notes.md": "text", "course/week1/sampling.mp4": "recording"}.items()
    assert quoth_here("export", "sampling.mp4", "--format", "vtt", **signals).stdout.startswith("WEBVTT")


@pytest.mark.parametrize(
    "arguments",
    [
        ["ask"],
        ["ask", " "],
        ["ask", "why", "--in", "week9"],
        ["ask", "why", "--now", "tomorrow"],
        ["ask", "why", "--language", "Klingon"],
        ["remove", "absent.mp4"],
        ["export", "notes.md", "--format", "srt"],
    ],
)
def test_wrong_usage_gets_one_line_and_status_two(signals, arguments):
    done = quoth_here(*arguments, status=2, **signals)
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 1)


def test_asking_without_a_library_says_how_to_make_one(tmp_path):
    assert "quoth add" in quoth_here("ask", "why", status=1, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())


def test_each_bad_file_gets_one_line_and_the_rest_are_added(course):
    (course / "good.srt").write_text(srt("The \x1b[2J[bold]walrus[/bold] has two tusks."))
    (course / "empty.mp4").touch()
    (course / "page.mp4").write_text("<html>Sign in</html>")
    done = quoth_here(
        "add", "good.srt", "empty.mp4", "page.mp4", "absent.mp4", "--model", "tiny", status=1, cwd=course
    )
    for name in ("empty.mp4", "page.mp4", "absent.mp4"):
        (line,) = [line for line in done.stderr.splitlines() if name in line]
        assert line.startswith(f"{name}: ")
    assert "\x1b" not in quoth_here("search", "tusks", cwd=course).stdout
    quoth_here("remove", "good.srt", cwd=course)
    assert quoth_json("search", "tusks", cwd=course) == []


def test_a_model_that_cannot_be_downloaded_gets_a_plain_message(tmp_path, examples):
    offline = {"HF_HUB_OFFLINE": 1, "HF_HOME": tmp_path / "hub", "QUOTH_CACHE": tmp_path / "cache"}
    done = quoth("add", examples / "course/notes.md", status=1, cwd=tmp_path, **offline)
    (line,) = done.stderr.splitlines()
    assert "Cannot download the model intfloat/e5-small-v2" in line and "QUOTH_MODELS" in line


def test_transcribe_keeps_the_captions_that_it_would_replace(course):
    talk = speak(course / "talk.wav")
    (course / "talk.srt").write_text("An evening's corrections")
    quoth_here("transcribe", talk, "--model", "tiny", "--format", "srt", "--output-dir", course)
    assert "garden" in (course / "talk.srt").read_text()
    assert (course / "talk.srt.1.bak").read_text() == "An evening's corrections"
    twin = shutil.copy(talk, course / "talk.WAVE")
    assert "both" in quoth_here("transcribe", talk, twin, "--output-dir", course, status=2).stderr


def test_transcribe_prints_json_and_goes_on_past_a_bad_file(course):
    done = quoth_here(
        "transcribe",
        course / "absent.wav",
        speak(course / "talk.wav"),
        "--model",
        "tiny",
        "--format",
        "json",
        status=1,
    )
    transcript = json.loads(done.stdout)
    assert transcript.keys() >= {"language", "duration", "text", "words", "warnings"}
    assert (transcript["language"], "absent.wav" in done.stderr) == ("en", True)


def test_eval_lectures_lists_the_misses(course, examples):
    (course / "documents").mkdir()
    shutil.copy(examples / "course/notes.md", course / "documents")
    dither = "Dither is a small amount of noise added on purpose before rounding"
    rows = [
        {"id": "hit", "question": "What is dither?", "answers": [{"document": "notes.md", "text": dither}]},
        {"id": "miss", "question": "What is clipping?", "answers": []},
    ]
    (course / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = quoth_json("eval", "lectures", course)
    assert (result["complete"], [miss["id"] for miss in result["misses"]]) == (100, ["miss"])
    (course / "questions.jsonl").write_text(json.dumps(rows[0]) + '\n{"question": "why"}')
    assert "line 2" in quoth_here("eval", "lectures", course, status=1).stderr
