import sqlite3
from contextlib import closing

import pytest
from caption_files import srt

from quoth import CheckReport, Library


@pytest.fixture
def filled(library, course):
    (course / "talk.srt").write_text(srt("The walrus has two tasks.", "It lives on the ice."))
    (course / "zoo.csv").write_text("Animal,Keeper\nOtter,Ada Example\n")
    library.add(course)
    library.replace("tasks", "tusks")
    library.close()
    return library.folder


def damaged(folder, sql):
    with closing(sqlite3.connect(folder / "library.sqlite")) as connection:
        connection.executescript(sql)
    return Library(folder)


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM passages",
        "DELETE FROM vectors",
        "UPDATE vectors SET codes = zeroblob(length(codes))",
        "UPDATE vectors SET codes = x'00'",
        "DELETE FROM passage_terms",
        "DROP TABLE passage_terms",
        "UPDATE passage_terms_data SET block = zeroblob(length(block)) WHERE id > 10",
        "INSERT INTO passages VALUES (99 << 24, 0, 5)",
        "UPDATE sentences SET text = 'lost'",
    ],
)
def test_what_is_derived_is_rebuilt(filled, damage):
    with damaged(filled, damage) as library:
        report = library.check(models=False)
        assert report.repaired and not report.problems
        assert library.check(models=False) == CheckReport()
        assert [moment.text for moment in library.search("tusks")] == ["The walrus has two tusks."]


@pytest.mark.parametrize("damage", ["UPDATE originals SET details = x'00'", "DROP TABLE sheet_1"])
def test_damaged_words_or_rows_are_read_again_and_corrections_kept(filled, course, damage):
    with damaged(filled, damage) as library:
        assert "add it again" in library.check(models=False).problems[0]
        assert len(library.add(course).added) == 1
        assert library.search("tusks") and library.check(models=False) == CheckReport()


def test_a_missing_file_and_a_damaged_page_are_reported(filled, course):
    (course / "talk.srt").unlink()
    with Library(filled) as library:
        (problem,) = library.check(models=False).problems
    assert "talk.srt is no longer at" in problem

    with closing(sqlite3.connect(filled / "library.sqlite")) as connection:
        ((page,),) = connection.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'originals'")
        ((size,),) = connection.execute("PRAGMA page_size")
    with (filled / "library.sqlite").open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    with Library(filled) as library:
        assert "Restore it from a backup" in library.check(models=False).problems[0]
