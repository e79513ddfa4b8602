"""Publishing, links and corrections belong to a place, and follow its file."""

import shutil

import pytest
from caption_files import srt, vtt
from lms_exports import zipped
from recordings import ffmpeg, generated

from quoth import Library, UnknownSourceError, progress
from quoth.ingest import jobs
from quoth.lectures.model_sets import ENGLISH

LINES = ("The walrus has two tasks and lives on the ice.", "It dives for clams on the floor of the sea.")
MORE = (*LINES, "Its whiskers find them in the dark.")
OTTER = srt("An otter floats on its back and cracks shells with a stone.")
URL = "https://example.org/walrus"


def curate(library, name="talk"):
    library.replace("tasks", "tusks", within=[name])
    library.publish(name)
    library.link(name, URL)


def is_curated(library, name):
    source = library.source(name)
    return (source.published, source.url, "tusks" in library.transcript(source).text) == (True, URL, True)


def tone(path, seconds):
    return ffmpeg(path, *generated("sine", seconds))


@pytest.fixture
def talk(library, course):
    (course / "talk.srt").write_text(srt(*LINES))
    library.add(course)
    curate(library)
    return course / "talk.srt"


def test_a_file_that_is_away_is_in_no_answer_and_gets_everything_back(library, course, talk, tmp_path):
    source = library.source("talk")
    talk.rename(tmp_path / "away")
    assert [each.name for each in library.add(course).missing] == [source.name]
    assert not (library.sources() or library.published.sources() or library.search("walrus"))
    (tmp_path / "away").rename(talk)
    assert not library.add(course).added
    assert is_curated(library, source.id)


def test_a_file_can_be_unpublished_or_removed_while_it_is_away(library, course, talk):
    for take_back in (lambda: library.publish(None, False), lambda: library.remove("talk.srt")):
        library.publish("talk")
        talk.unlink()
        library.add(course)
        take_back()
        talk.write_text(srt(*LINES))
        library.add(course)
        assert library.search("tusks") and not library.published.sources()


def test_a_course_that_moves_alone_takes_its_edited_and_deleted_files_along(library, course, talk, tmp_path):
    (course / "otter.srt").write_text(OTTER)
    (course / "gone.md").write_text("The seal sleeps in the water.")
    library.publish(library.add(course).added)
    moved = course.rename(tmp_path / "moved")
    (moved / "gone.md").unlink()
    (moved / "talk.srt").write_text(srt(*MORE))
    library.add(moved)
    assert [source.name for source in library.published.sources()] == ["moved/otter.srt", "moved/talk.srt"]
    assert is_curated(library, "talk") and not library.search("seal")


@pytest.mark.parametrize("way", ["backup", "download", "vtt", "renumbered"])
def test_a_new_export_keeps_what_the_old_one_had(library, course, talk, way):
    source = library.source("talk")
    if way == "backup":
        talk.rename(course / "old.srt")
        talk.write_text(srt(*MORE))
    elif way == "download":
        (course / "talk (1).srt").write_text(srt(*MORE))
        library.add(course)
        (course / "talk (1).srt").replace(talk)
    elif way == "vtt":
        talk.unlink()
        (talk := course / "talk.vtt").write_text(vtt(*MORE))
    else:
        talk.rename(course / "talk2.srt")
        talk.write_text(OTTER)
        talk = course / "talk2.srt"
    library.add(course)
    assert [(each.id, each.path) for each in library.published.sources()] == [(source.id, talk)]
    assert is_curated(library, source.id)


def test_a_file_that_only_holds_a_deleted_one_does_not_inherit_its_publishing(library, course, talk):
    talk.unlink()
    (course / "talk with answers.srt").write_text(srt(*MORE))
    library.add(course)
    assert not library.published.sources()


