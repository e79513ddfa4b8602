import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from caption_files import srt, vtt
from recordings import GERMAN, ffmpeg

from quoth import Library, LibraryError, UnknownSourceError, progress

WALRUS = srt("The walrus has two tusks.", "It lives on the ice.")
OTTER = srt("The otter floats on its back.")


def found(library, words):
    return [moment.source for moment in library.search(words)]


def add_and_list_transcribed(library, *paths, **options):
    steps = []
    with progress.reporting_to(steps.append):
        report = library.add(*paths, **{"model": "tiny"} | options)
    return report, {step.subject for step in steps if step.activity == "transcribing"}


def test_a_recording_added_twice_touched_copied_or_renamed_is_transcribed_once(library, course, speech):
    talk = shutil.copy(speech, course)
    assert add_and_list_transcribed(library, course)[1]
    os.utime(talk, (0, 0))
    shutil.copy(talk, course / "a copy.m4a")
    report, transcribed = add_and_list_transcribed(library, course)
    assert (transcribed, found(library, "garden")) == (set(), ["course/talk.m4a"])
    (copy,) = report.added
    assert library.transcript(copy) == library.transcript("talk.m4a")

    library.remove(copy)
    (course / "a copy.m4a").unlink()
    shutil.move(talk, course / "café one.m4a")
    assert not add_and_list_transcribed(library, course)[1]
    assert found(library, "garden") == ["course/café one.m4a"]


def test_asking_for_another_recogniser_transcribes_again(library, speech):
    library.add(speech, model="tiny")
    assert not library.add(speech).added
    assert [source.model for source in library.add(speech, model="tiny", exact=True).added] == [
        "tiny (exact)"
    ]


@pytest.mark.parametrize("name", ["talk.srt", "talk.en.vtt", "talk.m4a.srt", "TALK.en-GB.SRT"])
@pytest.mark.parametrize("given", ["folder", "recording", "captions"])
def test_captions_beside_a_recording_are_used_instead(library, course, speech, name, given):
    shutil.copy(speech, course)
    (course / name).write_text(vtt("The walrus has two tusks.") if name.endswith("vtt") else WALRUS)
    path = {"folder": course, "recording": course / "talk.m4a", "captions": course / name}[given]
    assert not add_and_list_transcribed(library, path)[1]
    (source,) = library.sources()
    assert (source.kind, source.path) == ("recording", course / "talk.m4a")
    assert found(library, "walrus") == [source.name]


def test_a_recording_that_comes_after_its_captions_joins_them(library, course, speech):
    (course / "talk.srt").write_text(WALRUS)
    (before,) = library.add(course).added
    shutil.copy(speech, course)
    library.add(course)
    assert [(source.id, source.kind) for source in library.sources()] == [(before.id, "recording")]


def test_the_captions_in_the_language_asked_for_win(library, course, speech):
    shutil.copy(speech, course)
    (course / "talk.de.srt").write_text(srt("Das Walross hat zwei Zähne."))
    (course / "talk.en.srt").write_text(WALRUS)
    assert library.add(course).skipped == (course / "talk.de.srt",)
    assert found(library, "walrus")


@pytest.mark.parametrize("change", [lambda path: path.write_text(""), lambda path: path.unlink()])
def test_a_recording_whose_captions_are_emptied_or_removed_is_transcribed(library, course, speech, change):
    shutil.copy(speech, course)
    (course / "talk.srt").write_text(WALRUS)
    library.add(course)
    change(course / "talk.srt")
    library.add(course, model="tiny")
    assert (found(library, "walrus"), found(library, "garden")) == ([], ["course/talk.m4a"])
    assert not add_and_list_transcribed(library, course)[1]


@pytest.mark.parametrize(
    "change",
    [lambda path: path.write_text(OTTER), lambda path: path.write_text(""), lambda path: path.unlink()],
)
def test_the_old_words_of_changed_captions_are_gone(library, course, change):
    (course / "talk.srt").write_text(WALRUS)
    library.add(course)
    change(course / "talk.srt")
    library.add(course)
    assert not found(library, "walrus")
    assert not any("walrus" in answer.text for answer in library.ask("What has two tusks?").answers)


def test_files_that_swap_their_contents_swap_their_words(library, course):
    for contents in ((WALRUS, OTTER), (OTTER, WALRUS)):
        for name, content in zip(("a.srt", "b.srt"), contents, strict=True):
            (course / name).write_text(content)
        library.add(course)
    assert (found(library, "otter"), found(library, "walrus")) == (["course/a.srt"], ["course/b.srt"])


def test_recordings_that_are_renumbered_are_not_transcribed_again(library, course, speech):
    shutil.copy(speech, course / "1.m4a")
    ffmpeg(course / "2.m4a", "-i", speech, "-t", 3)
    first, second = library.add(course, model="tiny").added
    (course / "2.m4a").rename(course / "3.m4a")
    (course / "1.m4a").rename(course / "2.m4a")
    assert not add_and_list_transcribed(library, course)[1]
    assert [(s.id, s.path.name) for s in library.sources()] == [(first.id, "2.m4a"), (second.id, "3.m4a")]


def test_a_read_only_folder_with_odd_names_is_left_as_it_is(library, course):
    name = "Café <script> '; DROP TABLE sources; --.srt"
    (course / name).write_text(WALRUS)
    course.chmod(0o555)
    library.add(course)
    assert library.ask("'; DROP TABLE sources; -- walrus tusks").answers[0].source == f"course/{name}"
    assert [path.name for path in course.iterdir()] == [name]


