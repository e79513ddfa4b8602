import time

import pytest
from lms_exports import Canvas, xml, zipped

SETTINGS = "associatedcontent/imscc_xmlv1p1/learning-application-resource"


@pytest.fixture
def canvas():
    return Canvas()


@pytest.fixture
def export(canvas, tmp_path):
    return lambda: zipped(tmp_path / "tides.imscc", canvas.contents())


def test_pages_and_files_have_the_titles_and_modules_of_the_course(canvas, export, texts):
    page, file = (
        canvas.page("g1", "Old title", "<p>The moon pulls.</p>"),
        canvas.file("g2", "a/x1.txt", "Notes"),
    )
    canvas.module("Week 1: Tides", {page: "Why tides rise/fall", file: "Reading"})
    canvas.file("g3", "extra/more.txt", "More")
    canvas.resource(
        "s", SETTINGS, {"course_settings/syllabus.html": "<p>Be kind.</p>"}, 'intendeduse="syllabus"'
    )
    shown, hidden = texts(export())
    assert shown.keys() == {
        "Week 1: Tides/Why tides rise-fall.html",
        "Week 1: Tides/Reading.txt",
        "Files/extra/more.txt",
        "Syllabus.html",
    }
    assert (
        "<h1>Why tides rise/fall</h1>\n<p>The moon pulls.</p>"
        in shown["Week 1: Tides/Why tides rise-fall.html"]
    )
    assert not hidden


def test_captions_stay_with_their_video(canvas, export, found):
    canvas.module("Week 1", {canvas.file("v", "talk.mp4", "video"): "Welcome"})
    canvas.file("t", "talk.mp4.en.subtitles", "1\n00:00:01,000 --> 00:00:02,000\nHello\n")
    (item,) = found(export()).items
    assert (item.name, item.captions.name) == ("tides.imscc/Week 1/Welcome.mp4", "Welcome.mp4.en.srt")


def test_what_students_cannot_open_is_hidden(canvas, export, texts):
    canvas.page("draft", "Draft", "x", "unpublished")
    canvas.module("Unpublished", {canvas.page("a", "A", "x"): "A"}, workflow_state="unpublished")
    canvas.module("Later", {canvas.page("b", "B", "x"): "B"}, unlock_at="2090-01-01T00:00:00")
    canvas.module(
        "Earned", {canvas.page("c", "C", "x"): "C"}, "<prerequisites><prerequisite/></prerequisites>"
    )
    canvas.module("Open", {canvas.page("d", "D", "x"): "D"}, unlock_at="2020-01-01T00:00:00")
    canvas.assignment("e", "Exam", "x", unlock_at="2090-01-01T00:00:00")
    canvas.assignment("f", "Resit", "x", only_visible_to_overrides="true")
    for key, name in {"g": "keys/old/key.txt", "h": "locked.txt", "i": "unlisted.txt"}.items():
        canvas.file(key, name, "x")
    rules = xml("file", "", 'identifier="h"', locked="true") + xml(
        "file", "", 'identifier="i"', hidden="true"
    )
    folders = xml("folders", xml("folder", "", 'path="keys"', locked="true"))
    canvas.files["course_settings/files_meta.xml"] = xml("fileMeta", folders + xml("files", rules))
    canvas.files["stray.txt"] = "x"
    shown, hidden = texts(export())
    assert (list(shown), len(hidden)) == (["Open/D.html"], 10)


def test_without_the_menus_lists_only_what_is_linked_is_shown(canvas, export, texts):
    tabs = '[{"id": 2, "hidden": true}, {"id": 11, "hidden": true}]'
    canvas.files["course_settings/course_settings.xml"] = xml("course", tab_configuration=tabs)
    canvas.module("Start", {canvas.page("a", "A", '<a href="$WIKI_REFERENCE$/pages/b">next</a>'): "A"})
    canvas.page("b", "B", '<a href="%24IMS-CC-FILEBASE%24/lab%20sheet.txt?canvas_download=1">sheet</a>')
    canvas.page("c", "C", '<a href="$IMS-CC-FILEBASE$/key.txt">key</a>')
    canvas.file("d", "lab sheet.txt", "x")
    canvas.file("e", "key.txt", "x")
    shown, hidden = texts(export())
    assert shown.keys() == {"Start/A.html", "B.html", "Files/lab sheet.txt"}
    assert hidden.keys() == {"C.html", "Files/key.txt"}


