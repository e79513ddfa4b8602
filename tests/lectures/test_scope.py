from pathlib import Path

import pytest

from quoth import UnknownSourceError
from quoth.scope import Visible, mentioned
from quoth.store import Store
from quoth.store.sources import Named


def sources(*names):
    return [Named(at, name, f"/courses/{name}") for at, name in enumerate(names)]


COURSE = sources(
    "dsp/week1/lec1a.srt", "dsp/week1/lec1b.srt", "dsp/week10/Lecture 07 [v2].mp4", "dsp/lec10.srt"
)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("week1", [0, 1]),
        ("week1/", [0, 1]),
        ("/courses/dsp/week10", [2]),
        ("lec1a", [0]),
        ("lec1", [0, 1]),
        ("lec1*", [0, 1, 3]),
        ("*.MP4", [2]),
        ("Lecture 07 [v2].mp4", [2]),
        ("week1/*b.srt", [1]),
    ],
)
def test_a_pattern_picks_folders_and_recordings(tmp_path, pattern, expected):
    store = Store(tmp_path)
    ids = [store.sources.insert(Path(each.path), each.name, "captions") for each in COURSE]
    visible = Visible(store.sources, is_owner=True)
    assert sorted(ids.index(source.id) for source in visible.some(pattern)) == expected
    with pytest.raises(UnknownSourceError):
        visible.some("week2")
    store.close()


@pytest.mark.parametrize(
    ("question", "rest", "expected"),
    [
        ("In lecture 7, what is a pole?", "what is a pole?", [2]),
        ("what is a pole in lecture one", "what is a pole", [0, 1]),
        ("what is a pole in lecture 1b", "what is a pole", [1]),
        ("poles from week 10", "poles", [2]),
        ("Was ist ein Pol in Vorlesung 10", "Was ist ein Pol", [3]),
        ("poles in lecture 1 or 7", "poles in lecture 1 or 7", None),
        ("what is a pole in lecture 99", "what is a pole", []),
        ("what is a pole in chapter 3", "what is a pole in chapter 3", None),
    ],
)
def test_a_question_can_name_its_lecture(question, rest, expected):
    assert mentioned(question, COURSE) == (rest, expected)


def test_files_that_only_begin_with_a_number_are_lectures():
    assert mentioned("poles in lecture 2", sources("01-intro.mp4", "02-poles.mp4"))[1] == [1]


def test_dates_ids_and_inner_numbers_are_not_lecture_numbers():
    course = sources(
        "video1234567.mp4", "Lecture 2024-03-01.mp4", "lecture1/video2.mp4", "Lecture - 2.mp4", "02-poles.mp4"
    )
    assert mentioned("poles in lecture 2", course)[1] == [3, 4]
