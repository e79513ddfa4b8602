import os
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from quoth import Library, LibraryError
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


DYING = """
import os, sys
from quoth import Library
from quoth.store import migrations
upgrade = migrations.upgrade
def upgrade_and_die(connection, version):
    connection.execute("PRAGMA cache_size = 1")  # So that the unfinished work reaches the disk.
    upgrade(connection, version)
    os._exit(9)
migrations.upgrade = upgrade_and_die
Library(sys.argv[1])
"""


def test_a_kill_during_the_upgrade_leaves_the_library_as_it_was(tmp_path):
    def dump():
        with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
            return [*connection.execute("PRAGMA user_version"), *connection.iterdump()]

    shutil.copy(FORMATS / "1.sqlite", tmp_path / FILE_NAME)
    before = dump()
    assert subprocess.run([sys.executable, "-c", DYING, tmp_path], check=False).returncode == 9
    assert dump() == before


@pytest.fixture
def no_write_access(monkeypatch, tmp_path):
    """Root may write anywhere, so the answer is given here and the tests see that nothing is written."""

    def allows(path, mode, access=os.access):
        return access(path, mode) and not (mode == os.W_OK and Path(path).is_relative_to(tmp_path))

    return lambda: monkeypatch.setattr(os, "access", allows)


@pytest.mark.parametrize("version", [KEPT[0], KEPT[-1]])
def test_a_read_only_library_is_asked_and_left_as_it_is(tmp_path, no_write_access, version):
    file = shutil.copy(FORMATS / f"{version}.sqlite", tmp_path / FILE_NAME)
    no_write_access()
    with Library(tmp_path) as library:
        assert library.search("tusks")
        for change in (lambda: library.add(tmp_path), lambda: library.publish("notes.md"), library.check):
            with pytest.raises(LibraryError, match="read-only"):
                change()
    assert (
        list(tmp_path.iterdir()) == [file]
        and file.read_bytes() == (FORMATS / f"{version}.sqlite").read_bytes()
    )


def test_a_reader_without_write_access_sees_what_the_owner_takes_back(tmp_path, no_write_access):
    shutil.copy(FORMATS / f"{KEPT[-1]}.sqlite", tmp_path / FILE_NAME)
    owner = Library(tmp_path)
    owner._store.query("PRAGMA journal_mode = WAL")
    owner.close()
    no_write_access()
    with Library(tmp_path) as reader, owner:
        assert reader.published.search("tusks")
        owner.publish(None, False)
        assert not reader.published.search("tusks")


def test_an_sqlite_that_is_too_old_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(LibraryError, match=r"needs SQLite 3\.33"):
        Library(tmp_path)
