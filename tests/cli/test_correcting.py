import subprocess
import sys

import pytest
from caption_files import srt
from commands import quoth_here


@pytest.fixture
def run(library, course):
    (course / "glossary.md").write_text("- eigenvalue")
    cues = (0, 2, "We write in List."), (100, 104, "So List finds each eigen value."), (200, 202, "Use List.")
    (course / "talk.srt").write_text(srt(*cues))
    library.add(course)
    return lambda *arguments, **options: quoth_here(*arguments, "--library", library.folder, **options)


def test_an_evening_of_corrections(run, library):
    assert "3 places" in run("correct", "talk", "List", "Lisp", status=2).stderr
    assert (
        "at 01:40  We write in List. So [List → Lisp]"
        in run("correct", "talk", "List", "Lisp", "--at", "1:41").stdout
    )
    assert (
        "until you add --apply" in run("replace", "List", "Lisp").stderr and len(library.corrections()) == 1
    )
    assert "Replaced in 2 places" in run("replace", "List", "Lisp", "--apply").stderr
    run("suggest", "--accept", "eigen value", "--skip", "1", status=2)
    run("suggest", "--skip", "1", status=2)
    run("suggest", "--accept", "eigen value")
    assert library.transcript("talk").text == "We write in Lisp. So Lisp finds each eigenvalue. Use Lisp."
    assert "in 2 places" in run("undo", 2).stdout
    assert "come back if it is added again" in run("remove", "talk").stdout
    assert run("corrections").stdout.count("its source was removed") == 2


def test_check_says_what_is_wrong(run, course, tmp_path):
    assert "sound" in run("check", QUOTH_CACHE=tmp_path / "cache").stdout
    (course / "talk.srt").unlink()
    assert "talk.srt is no longer at" in run("check", status=1, QUOTH_CACHE=tmp_path / "cache").stdout


def test_watch_reports_as_it_goes(course, tmp_path):
    command = [sys.executable, "-m", "quoth", "add", "--watch", course, "--library", tmp_path / "library"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watching:
        assert watching.stdout.readline() == "Nothing to add.\n" and watching.poll() is None
        watching.terminate()