def test_a_page_is_shown_once_its_module_opens(canvas, export, texts, monkeypatch):
    canvas.module("Later", {canvas.page("b", "B", "x"): "B"}, unlock_at="2090-01-01T00:00:00")
    assert not texts(path := export())[0]
    monkeypatch.setattr(time, "time", lambda: 4e9)
    assert list(texts(path)[0]) == ["Later/B.html"]


def test_quizzes_and_discussions_give_their_due_dates_and_no_answers(canvas, export, texts, found):
    canvas.resource("q", "imsqti_xmlv1p2/imscc_xmlv1p1/assessment", {"q/assessment_qti.xml": "<a>SECRET</a>"})
    graded = xml("assignment", due_at="2027-03-17T12:00:00", points_possible="10.0")
    quiz = xml("quiz", graded, 'identifier="q"', title="Quiz 1", description="<p>Ten minutes.</p>")
    canvas.resource("m", SETTINGS, {"q/assessment_meta.xml": quiz, "non_cc_assessments/q.xml.qti": "SECRET"})
    canvas.resource("d", "imsdt_xmlv1p1", {"d.xml": xml("topic", text="SECRET")})
    canvas.resource("t", SETTINGS, {"t.xml": xml("topicMeta", graded, topic_id="d", title="Debate")})
    canvas.assignment("a", "Surprise", "", due_at="2027-04-01T09:00:00", workflow_state="unpublished")
    canvas.module("Week 2", {"q": "Quiz 1", "d": "Debate"})
    shown, hidden = texts(export())
    assert shown["Due dates.csv"].splitlines() == [
        "Title,Type,Module,Due,Zone,Points",
        "Debate,Discussion,Week 2,2027-03-17 12:00,UTC+0000,10",
        "Quiz 1,Quiz,Week 2,2027-03-17 12:00,UTC+0000,10",
    ]
    assert "Surprise" in hidden["Due dates (hidden).csv"]
    assert "Ten minutes" in shown["Week 2/Quiz 1.html"]
    assert "SECRET" not in str([shown, hidden])
    assert set(found(export()).passed_over.values()) == {"quizzes", "forums"}


def test_due_dates_are_on_the_courses_clock(canvas, export, texts):
    canvas.assignment(
        "a", "Essay", "", due_at="2027-02-02T05:59:00", all_day="true", all_day_date="2027-02-01"
    )
    canvas.assignment(
        "b", "Poster", "", due_at="2027-04-13T04:59:59", all_day="true", all_day_date="2027-04-12"
    )
    canvas.assignment("c", "Talk", "", due_at="2027-05-04T02:00:00")
    rows = texts(export())[0]["Due dates.csv"].splitlines()[1:]
    assert [row.split(",")[3] for row in rows] == ["2027-02-01 23:59", "2027-04-12 23:59", "2027-05-03 21:00"]


def test_another_systems_cartridge(tmp_path, texts):
    def item(title, attributes, inner=""):
        return xml("item", inner, attributes, title=title)

    week = item(
        "Week 1", "", item("Notes", 'identifierref="a"') + item("Key", 'identifierref="b" isvisible="false"')
    )
    resources = "".join(f'<resource identifier="{key}" type="webcontent" href="{key}.txt"/>' for key in "ab")
    outline = xml("organizations", xml("organization", xml("item", week)))
    files = {
        "imsmanifest.xml": xml("manifest", outline + xml("resources", resources)),
        "a.txt": "A",
        "b.txt": "B",
    }
    assert texts(zipped(tmp_path / "c.imscc", files)) == [{"Week 1/Notes.txt": "A"}, {"Week 1/Key.txt": "B"}]


def test_an_export_is_known_in_a_zip_and_when_unpacked_by_hand(canvas, tmp_path, texts):
    canvas.page("draft", "Draft", "x", "unpublished")
    inner = {f"export/{name}": content for name, content in canvas.contents().items()}
    assert list(texts(zipped(tmp_path / "a.zip", inner))[1]) == ["export/Draft.html"]
    for name, content in inner.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    assert list(texts(tmp_path / "export")[1]) == ["Draft.html"]


@pytest.mark.parametrize(
    "damage", ["<modules><module>", '<!DOCTYPE m [<!ENTITY a "b">]><modules>&a;</modules>']
)
def test_an_export_that_cannot_say_what_is_hidden_is_refused(canvas, tmp_path, found, damage):
    canvas.page("a", "A", "x")
    discovery = found(
        zipped(tmp_path / "a.imscc", canvas.contents() | {"course_settings/module_meta.xml": damage})
    )
    assert not discovery.items
    assert "damaged course_settings/module_meta.xml" in discovery.failed[0].cause
