import io
import stat
import tarfile
import zipfile

import pytest
from lms_exports import tarred, zipped

from quoth.formats.archives import container
from quoth.formats.archives.unpack import MAX_NESTING


def test_a_zip_is_like_a_folder(tmp_path, found):
    files = {
        "w1/a.mp4": "x",
        "w1/a.vtt": "x",
        "w1/b.png": "x",
        "old.key": "x",
        "__MACOSX/._a.txt": "x",
        "p.json": "{}",
    }
    discovery = found(archive := zipped(tmp_path / "c.zip", files))
    (item,) = discovery.items
    assert (item.name, item.captions.name, item.archive) == ("c.zip/w1/a.mp4", "a.vtt", archive)
    assert discovery.passed_over.keys() == {archive / "w1/b.png", archive / "old.key", archive / "p.json"}
    assert discovery.unread == [archive / "old.key"]


def test_submissions_are_never_unpacked(tmp_path, found):
    (course := tmp_path / "course").mkdir()
    zipped(course / "submissions.zip", {"exampleada_11_22_essay.txt": "SECRET"})
    zipped(course / "essays.zip", {"Ada Example_7_assignsubmission_file_/essay.txt": "SECRET"})
    discovery = found(course)
    assert (discovery.items, set(discovery.passed_over.values())) == ([], {"submissions"})
    assert not list((tmp_path / "store").rglob("*.txt"))


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_no_name_leads_out_of_the_archives_place(tmp_path, found, pack):
    (deep := tmp_path / "a" / "b").mkdir(parents=True)
    names = [
        "../../../up.txt",
        f"{tmp_path}/root.txt",
        "C:\\drive.txt",
        "x/../../y.txt",
        "\x1b[2Jnul.txt",
        "é" * 300 + ".txt",
    ]
    names += ["Same.txt", "same.txt", "same.txt/inner.txt"]
    discovery = found(pack(deep / "c.zip", {name: f"text {at}" for at, name in enumerate(names)}))
    assert sorted(item.path.read_text() for item in discovery.items) == [
        f"text {at}" for at in range(len(names))
    ]
    assert all(item.name.isprintable() for item in discovery.items)
    assert all(path.is_relative_to(tmp_path / "store") for path in tmp_path.rglob("*.txt"))


def test_links_are_not_followed(tmp_path, found):
    (secret := tmp_path / "secret.txt").write_text("SECRET")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        entry = zipfile.ZipInfo("link.txt")
        entry.external_attr = stat.S_IFLNK << 16
        archive.writestr(entry, str(secret))
    with tarfile.open(tmp_path / "a.mbz", "w:gz") as archive:
        entry = tarfile.TarInfo("link.txt")
        entry.type, entry.linkname = tarfile.SYMTYPE, str(secret)
        archive.addfile(entry)
    for name in ("a.zip", "a.mbz"):
        assert found(tmp_path / name).failed[0].cause == "holds nothing that Quoth reads"


def test_a_new_export_touches_only_what_changed(tmp_path, found):
    def stamps(files):
        items = found(zipped(tmp_path / "c.zip", files)).items
        return {item.path: item.path.stat().st_ctime_ns for item in items}

    before = stamps({"same.txt": "1", "edited.txt": "2", "old/gone.txt": "3"})
    after = stamps({"same.txt": "1", "edited.txt": "22"})
    assert {path.name for path in before if before[path] == after.get(path)} == {"same.txt"}
    assert sorted(path.read_text() for path in (tmp_path / "store").rglob("*.txt")) == ["1", "22"]


def test_the_copy_outlasts_a_damaged_export_but_not_a_deleted_one(tmp_path, found):
    (course := tmp_path / "course").mkdir()
    (item,) = found(zipped(course / "c.zip", {"a.txt": "1"})).items
    (course / "c.zip").write_text("PK and no more")
    assert found(course).failed and item.path.exists()
    (course / "c.zip").unlink()
    assert item.path.parent in found(course).folders
    assert not item.path.exists()


def encrypted(data):
    at = data.rindex(b"PK\1\2") + 8
    return data[:at] + b"\1" + data[at + 1 :]


@pytest.mark.parametrize(
    ("pack", "spoil", "cause"),
    [
        (zipped, lambda data: b"", "is empty"),
        (zipped, lambda data: b"<html>Sign in</html>", "is not an archive"),
        (zipped, lambda data: data[:-30], "is damaged or cut off"),
        (zipped, encrypted, "is encrypted"),
        (tarred, lambda data: data[:-30], "is damaged or cut off"),
        (tarred, lambda data: data[:-8] + bytes(8), "is damaged or cut off"),
    ],
)
def test_a_bad_archive_fails_alone_with_its_cause(tmp_path, found, pack, spoil, cause):
    (course := tmp_path / "course").mkdir()
    (course / "notes.txt").write_text("Fine.")
    archive = pack(course / "c.mbz", {"a.txt": "text"})
    archive.write_bytes(spoil(archive.read_bytes()))
    discovery = found(course)
    assert [item.name for item in discovery.items] == ["course/notes.txt"]
    assert [(error.path, error.cause[: len(cause)]) for error in discovery.failed] == [(archive, cause)]


def test_a_damaged_member_fails_alone(tmp_path, found):
    with zipfile.ZipFile(path := tmp_path / "c.zip", "w") as archive:
        archive.writestr("good.txt", "intact")
        archive.writestr("bad.txt", "fragile")
    path.write_bytes(path.read_bytes().replace(b"fragile", b"FRAGILE"))
    discovery = found(path)
    assert [item.name for item in discovery.items] == ["c.zip/good.txt"]
    assert discovery.failed[0].path == path / "bad.txt"


def nested(files):
    return zipped(io.BytesIO(), files).getvalue()


def test_archives_within_archives_share_the_limits(tmp_path, found, monkeypatch):
    monkeypatch.setattr(container, "MIN_ALLOWED_BYTES", 1_000_000)
    monkeypatch.setattr(container, "MAX_FILES", 10)
    large, many = nested({"a.txt": bytes(600_000)}), nested({f"{at}.txt": "x" for at in range(6)})
    for inner, cause in ((large, "unpacks to over"), (many, "limit of 10 files")):
        assert found(zipped(tmp_path / "one.zip", {"a.zip": inner})).items
        discovery = found(zipped(tmp_path / "two.zip", {"a.zip": inner, "b.zip": inner}))
        assert not discovery.items and cause in discovery.failed[0].cause


def test_archives_nest_only_so_deep(tmp_path, found):
    files = {"a.txt": "x"}
    for _ in range(MAX_NESTING):
        files = {"a.txt": "x", "inner.zip": nested(files)}
    discovery = found(zipped(tmp_path / "c.zip", files))
    assert len(discovery.items) == MAX_NESTING
    assert "more than 3 deep" in discovery.failed[0].cause