def test_a_recording_may_leave_its_captions_and_return_but_not_be_swapped(library, course, tmp_path):
    sound = tone(course / "talk.wav", 2)
    (course / "talk.srt").write_text(srt(*LINES))
    library.add(course, slides=False)
    curate(library)
    for old, new in ((sound, tmp_path / "away"), (tmp_path / "away", sound)):
        old.rename(new)
        assert not library.add(course, slides=False).hidden and is_curated(library, "talk")
    ffmpeg(course / "talk.flac", "-i", sound)
    sound.unlink()
    library.add(course, slides=False)
    assert is_curated(library, "talk.flac") and library.source("talk").is_as_read

    (course / "talk.flac").unlink()
    tone(course / "talk.flac", 5)
    assert not library.source("talk").is_as_read
    assert len(library.add(course, slides=False).hidden) == 1 and not library.published.sources()


def test_a_correction_outlives_the_absence_of_its_captions(library, course, speech):
    shutil.copy(speech, course)
    library.add(course, model="tiny")
    captions = srt(library.transcript("talk").text.replace("garden", "gordon"))
    (course / "talk.srt").write_text(captions)
    library.add(course)
    library.replace("gordon", "orchard")
    library.publish("talk")
    (course / "talk.srt").unlink()
    library.add(course, model="tiny")
    (course / "talk.srt").write_text(captions)
    library.add(course)
    assert library.published.search("orchard")


def test_copies_are_each_in_their_own_scope_share_their_work_and_are_quoted_once(library, course):
    for folder in "ab":
        (course / folder).mkdir()
        (course / folder / "talk.srt").write_text(srt(*LINES))
        (course / folder / "rooms.csv").write_text("Seminar,Room\nOptics,B12\nWaves,B13\n")
    steps = []
    with progress.reporting_to(steps.append):
        assert len(library.add(course).added) == 4
    assert {step.subject for step in steps if step.activity == "indexing"} == {"course/a/talk.srt"}
    assert len(library.search("walrus")) == 1
    assert len(library.ask("Which room is Optics in?").answers[0].rows) == 1
    assert [moment.source for moment in library.search("walrus", within="b")] == ["course/b/talk.srt"]
    library.publish("b")
    assert [moment.source for moment in library.published.search("walrus")] == ["course/b/talk.srt"]
    library.replace("tasks", "tusks", within="b")
    assert library.search("tusks") and "tasks" in library.transcript("a/talk.srt").text


def test_the_files_own_later_edit_wins_over_an_old_correction(library, course):
    notes, text = (
        course / "notes.md",
        "Remember that the final exam is on {} in the main hall, room {}, at nine.",
    )
    notes.write_text(text.format("Monday", 15))
    library.add(course)
    library.replace("Monday", "Tuesday")
    library.replace("15", "16")
    notes.write_text(text.format("Thursday", 15))
    (source,) = library.add(course).added
    assert library.transcript(source).text == text.format("Thursday", 16)
    assert '"Thursday" where a correction said "Tuesday"' in source.warnings[0]


def test_a_file_is_shown_only_as_it_was_read(library, talk):
    talk.touch()
    assert library.source("talk").is_as_read
    talk.write_text(srt(*LINES).replace("two", "ten"))
    assert not library.source("talk").is_as_read


def test_two_folders_of_one_name_stay_apart_and_a_part_keeps_its_courses_name(library, tmp_path):
    for name in ("maths/notes/a.md", "art/notes/a.md"):
        (file := tmp_path / name).parent.mkdir(parents=True)
        file.write_text(f"This is about {name}.")
        library.add(file.parent)
    (tmp_path / "art/notes/b.md").write_text("This came later.")
    library.add(tmp_path / "art/notes/b.md")
    assert [source.name for source in library.sources()] == [
        "notes (art)/a.md",
        "notes (art)/b.md",
        "notes/a.md",
    ]


