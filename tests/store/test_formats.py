import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from quoth import Library
from quoth.store.database import FILE_NAME

FORMATS = Path(__file__).parent / "formats"
KEPT = sorted(int(file.stem) for file in FORMATS.glob("*.sqlite"))


def layout(file):
    """The columns of each table, but for those that hold a sheet."""
    with closing(sqlite3.connect(file)) as connection:
        return connection.execute(
            """SELECT t.name, c.name, c.type FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
            WHERE t.type = 'table' AND t.name NOT GLOB 'sheet_*' AND t.name NOT GLOB 'sqlite_*'
            ORDER BY 1, 2"""
        ).fetchall()


@pytest.mark.parametrize("version", KEPT)
def test_a_change_of_layout_is_a_new_format_that_every_older_one_reaches(library, tmp_path, version):
    kept = shutil.copy(FORMATS / f"{version}.sqlite", tmp_path / FILE_NAME)
    Library(tmp_path).close()
    assert layout(library.folder / FILE_NAME) == layout(kept)


@pytest.mark.parametrize("version", KEPT)
def test_a_library_of_every_format_opens_whole(tmp_path, version):
    shutil.copy(FORMATS / f"{version}.sqlite", tmp_path / FILE_NAME)
    with Library(tmp_path) as library:
        kinds = {"recording": 3, "captions": 2, "text": 1, "slides": 1, "table": 3, "domain": 1}
        assert Counter(source.kind for source in library.sources()) == kinds
        assert [library.source(name).state for name in ("empty", "unfinished")] == ["failed", "pending"]
        (published,) = library.sources(published_only=True)
        assert published.url == "https://example.org/walrus"

        heard = library.transcript("sampling").words[0]
        assert heard.text == "Welcome" and heard.start < heard.end and 0 < heard.confidence <= 1
        assert library.transcript(published).words[0].speaker == "Ada Example"
        assert [moment.on_screen for moment in library.search("Kotelnikov")] == [True]
        assert [moment.page for moment in library.search('"every nth sample"')] == [2]
        assert "small amount of noise" in library.ask("What is dither?", within="notes.md").answers[0].text
        assert library.ask("Who marks the lab report?").answers[0].rows

        assert [(c.new, c.changes[0].source_id) for c in library.corrections()] == [
            ("tusks", published.id),
            ("fur", None),
        ]
        library.undo(1)
        assert library.transcript(published).text == "The walrus has two tasks."
        assert not [each for each in library.check(models=False).repaired if "damaged" in each]
