import io
from itertools import count

import av
import numpy as np
import pytest
from commands import quoth_here, serving
from recordings import PICTURE, SILENCE, ffmpeg, generated, samples_of

from quoth.errors import UsageError
from quoth.web.uploads import Arrival, Uploads, safe_name


def captions(text):
    return f"WEBVTT\n\n00:00.500 --> 00:04.000\n{text}\n".encode()


def said(client, job):
    return client.get(f"/api/sources/{job['source_id']}/export?format=txt").text


@pytest.fixture
def keep(tmp_path):
    """Stores a batch of files, and gives the whole folder afterwards."""
    uploads, numbers = Uploads(tmp_path), count()

    def store(files):
        with uploads.landing() as folder:
            arrivals = [Arrival(name, folder / str(next(numbers))) for name in files]
            for arrival in arrivals:
                arrival.content.write_text(files[arrival.name])
            uploads.keep(arrivals)
        return {path.name: path.read_text() for path in uploads.folder.iterdir() if path.is_file()}

    return store


def test_a_second_file_of_one_name_is_numbered_with_its_captions(keep):
    assert keep({"talk.mp4": "a"}) == keep({"talk.mp4": "a"}) == {"talk.mp4": "a"}
    both = {"talk.mp4": "a", "Talk (2).mkv": "b", "Talk (2).en.vtt": "b's"}
    assert keep({"talk.en.vtt": "b's", "Talk.mkv": "b"}) == both
    assert keep({"talk.srt": "late"}) == both | {"Talk (2).srt": "late"}


def test_corrected_captions_pair_and_the_earlier_are_kept(keep):
    keep({"talk.mp4": "a", "talk.vtt": "old"})
    assert keep({"talk.vtt": "new"}) == {"talk.mp4": "a", "talk.vtt": "new", "talk.vtt.1.bak": "old"}


def test_names_stay_in_the_folder():
    assert [safe_name(name) for name in ("../../a.txt", "C:\\x\\b.SRT", ".c<d>.md")] == [
        "a.txt",
        "b.SRT",
        "c_d_.md",
    ]
    for name in ("run.exe", "..", "", "x" * 300 + ".txt"):
        with pytest.raises(UsageError):
            safe_name(name)


def test_two_uploads_of_one_name_are_both_kept_and_removed_apart(owner, served_library):
    (first,) = owner.add({"week.txt": b"Otters hold hands."})
    (second,) = owner.add({"week.txt": b"Herons stand still."})
    assert "week (2).txt" in second["notes"][0]
    assert (said(owner, first), said(owner, second)) == ("Otters hold hands.\n", "Herons stand still.\n")
    owner.delete(f"/api/sources/{first['source_id']}")
    assert [path.name for path in (served_library / "quoth-uploads").glob("*.txt")] == ["week (2).txt"]


def test_late_captions_take_the_place_of_transcribing(owner, speech, served_library):
    (hearing,) = owner.send_files({"talk.wav": speech.read_bytes()}).json()
    (job,) = owner.add({"talk.en.vtt": captions("Pelicans fly in lines.")})
    owner.finished([hearing["id"]])
    assert (job["name"], said(owner, job)) == ("talk.wav", "Pelicans fly in lines.\n")
    assert "talk.en.vtt" not in owner.sources()
    owner.delete(f"/api/sources/{job['source_id']}")
    assert not list((served_library / "quoth-uploads").glob("talk*"))


def test_a_job_is_cancelled_with_its_upload(owner, examples, served_library):
    (job,) = owner.send_files({"long.mp3": (examples / "course/week2/filters.mp3").read_bytes() * 8}).json()
    assert owner.ask("What is aliasing?")["answered"]
    assert owner.delete(f"/api/jobs/{job['id']}").status_code == 204
    assert "long.mp3" not in owner.sources() and not list(served_library.rglob("long.mp3"))


def test_a_copy_of_a_source_leaves_no_file(owner, served_library, examples):
    (job,) = owner.add({"copy.md": (examples / "course" / "notes.md").read_bytes()})
    assert "course/notes.md" in job["notes"][0]
    assert not (served_library / "quoth-uploads" / "copy.md").exists()


def test_removing_a_source_from_elsewhere_leaves_its_file(owner, served_library, tmp_path):
    (tmp_path / "mine.csv").write_text("Bird,Legs\nEmu,2\n")
    quoth_here("add", tmp_path / "mine.csv", "--library", served_library)
    assert owner.delete(f"/api/sources/{owner.sources()['mine.csv']['id']}").status_code == 204
    assert (tmp_path / "mine.csv").exists() and "mine.csv" not in owner.sources()


def test_a_form_that_is_cut_off_adds_nothing(owner):
    body = b'--x\r\nContent-Disposition: form-data; name="files"; filename="half.txt"\r\n\r\nOnly half of'
    reply = owner.post(
        "/api/uploads", content=body, headers={"Content-Type": "multipart/form-data; boundary=x"}
    )
    assert reply.status_code == 422 and "half.txt" not in owner.sources()


def test_a_restart_goes_on_with_unfinished_uploads(connect, speech, tmp_path):
    # A folder that holds no model: the job stops short, as when the network is down.
    with serving("--library", tmp_path, "--model", tmp_path) as url, connect(url) as client:
        assert client.add({"talk.wav": speech.read_bytes()})[0]["state"] == "failed"
    with serving("--library", tmp_path) as url, connect(url) as client:
        assert "garden" in said(client, client.finished([1])[0])


def onset(samples):
    return np.argmax(np.abs(samples) > 0.05) / 16000


@pytest.mark.parametrize(
    ("name", "options", "media_type"),
    [
        ("old.wma", "-map 1", "audio/mpeg"),
        ("old.avi", "-map 0 -map 1 -c:v mpeg4 -c:a ac3 -ar 48000", "audio/mpeg"),
        ("mute.mkv", "-map 0 -map 1 -c:v libx264 -c:a ac3 -ar 48000", "video/mp4"),
        ("late.ts", "-map 0 -map 1 -c:v libx264 -bf 0 -output_ts_offset 100", "video/mp4"),
        ("second-track.mp4", "-map 0 -map 2 -map 1 -c:v libx264", "video/mp4"),
    ],
)
def test_what_browsers_cannot_play_is_heard_on_time(
    owner, speech, served_library, tmp_path, name, options, media_type
):
    inputs = [*generated(PICTURE, 8), "-i", speech, *generated(SILENCE, 8)]
    recording = ffmpeg(tmp_path / name, *inputs, *options.split(), "-af", "adelay=1000")
    (job,) = owner.add({name: recording.read_bytes(), f"{name}.vtt": captions(f"This is {name}.")})
    reply = owner.get(f"/api/sources/{job['source_id']}/media")
    assert reply.headers["content-type"] == media_type
    assert onset(samples_of(io.BytesIO(reply.content))) == pytest.approx(
        1 + onset(samples_of(speech)), abs=0.15
    )
    with av.open(io.BytesIO(reply.content)) as played:
        assert len(played.streams.audio) == 1
        for picture in played.streams.video:
            assert next(played.decode(picture)).time < 0.2
    cache = served_library / "cache" / "playable"
    assert list(cache.glob(f"{job['source_id']}-*"))
    owner.delete(f"/api/sources/{job['source_id']}")
    assert not list(cache.glob(f"{job['source_id']}-*"))