def test_an_archives_files_are_places_too(library, course):
    pack = zipped(course / "pack.zip", {"week1/talk.srt": srt(*LINES), "otter.srt": OTTER})
    library.add(course)
    curate(library, str(pack / "week1/talk.srt"))
    zipped(pack, {"week1/talk.srt": srt(*MORE)})
    assert [source.name for source in library.add(course).removed] == ["course/pack.zip/otter.srt"]
    pack = pack.rename(course / "renamed.zip")
    library.add(course)
    assert is_curated(library, "course/renamed.zip/week1/talk.srt")
    pack.unlink()
    library.add(course)
    assert not library.sources()


def test_captions_that_join_a_recording_bring_their_corrections_but_do_not_publish_it(library, course):
    (course / "other").mkdir()
    (course / "other/talk.srt").write_text(srt(*LINES))
    (course / "talk.vtt").write_text(vtt(*LINES[1:]))
    tone(course / "talk.wav", 2)
    library.add(course, slides=False)
    curate(library, "talk.srt")
    (course / "talk.vtt").unlink()
    (course / "other/talk.srt").rename(course / "talk.srt")
    library.add(course, slides=False)
    (source,) = library.sources()
    assert (source.kind, source.url, source.published) == ("recording", URL, False) and library.search(
        "tusks"
    )


def test_a_new_reader_reads_again_and_everything_is_kept(library, course, talk, monkeypatch):
    assert not library.add(course).added
    monkeypatch.setattr(jobs, "CAPTION_READER_VERSION", jobs.CAPTION_READER_VERSION + 1)
    assert library.add(course).added and is_curated(library, "talk")
    assert not library.add(course).added


def test_a_file_is_read_again_in_the_encoding_that_an_older_library_did_not_keep(library, course):
    (course / "notes.txt").write_bytes((text := "Это заметки о фильтрах и сигналах.").encode("cp1251"))
    library.add(course, encoding="cp1251", language="en")
    library._store.sources.update(library.source("notes").id, encoding=None, reader="first")
    assert library.add(course).added and library.transcript("notes").text == text


def test_any_add_replaces_the_vectors_of_an_older_embedder(library, talk, tmp_path):
    library._store.query("UPDATE vectors SET model = 'english 0'")
    (tmp_path / "otter.srt").write_text(OTTER)
    library.add(tmp_path / "otter.srt")
    assert library._store.query("SELECT model FROM vectors") == [(ENGLISH.embedder_id,)] * 2


def test_a_documents_table_can_be_asked_and_goes_with_it(library, course):
    table = "| Seminar | Room |\n|---|---|\n| Optics | B12 |\n| Waves | B13 |\n| Heat | C4 |\n"
    (course / "plan.md").write_text(f"# Seminars\n\n{table}")
    library.add(course)
    assert [sheet.columns for sheet in library.everything.sheets("plan")] == [("Seminar", "Room")]
    assert "B13" in library.ask("Which room is Waves in?").answers[0].text
    (course / "plan.md").write_text("There are no seminars.")
    library.add(course)
    assert not library.everything.sheets("plan")


def test_a_large_share_of_unread_files_is_remembered_until_they_go(library, course, talk):
    for name in ("one.key", "two.key", "photo.png"):
        (course / name).write_text("x")
    assert sorted(library.add(course).passed_over.values()) == ["pictures", *["slides in other formats"] * 2]
    assert library.ask("What is a narwhal?").unread == (2, 3)
    for file in course.glob("*.key"):
        file.unlink()
    library.add(course)
    assert library.ask("What is a narwhal?").unread is None


def test_a_confined_library_knows_only_its_folder(library, course, talk):
    (course / "b").mkdir()
    (course / "b/otter.srt").write_text(OTTER)
    library.add(course)
    confined = library.confined("course/b")
    assert not (confined.search("walrus") or confined.corrections() or confined.published.sources())
    for change in (confined.remove, lambda name: confined.publish(name, False)):
        with pytest.raises(UnknownSourceError):
            change(str(talk))
    made = confined.replace("stone", "rock")
    assert [each.name for each in confined.publish(None).changed] == ["course/b/otter.srt"]
    assert confined.undo().id == made.id and is_curated(Library(library.folder), "talk")
