import io

import av
import httpx
import numpy as np
import pytest
from browsing import assert_accessible, drop, enter
from commands import quoth_here, serving
from playwright.sync_api import expect
from recordings import PICTURE, SILENCE, TONES, ffmpeg, generated, samples_of


def captions(text):
    return f"WEBVTT\n\n00:00.500 --> 00:04.000\n{text}\n".encode()


def said(client, job):
    return client.get(f"/api/sources/{job['source_id']}/export?format=txt").text


def uploaded(client):
    return {each["source"]: each for each in client.get("/api/sources").json() if each["uploaded"]}


def sound(folder, seconds, name="sound.mp3"):
    return ffmpeg(folder / name, *generated(TONES, seconds)).read_bytes()


def test_folders_that_are_dropped_together_keep_their_own_captions(page, owner, tmp_path):
    for number, text in enumerate(["Otters hold hands.", "Herons stand still."], 1):
        (week := tmp_path / f"unit{number}").mkdir()
        sound(week, 4 + number, "lecture.mp3")
        (week / "lecture.vtt").write_bytes(captions(text))
    enter(page, owner)
    drop(page, tmp_path / "unit1", tmp_path / "unit2")
    expect(page.locator(".source", has_text="lecture.mp3")).to_contain_text(["with captions"] * 2)
    lectures = {
        name: (round(each["length"]), said(owner, {"source_id": each["id"]}))
        for name, each in uploaded(owner).items()
    }
    assert lectures == {
        "unit1/lecture.mp3": (5, "Otters hold hands.\n"),
        "unit2/lecture.mp3": (6, "Herons stand still.\n"),
    }


def test_the_page_asks_about_a_name_that_is_taken(page, owner, served_library, tmp_path):
    def send(day):
        (tmp_path / "fairs.csv").write_text(f"Fair,Date\nBook fair,2027-03-{day}\nFood fair,2027-04-01\n")
        drop(page, tmp_path / "fairs.csv")

    enter(page, owner)
    send(11)
    page.locator(".source", has_text="fairs.csv").get_by_text("How it was read").click()
    expect(page.locator(".sheets[open]")).to_contain_text("2 rows of Fair, Date")
    assert owner.send_files({"fairs.csv": b"Fair,Date\nNone,2027-01-01\n"}).status_code == 409
    send(18)
    expect(page.locator(".job")).to_contain_text("another fairs.csv")
    assert_accessible(page)
    page.get_by_role("button", name="Replace", exact=True).click()
    expect(page.locator(".job[data-state=asking]")).to_have_count(0)
    owner.finished([job["id"] for job in owner.get("/api/jobs").json()])
    assert [row[0] for row in owner.ask("When is the book fair?")["answers"][0]["rows"]] == ["2027-03-18"]
    send(25)
    page.get_by_role("button", name="Keep both").click()
    expect(page.locator(".source", has_text="fairs (2).csv")).to_be_visible()
    send(26)
    page.locator(".job[data-state=asking]").get_by_label("Cancel fairs.csv").click()
    expect(page.locator(".job[data-state=asking]")).to_have_count(0)
    assert set(uploaded(owner)) == {"fairs.csv", "fairs (2).csv"}


def test_captions_sent_again_touch_only_their_own_recording(owner, tmp_path):
    good = captions("Otters hold hands, and they sleep on the water.")
    (first,) = owner.add({"a.mp3": sound(tmp_path, 5), "a.en.vtt": good})
    (second,) = owner.add(
        {"a.mp3": sound(tmp_path, 6), "a.en.vtt": captions("Herons stand still.")}, if_taken="keep_both"
    )
    before = [said(owner, job) for job in (first, second)]
    owner.add({"a.en.vtt": good})
    for damaged in (b"", b"<html>Please sign in</html>"):
        (job,) = owner.add({"a.en.vtt": damaged}, if_taken="replace")
        assert job["state"] == "failed" and job["notes"]
    (job,) = owner.add(
        {"a.de.vtt": captions("Die Otter halten sich an den Händen und schlafen auf dem Wasser.")}
    )
    assert "a.de.vtt" in job["notes"][0]
    assert [said(owner, job) for job in (first, second)] == before and "Herons" in before[1]


def test_a_video_with_the_captions_of_an_earlier_sound_file_plays(owner, tmp_path):
    words = captions("Otters hold hands.")
    owner.add({"a.mp3": sound(tmp_path, 5), "a.vtt": words})
    video = ffmpeg(tmp_path / "a.mp4", *generated(PICTURE, 5), *generated(TONES, 5), "-pix_fmt", "yuv420p")
    (job,) = owner.add({"a.mp4": video.read_bytes(), "a.vtt": words})
    assert owner.get(f"/api/sources/{job['source_id']}/media").headers["content-type"] == "video/mp4"
    assert said(owner, job) == "Otters hold hands.\n"


def test_a_good_file_takes_the_place_of_a_damaged_one(owner):
    assert owner.add({"a.vtt": b"<html>"})[0]["state"] == "failed"
    assert owner.add({"a.vtt": captions("Otters hold hands.")})[0]["state"] == "done"
    assert list(uploaded(owner)) == ["a.vtt"] and "searched" not in owner.ask("What do otters hold?")


def test_an_upload_that_is_being_played_is_not_held_open(owner, served_library, tmp_path):
    long = ffmpeg(tmp_path / "long.wav", *generated(SILENCE, 900)).read_bytes()
    (job,) = owner.add({"long.wav": long, "long.vtt": captions("Hello.")})
    with owner.stream("GET", f"/api/sources/{job['source_id']}/media") as paused:
        pieces = paused.iter_bytes()
        next(pieces)
        assert owner.delete(f"/api/sources/{job['source_id']}").status_code == 204
        assert not list(served_library.rglob("long.*"))
        # Had the server kept the file open, the rest would come.
        with pytest.raises(httpx.RemoteProtocolError):
            list(pieces)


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
