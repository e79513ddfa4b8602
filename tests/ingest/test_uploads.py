from pathlib import Path

import pytest
from caption_files import vtt
from lms_exports import zipped
from recordings import ffmpeg, generated

from quoth.errors import NameTakenError, UsageError
from quoth.ingest.uploads import Arrival, safe_name

WALRUS, OTTER = vtt("The walrus has two tusks."), vtt("The otter floats on its back.")
DEADLINES = "Assessment,Due\nEssay,2027-03-17\nLab report,{}\n"


@pytest.fixture(scope="module")
def media(tmp_path_factory):
    folder = tmp_path_factory.mktemp("media")
    ffmpeg(folder / "a.mp4", *generated("sine", 2), *generated("color=s=64x48", 2))
    for name, seconds in (("a.mp3", 2), ("b.mp3", 9)):
        ffmpeg(folder / name, *generated("sine", seconds))
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def drop(library):
    def drop(files, if_taken=None, add=True):
        with library.uploads.landing() as folder:
            arrivals = [Arrival(name, folder / str(at)) for at, name in enumerate(files)]
            for (_, path), content in zip(arrivals, files.values(), strict=True):
                path.write_bytes(content.encode() if isinstance(content, str) else content)
            uploads = library.uploads.keep(arrivals, if_taken)
        for upload in uploads:
            if add and not upload.refused:
                library.add(upload.path, slides=False)
        return uploads

    return drop


def words(library):
    return {source.name: library.transcript(source).text.split()[1] for source in library.sources()}


def test_folders_that_are_dropped_together_stay_apart(library, drop, media):
    drop({"w1/a.mp3": media["a.mp3"], "w1/a.vtt": WALRUS, "w2/a.mp3": media["b.mp3"], "w2/a.vtt": OTTER})
    assert words(library) == {"w1/a.mp3": "walrus", "w2/a.mp3": "otter"}


def test_a_taken_name_is_asked_about_and_both_can_be_kept(library, drop, media):
    drop({"a.mp3": media["a.mp3"], "a.vtt": WALRUS})
    second = {"A.mp3": media["b.mp3"], "A.vtt": OTTER}
    with pytest.raises(NameTakenError) as raised:
        drop(second)
    assert raised.value.names == list(second) == library.uploads.taken([*second, "b.vtt"])
    drop(second, "keep_both")
    drop({"a.vtt": WALRUS})
    assert words(library) == {"a.mp3": "walrus", "a (2).mp3": "otter"}
    drop({"a.vtt": WALRUS.replace("walrus", "narwhal")}, "replace")
    assert words(library) == {"a.mp3": "narwhal", "a (2).mp3": "otter"}


def test_an_upload_replaces_the_courses_own_file_until_that_changes(library, drop, course):
    def due():
        library.add(course)
        assert [source.name for source in library.sources()] == ["course/due.csv"]
        return library.ask("When is the lab report due?").answers[0].rows[0][0], library.source(
            "due"
        ).published

    (course / "due.csv").write_text(DEADLINES.format("2027-04-01"))
    library.publish(library.add(course).added)
    with pytest.raises(NameTakenError):
        drop({"due.csv": DEADLINES.format("2027-04-08")})
    drop({"due.csv": DEADLINES.format("2027-04-08")}, "replace")
    assert due() == due() == ("2027-04-08", True)
    (course / "due.csv").write_text(DEADLINES.format("2027-04-15"))
    assert due() == due() == ("2027-04-15", True)


@pytest.mark.parametrize("files", [{"a.vtt": ""}, {"a.srt": "<html>Sign in</html>"}, {"a.mp3": "<html>"}])
def test_a_damaged_file_never_displaces_a_good_one(library, drop, media, files):
    drop({"a.mp3": media["a.mp3"], "a.vtt": WALRUS})
    (upload,) = drop(files, "replace")
    assert upload.refused and (library.uploads.folder / "a.mp3").read_bytes() == media["a.mp3"]
    assert not library.add(library.uploads.folder / "a.mp3", slides=False).added


@pytest.mark.parametrize(("first", "second"), [("en", "de"), ("de", "en")])
def test_a_translation_does_not_displace_the_lecturers_words(library, drop, media, first, second):
    drop({"a.mp3": media["a.mp3"], f"a.{first}.vtt": WALRUS})
    (upload,) = drop({f"a.{second}.vtt": OTTER})
    assert words(library) == {"a.mp3": "walrus"} and "not read" in upload.notes[0]


