import json

import pytest
from lms_exports import FAR_FUTURE, Moodle, tarred, xml, zipped


@pytest.fixture
def moodle():
    # Made at 17:39 in New York, which was 22:39 in UTC.
    backup = Moodle(name="backup-moodle2-course-7-tides-20190218-1739-nu.mbz", backup_date=1550529549)
    backup.section("Tides", "<p>This week.</p>")
    return backup


@pytest.fixture
def backup(moodle, tmp_path):
    return lambda: tarred(tmp_path / "tides.mbz", moodle.contents())


@pytest.mark.parametrize("pack", [tarred, zipped])
def test_activities_have_the_titles_and_sections_of_the_course(moodle, tmp_path, texts, pack):
    moodle.activity("page", "Sun &amp; moon", content="<p>Both pull.</p>")
    moodle.activity("label", "Bring…", intro="<p>Bring boots.</p>")
    moodle.activity("url", "Tide table", externalurl="https://example.org/tides")
    moodle.activity("resource", "Reading")
    moodle.file("mod_resource", "content", "r_v2.txt", "Read me.")
    chapters = [xml("chapter", pagenum=number, title=f"Part {number}", content="x") for number in (10, 2)]
    moodle.activity("book", "Guide", xml("chapters", "".join(chapters)))
    shown, hidden = texts(pack(tmp_path / "a.mbz", moodle.contents()))
    assert shown.keys() == {
        "Tides/Tides.html",
        "Tides/Sun & moon.html",
        "Tides/Reading.txt",
        "Tides/Guide.html",
    }
    assert all(
        each in shown["Tides/Tides.html"] for each in ("This week", "Bring boots", "example.org/tides")
    )
    assert shown["Tides/Guide.html"].index("Part 2") < shown["Tides/Guide.html"].index("Part 10")
    assert not hidden


def test_nothing_of_the_students_is_read(moodle, backup, texts, found):
    secret = xml("entry", message="SECRET", content="SECRET")
    moodle.activity("forum", "Questions", xml("discussions", secret), intro="SECRET")
    moodle.file("mod_forum", "attachment", "post.txt", "SECRET post")
    moodle.activity("assign", "Essay", xml("submissions", secret) + xml("grades", secret), intro="Write.")
    moodle.file("assignsubmission_file", "submission_files", "essay.txt", "SECRET essay")
    moodle.file("mod_assign", "introattachment", "brief.txt", "The brief.")
    moodle.activity("data", "Samples", xml("records", secret))
    moodle.file("mod_data", "content", "sample.txt", "SECRET sample")
    pages = xml("page", qtype=20, title="Intro", contents="Waves.") + xml("page", qtype=3, contents="SECRET")
    moodle.activity("lesson", "Waves", xml("pages", pages))
    entries = [
        xml("entry", definition=text, teacherentry=own, approved=1)
        for own, text in enumerate(["SECRET", "Low."])
    ]
    moodle.activity("glossary", "Terms", xml("entries", "".join(entries)))
    moodle.files |= dict.fromkeys(["users.xml", "questions.xml", "gradebook.xml"], "<a>SECRET</a>")
    everything = str(texts(backup()))
    assert "SECRET" not in everything
    assert all(each in everything for each in ("Write.", "The brief.", "Waves.", "Low."))
    assert "forums" in found(backup()).passed_over.values()


def rule(*conditions, op="&"):
    return {"availability": json.dumps({"op": op, "c": conditions})}


@pytest.mark.parametrize(
    ("placing", "is_hidden"),
    [
        ({"visible": 0}, True),
        ({"visibleoncoursepage": 0}, True),
        ({"availablefrom": FAR_FUTURE}, True),
        ({"availability": "$@NULL@$"}, False),
        ({"availability": "{"}, True),
        (rule(), False),
        (rule({"type": "date", "d": ">=", "t": FAR_FUTURE}), True),
        (rule({"type": "date", "d": ">=", "t": 1}, {"type": "date", "d": "<", "t": FAR_FUTURE}), False),
        (rule({"type": "date", "d": "<", "t": 1}), True),
        (rule({"type": "date", "d": ">=", "t": 1}, op="!&"), True),
        (rule({"type": "group", "id": 3}), True),
    ],
)
def test_restricted_activities_are_hidden(moodle, backup, texts, placing, is_hidden):
    moodle.activity("page", "Key", placing=placing, content="x")
    moodle.activity("label", "Note", placing=placing, intro="NOTE")
    unpacked = texts(backup())
    assert "Tides/Key.html" in unpacked[is_hidden]
    assert ("NOTE" in str(unpacked[0])) != is_hidden


def test_hidden_sections_and_chapters(moodle, backup, texts):
    chapters = xml("chapter", title="One", content="Open") + xml(
        "chapter", title="Two", content="KEY", hidden=1
    )
    moodle.activity("book", "Guide", xml("chapters", chapters))
    moodle.section("Staff", "KEY", visible=0)
    moodle.activity("assign", "Resit", intro="KEY", duedate=1_800_000_000)
    shown, hidden = texts(backup())
    assert shown.keys() == {"Tides/Tides.html", "Tides/Guide.html"}
    assert "KEY" not in str(shown)
    assert len(hidden) == 4


def test_due_dates_are_on_the_courses_clock(moodle, backup, texts):
    moodle.activity("assign", "Essay", duedate=1551416340, grade=100)
    moodle.activity("quiz", "Test", timeclose=1556683140, grade="10.00000")
    moodle.activity("assign", "Open-ended", duedate=0)
    assert texts(backup())[0]["Due dates.csv"].splitlines()[1:] == [
        "Essay,Assignment,Tides,2019-02-28 23:59,UTC-0500,100",
        "Test,Quiz,Tides,2019-04-30 23:59,UTC-0400,10",
    ]


def test_a_real_backup(shared_data, texts):
    shown, _ = texts(shared_data / "lms" / "energy.mbz")
    assert len(shown) == 14
    assert "Association of Energy Service" in shown["Course Conclusion and Resources/Course Resources.html"]
