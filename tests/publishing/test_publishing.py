import pytest
from commands import quoth_here
from reportlab.pdfgen.canvas import Canvas

from quoth import UnknownSourceError
from quoth.scope import Folder

ROOMS = "Week,Room\n1,B12\n2,B13\n"
MARKS = "Student,Mark\nAda,55\nBo,41\n"
NOTES = "Aliasing is what happens when a signal is sampled too slowly. A filter before sampling prevents it."


def write(top, files):
    for name, content in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(content)


def seen(library):
    return {source.name for source in library.published.sources()}


@pytest.fixture
def two_courses(library, tmp_path, monkeypatch):
    write(tmp_path, {"a/data.csv": ROOMS, "b/data.csv": MARKS, "a/week1/n.md": NOTES, "b/week1/n.md": NOTES})
    write(tmp_path, {"a/week10/[old] n.md": "This is old.", "b/empty.md": ""})
    library.add(tmp_path / "a", tmp_path / "b")
    monkeypatch.chdir(tmp_path / "a")


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ("./data.csv", {"a/data.csv"}),
        ("./week1", {"a/week1/n.md"}),
        ("week1/*", {"a/week1/n.md"}),
        ("../b/*", {"b/week1/n.md"}),
        (["a/data.csv", "b"], {"a/data.csv", "b/week1/n.md"}),
        ("[old] n.md", {"a/week10/[old] n.md"}),
        ("*.csv", set()),
        (Folder("a/week1"), {"a/week1/n.md"}),
    ],
)
def test_a_path_means_that_path(library, two_courses, wanted, expected):
    library.publish(wanted)
    assert seen(library) == expected


def test_a_name_that_could_mean_two_places_is_refused_with_both(library, two_courses, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("data.csv", "week1", "week1/*", "n"):
        with pytest.raises(UnknownSourceError, match=r"could be any of: .*a/.*, .*b/"):
            library.publish(["a/week10", name])
    for name in ("./data.csv", "week", "", tmp_path.name):
        with pytest.raises(UnknownSourceError, match="No source"):
            library.publish(name)
    assert not seen(library)


def test_the_command_says_what_is_shown_and_held_and_a_class_counts_no_failed_file(library, two_courses):
    done = quoth_here("publish", "--all", "--tables", "--preview", "--library", library.folder)
    assert "Would publish a/data.csv" in done.stdout and not seen(library)
    assert "Held back b/data.csv: it looks like a list of people with marks" in done.stderr
    library.publish(["b", "b/empty.md"])
    assert library.published.searched() is None and library.searched() == (5, 6)


def test_a_folder_holds_back_marks_in_any_format_until_they_are_named(library, course):
    lines = ["Ada Example 55", "Bo Sample 41", "Cy Instance 68"]
    table = "".join(f"<tr><td>{line[:-3]}</td><td>{line[-2:]}</td></tr>" for line in lines)
    write(course, {"a.txt": "\n".join(lines), "b.html": f"<table>{table}</table>", "notes.md": NOTES})
    page = Canvas(str(course / "c.pdf"))
    for at, line in enumerate(lines):
        page.drawString(40, 700 - 20 * at, line)
    page.save()
    library.add(course)
    assert len(library.publish(library.sources(), bulk=True, preview=True).held) == 3
    assert len(library.publish("course").held) == 3 and seen(library) == {"course/notes.md"}
    assert len(library.publish("a.txt").cautions) == 1 and "course/a.txt" in seen(library)


@pytest.mark.parametrize(
    ("name", "old", "new", "stays"),
    [
        ("a.csv", ROOMS, "Week,Room,Topic\n1,B12,Waves\n2,C4,Heat\n3,C4,Light\n", True),
        ("a.csv", ROOMS, MARKS, False),
        ("a.csv", "Name,Room\nAda,B12\nBo,B13\n", "Name,Salary\nAda,51000\nBo,48000\n", False),
        ("a.md", NOTES, NOTES.replace("too slowly", "less than twice a cycle") + " So filter first.", True),
        (
            "a.md",
            NOTES,
            "The exam will ask for the spectrum of a square wave, and the answer is a sinc.",
            False,
        ),
        (
            "a.md",
            NOTES,
            f"{NOTES}\n\n# Marks\n\n- Ada Example: 55\n- Bo Sample: 41\n- Cy Instance: 68",
            False,
        ),
    ],
)
def test_a_published_file_that_becomes_something_else_is_hidden_again(library, course, name, old, new, stays):
    write(course, {name: old})
    library.publish(library.add(course).added)
    for content in ("", new):  # Failing in between must not wipe the memory of what was published.
        write(course, {name: content})
        report = library.add(course)
    assert (bool(seen(library)), bool(report.hidden)) == (stays, not stays)