def test_a_video_takes_the_place_of_its_sound_and_all_goes_with_it(library, drop, media):
    drop({"w/a.mp3": media["a.mp3"], "w/a.vtt": WALRUS})
    before = library.source("a.mp3")
    drop({"w/a.mp4": media["a.mp4"], "w/a.vtt": WALRUS})
    assert [(source.id, source.name) for source in library.sources()] == [(before.id, "w/a.mp4")]
    library.remove("a.mp4")
    assert [each.name for each in library.uploads.folder.iterdir()] == [".arriving"]


def test_a_good_file_takes_the_place_of_one_that_failed(library, drop):
    drop({"notes.md": ""})
    assert library.searched() == (0, 1)
    drop({"notes.md": "The walrus has two tusks."})
    assert words(library) == {"notes.md": "walrus"} and library.searched() is None


def test_a_file_that_cannot_be_deleted_while_it_is_open_goes_later(library, drop, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    upload, again = drop({"a.vtt": WALRUS, "b.vtt": OTTER})
    with monkeypatch.context() as patched:
        patched.setattr(Path, "unlink", refuse)
        for name in ("a.vtt", "b.vtt"):
            library.remove(name)
        assert upload.path.exists() and not library.sources()
        drop({"b.vtt": OTTER})
    library.uploads.tidy()
    assert not upload.path.exists() and again.path.exists()


def test_a_confined_librarys_uploads_are_in_its_folder(library, tmp_path):
    (tmp_path / "sent").write_text(WALRUS)
    (upload,) = library.confined("maths").uploads.keep([Arrival("../art/a.vtt", tmp_path / "sent")])
    assert [source.name for source in library.add(upload.path).added] == ["maths/art/a.vtt"]


def send(library, name, content, if_taken=None):
    with library.uploads.landing() as folder:
        (folder / "sent").write_bytes(content.encode() if isinstance(content, str) else content)
        (upload,) = library.uploads.keep([Arrival(name, folder / "sent")], if_taken)
    if not upload.refused:
        library.add(upload.path)
    return upload


def test_one_courses_upload_never_reaches_into_another(library, course, tmp_path):
    (course / "a.vtt").write_text(WALRUS)
    library.publish(library.add(course).added)
    (course / "a.vtt").unlink()
    library.add(course)
    send(library.confined("Bio"), "a.vtt", OTTER)
    send(bio := library.confined("bio"), "a.vtt", WALRUS, "replace")
    assert words(library) == {"Bio/a.vtt": "otter", "bio/a.vtt": "walrus"} and not library.published.sources()

    domain = "[synonyms]\nroom = ['hall']\n"
    packed = zipped(tmp_path / "a.zip", {"a.toml": domain}).read_bytes()
    assert all("domain file" in send(bio, *each).refused for each in (("a.toml", domain), ("a.zip", packed)))


def test_an_uploaded_archive_is_neither_displaced_by_a_damaged_one_nor_written_into(library, tmp_path):
    packed = zipped(tmp_path / "a.zip", {"a.vtt": WALRUS}).read_bytes()
    kept = send(library, "chem.zip", packed).path
    assert send(library, "chem.zip", packed[:40], "replace").refused and kept.read_bytes() == packed
    with pytest.raises(UsageError, match="uploaded as one file"):
        send(library.confined("chem.zip"), "b.vtt", OTTER)


def test_an_answer_that_cites_a_removed_source_comes_back_with_it(library):
    send(library, "a.vtt", WALRUS)
    made = library.classroom.answer("How many tusks?", source="a.vtt", words=range(5))
    library.remove("a.vtt")
    send(library, "a.vtt", WALRUS)
    assert library.classroom.answers() == [made]


def test_names_stay_inside_and_fit_every_file_system():
    assert safe_name("..\\..\\C:/.hidden/nul/a?.vtt") == "C_/hidden/_nul/a_.vtt"
    for name in ("a.exe", "a/" * 20 + "a.vtt", "a" * 300 + ".vtt", ""):
        with pytest.raises(UsageError):
            safe_name(name)
