"""What students ask of a course's schedule."""

import json
from datetime import datetime

import pytest
from typer import Typer
from typer.testing import CliRunner

from quoth.cli.eval.tables import tables
from quoth.errors import SourceError
from quoth.tables.rank import search
from quoth.types.answer import SURE

SCHEDULE = """Week,Date,Topic,Slides,Due
1,2027-03-02,Support vector machines,/slides/glaciers.html,
1,2027-03-04,Volcanoes,/slides/b.html,HW1
2,2027-03-09,Glaciers,/slides/c.html,
2,2027-03-11,No class,,
3,2027-03-16,Oceanography,/slides/e.html,HW2
3,2027-03-18,Earthquakes,/slides/f.html,Problem set 1
"""


@pytest.mark.parametrize(
    ("question", "expected", "understood"),
    [
        ("how many hours of labs are there", {12}, "The total hours of the labs"),
        ("how many labs are left", {5}, "The number of labs still to come"),
        ("where is the next lab", {"Electronics Workshop"}, "The room of the next lab"),
    ],
)
def test_everyday_questions_are_said_back_in_everyday_words(course, question, expected, understood):
    assert course.ask(question) == expected
    assert course.answer(question).understood == understood


def test_a_timetable_is_shown_with_its_dates_and_rooms(course):
    answer = course.answer("show the timetable for week 3")
    assert {"Topic", "Date", "Start", "Room"} <= set(answer.columns)
    assert len(answer.rows) == 3


def test_the_lecture_on_a_topic_is_surely_for_the_tables(course):
    assert course.answer("when is the lecture on aliasing").confidence >= SURE


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("when is homework 2 due", {"2027-03-16"}),
        ("when is homework 9 due", set()),
        ("when is ps1 due", {"2027-03-18"}),
        ("when do we do SVMs", {"2027-03-02"}),
        ("when is the next class", {"2027-03-16"}),
        ("when is there no class", {"2027-03-11"}),
        ("when is the lecture on glaciers", {"2027-03-09"}),
    ],
)
def test_short_names_days_off_and_links(shelf, question, expected):
    shelf.write("schedule.csv", SCHEDULE)
    assert shelf.ask(question) == expected


def test_rows_found_by_meaning_are_whole_and_never_sure(shelf):
    source = shelf.write("schedule.csv", SCHEDULE)
    answer = shelf.answer("when do we learn about lava")
    assert answer.rows[0][:2] == ("2027-03-04", "Volcanoes")
    assert answer.confidence < SURE
    assert answer.source_ids == (source,)


def test_a_year_that_the_sheet_does_not_give_is_not_invented(shelf):
    shelf.write("plan.csv", "Date,Topic\nMarch 9,Glaciers\nMarch 11,Volcanoes\nMarch 16,Earthquakes\n")
    assert shelf.ask("when is the lecture on volcanoes") == {"March 11"}
    answer = shelf.tables.answer("what is the topic tomorrow", now=datetime(2041, 3, 10))
    assert answer.rows[0][0] == "Volcanoes"


@pytest.mark.parametrize(
    ("after", "question", "alone"),
    [
        (["what's on tomorrow"], "and on Monday?", "what's on on Monday"),
        (["who marks the lab report"], "and quiz 2?", "who marks quiz 2"),
        (["when is quiz 1 due", "and quiz 2"], "how much is it worth", "how much is quiz 2 worth"),
        (["when is the next lab"], "where is it?", "where is the next lab"),
        (["when is the next lab"], "who marks the lab report", "who marks the lab report"),
    ],
)
def test_a_follow_up_gives_what_the_whole_question_would(course, after, question, alone):
    assert course.ask(question, after=after) == course.ask(alone)
    assert course.ask(alone)


def test_a_follow_up_to_a_lecture_question_stays_with_the_lectures(course):
    assert course.answer("and convolution?", after=["what is aliasing"]) is None


def test_the_search_is_bounded_on_a_wide_sheet(shelf, monkeypatch):
    scored, score = [], search.Search.score
    monkeypatch.setattr(search.Search, "score", lambda *given: scored.append(1) or score(*given))

    def work(width):
        rows = [["Student", *(f"Score {n}" for n in range(1, width))]]
        rows += [[name, *(str(at * n) for n in range(1, width))] for at, name in enumerate(["Ada", "Ben"])]
        shelf.write("marks.csv", "\n".join(map(",".join, rows)))
        scored.clear()
        assert shelf.ask("what is Ben's score 30") == {30}
        shelf.ask("who has the highest score over 3 and under 90")
        return len(scored)

    assert work(500) < 1.5 * work(50)


def evaluated(folder, *rows):
    (folder / "tables").mkdir()
    (folder / "tables" / "tests.csv").write_text("Test,Marker\nMidterm,Ada Example\nResit,Ben Sample\n")
    (folder / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    app = Typer()
    app.command()(tables)
    return CliRunner().invoke(app, [str(folder), "--json"])


def test_eval_tells_right_from_wrong_and_missed(tmp_path):
    result = evaluated(
        tmp_path,
        {"question": "who marks the midterm", "expect": [["ada example"]]},
        {"question": "why is the sky blue", "expect": None},
        {"question": "who marks the resit", "expect": [["Ada Example"]]},
        {"question": "why is the sea blue", "expect": [["Light"]]},
    )
    printed = json.loads(result.stdout)
    assert (printed["right"], printed["wrong"], printed["missed"]) == (50, 25, 25)
    assert [(miss["id"], miss["miss"]) for miss in printed["misses"]] == [("3", "wrong"), ("4", "missed")]


def test_eval_names_the_line_of_a_bad_label(tmp_path):
    error = evaluated(tmp_path, {"question": "who", "expect": ["B12"]}).exception
    assert isinstance(error, SourceError)
    assert 'line 1: "expect" must be' in str(error)