def test_a_list_of_terms_is_taken_to_be_in_the_language_of_the_course(library, course):
    (course / "a.srt").write_text(WALRUS)
    (course / "glossary.txt").write_text("pinniped\nodobenid\nvibrissae\nblubber\n" * 10)
    assert [source.language for source in library.add(course).added] == ["en", "en"]


def test_a_missing_recording_is_reported_and_its_words_kept(library, course, speech):
    shutil.copy(speech, course)
    library.add(course, model="tiny")
    (course / "talk.m4a").unlink()
    assert [source.name for source in library.add(course).missing] == ["course/talk.m4a"]
    assert found(library, "garden")


def test_a_recording_that_is_damaged_and_put_back_is_not_transcribed_again(library, course, speech):
    shutil.copy(speech, course)
    library.add(course, model="tiny")
    (course / "talk.m4a").write_text("<html>Sign in</html>")
    assert library.add(course, model="tiny").failed
    assert not found(library, "garden")
    shutil.copy(speech, course)
    assert not add_and_list_transcribed(library, course)[1]
    assert found(library, "garden")


def test_bad_files_fail_alone_and_answers_say_so(library, course):
    (course / "good.srt").write_text(WALRUS)
    (course / "empty.mp4").touch()
    (course / "empty too.mp3").touch()
    (course / "page.mp4").write_text("<html>Sign in</html>")
    report = library.add(course, course / "absent.mp4", model="tiny")
    assert {error.path.name for error in report.failed} == {
        "empty.mp4",
        "empty too.mp3",
        "page.mp4",
        "absent.mp4",
    }
    assert library.ask("How many tusks has a walrus?").searched == (1, 4)


def test_text_can_be_asked_while_recordings_are_transcribed(library, course, speech):
    shutil.copy(speech, course / "a.m4a")
    (course / "z.srt").write_text(WALRUS)
    replies = []

    def ask_once(step):
        if step.activity == "transcribing" and not replies:
            with Library(library.folder) as other:
                replies.append(other.ask("How many tusks has a walrus?"))

    with progress.reporting_to(ask_once):
        library.add(course, model="tiny")
    assert replies[0].searched == (1, 2)
    assert "two tusks" in replies[0].answers[0].text


def test_litter_and_other_programs_files_are_passed_over(course):
    (course / "talk.srt").write_text(WALRUS)
    for name in ("._talk.mp4", "~$book.xlsx", ".DS_Store"):
        (course / name).write_bytes(b"\0\5\x16\7")
    (course / "package.json").write_text('{"name": "site"}')
    (course / "again").symlink_to(course)
    with Library(course / "inside") as library:
        report = library.add(course)
    assert ([s.name for s in report.added], report.failed) == (["course/talk.srt"], ())
    assert report.skipped == (course / "package.json",)


def test_a_library_moved_with_its_course_finds_the_files(tmp_path, course, speech):
    (course / "talk.srt").write_text(WALRUS)
    shutil.copy(speech, course)
    with Library(course / ".quoth") as library:
        library.add(course)
    moved = course.rename(tmp_path / "moved")
    with Library(moved / ".quoth") as library:
        assert [source.path for source in library.sources()] == [moved / "talk.m4a"]
        assert not library.add(moved).added


def test_removing_needs_a_unique_name_and_leaves_the_file(library, course):
    for week, content in (("week1", WALRUS), ("week2", OTTER)):
        (course / week).mkdir()
        (course / week / "talk.srt").write_text(content)
    library.add(course)
    for name in ("talk.srt", "alk.srt", "week1"):
        with pytest.raises(UnknownSourceError):
            library.remove(name)
    library.remove("week1/talk.srt")
    assert (found(library, "walrus"), found(library, "otter")) == ([], ["course/week2/talk.srt"])
    assert (course / "week1/talk.srt").exists()


def test_a_library_of_a_newer_format_is_refused_untouched(tmp_path):
    Library(tmp_path).close()
    file = tmp_path / "library.sqlite"
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = file.read_bytes()
    with pytest.raises(LibraryError, match="format 99"):
        Library(tmp_path)
    assert file.read_bytes() == before


def test_a_file_that_is_no_library_is_refused(tmp_path):
    (tmp_path / "library.sqlite").write_text("These are my notes, and not a database at all.")
    with pytest.raises(LibraryError, match="not a database"):
        Library(tmp_path)


def test_publishing_captions_does_not_publish_a_recording_that_joins_them(library, course, speech):
    (course / "talk.srt").write_text(WALRUS)
    library.publish(library.add(course).added[0])
    shutil.copy(speech, course)
    library.add(course)
    assert not library.sources(published_only=True)


def test_the_captions_that_are_named_win(library, course, speech):
    shutil.copy(speech, course)
    (course / "talk.en.srt").write_text(WALRUS)
    (course / "talk.it.srt").write_text(OTTER)
    library.add(course / "talk.it.srt")
    assert found(library, "otter") == ["talk.m4a"]


def test_short_captions_take_the_language_of_a_course_that_comes_with_them(library, course):
    (course / "a.srt").write_text(srt("Odobenus rosmarus " * 20))
    (course / "b.srt").write_text(srt(GERMAN))
    assert [source.language for source in library.add(course).added] == ["de", "de"]
