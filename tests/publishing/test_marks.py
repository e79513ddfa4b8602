import pytest

from quoth.publishing.marks import lists_marks

PROSE = "The course covers sampling and filters, and each week has a lab in which we try them out. " * 10


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Ada 55 Bo 41", "marks.txt"),
        ("ada 55\nbo 41\ncy 70", "Quiz 1 results.txt"),
        ("Student Mark Ada 55 Bo 45", "export.txt"),
        ("Example, Ada: B+ Sample, Bo: A- Instance, Cy: C", "list.pdf"),
        ("s1234567 | 17/20 s1234999 | 9/20 s1230001 | 12/20", "a.html"),
        ("ada@example.org 55% bo@example.org 41% cy@example.org 68%", "a.txt"),
        ("Student | Task | Mark Ada | essay | 55 Bo | lab report | 41 Cy | essay | 68", "a.md"),
        ("Matrikelnummer Note 4711001 1,3 4711002 2,7", "liste.pdf"),
        ("Ada Example got 55. Bo Sample scored 41. Cy Instance received 68.", "a.md"),
        (f"{PROSE} Midterm marks: Ada Example 55 Bo Sample 41 Cy Instance 68 {PROSE}", "notes.md"),
        (f"Ada Example: 55. {PROSE[:150]}. Bo Sample: 41. {PROSE[:150]}.", "feedback.docx"),
        (
            "Name | Essay | Exam Ada Example | 55 | 61 Bo Sample | 41 | 38 Cy Instance | 70 | 8",
            "a.md",
        ),
    ],
)
def test_people_with_marks_are_found(text, name):
    assert lists_marks(text, name)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Grades: Participation 10% Field Notebook 25% Midterm Exam 25% Capstone Poster 40%", "syllabus.pdf"),
        ("Grade scale: A 93 A- 90 B+ 87 B 83 C 70 Pass 50", "grades.md"),
        ("Contents Introduction 1 Sampling Theory 5 Digital Filters 12 Fourier Transforms 30", "book.pdf"),
        ("Week 1 Sampling Room 12 Week 2 Filters Room 9 Week 3 Noise Room 12", "plan.txt"),
        ("Office hours: Ada Example 14:00 Bo Sample 9:30 Cy Instance 11:00", "staff.txt"),
        (f"{PROSE} Life expectancy: France 82 Chad 53 Peru 73 {PROSE}", "notes.md"),
        ("", "marks.txt"),
    ],
)
def test_weights_scales_and_contents_are_not_marks(text, name):
    assert not lists_marks(text, name)
