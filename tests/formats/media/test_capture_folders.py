"""The files of one lecture, as capture systems name them, are one source."""

import shutil

import av
import pytest
from caption_files import srt, vtt
from recordings import GERMAN, PICTURE, SILENCE, ffmpeg, generated, speak

from quoth.formats.media.playable import Playables
from quoth.ingest.discover import discover
from quoth.types.source import Kind, Source, State

ZOOM = "GMT20260914-130005_Recording"
CUES = (0.2, 3, "Every morning the children go to the library."), (3, 6, "After dinner they listen to music.")
TEXTS = {
    "vtt": vtt(*CUES),
    "srt": srt(*CUES),
    "hour": vtt((0, 3600, "Another lecture.")),
    "plain": "Every morning the children go to the library.",
    "chat": "00:01:02\tAda Example:\tIs this on the exam?\n",
    "empty": "",
    "page": "<html>Sign in</html>",
}


@pytest.fixture(scope="module")
def media(tmp_path_factory):
    folder = tmp_path_factory.mktemp("media")
    speech, picture = speak(folder / "speech.wav"), generated(PICTURE, 7)
    other = speak(
        folder / "other.wav", "Well, no. A wave, as such, moves energy; the water itself stays put."
    )
    return {
        "video": ffmpeg(folder / "video.mp4", *picture, "-i", speech, "-af", "apad", "-t", 7),
        "far": ffmpeg(
            folder / "far.mp4", *picture, "-i", speech, "-af", "adelay=400,volume=0.2,apad", "-t", 7
        ),
        "sound": ffmpeg(folder / "sound.m4a", "-i", speech, "-af", "apad", "-t", 7),
        "other": ffmpeg(folder / "other.mp4", *picture, "-i", other, "-af", "apad", "-t", 7),
        "longer": ffmpeg(
            folder / "longer.mp4", *generated(PICTURE, 30), "-i", speech, "-af", "apad=whole_dur=7"
        ),
        "trackless": ffmpeg(folder / "trackless.mp4", *picture),
        "muted": ffmpeg(folder / "muted.mp4", *picture, *generated(SILENCE, 7)),
    }


@pytest.fixture
def sources(tmp_path, media):
    """Makes the files, and gives each source's name with that of its captions."""

    def found(files, *named, **options):
        for name, content in files.items():
            if content in media:
                shutil.copy(media[content], tmp_path / name)
            else:
                (tmp_path / name).write_text(TEXTS[content])
        items = discover([tmp_path / name for name in named] or [tmp_path], **options).items
        return {item.path.name: item.captions and item.captions.name for item in items}

    return found


@pytest.mark.parametrize(
    "files",
    [
        {
            f"{ZOOM}_1920x1080.mp4": "video",
            f"{ZOOM}.transcript.vtt": "vtt",
            f"{ZOOM}.m4a": "sound",
            f"{ZOOM}_gallery_1920x1080.mp4": "video",
            f"{ZOOM}.cc.vtt": "vtt",
            f"{ZOOM}newChat.txt": "chat",
            f"{ZOOM}.txt": "chat",
        },
        {
            "video1234567.mp4": "video",
            "closed_caption.txt": "srt",
            "audio1234567.m4a": "sound",
            "chat.txt": "chat",
        },
        {"Lecture 3_default.mp4": "video", "Lecture 3_Captions_English (United States).txt": "srt"},
        {"Lecture 4 (Source).mp4": "video", "Lecture 4.srt": "srt"},
        {"hd1.mp4": "video", "transcript.vtt": "vtt", "hd2.mp4": "trackless", "transcript.txt": "plain"},
        {"screen.mp4": "far", "Tides-transcript.vtt": "vtt", "camera.mp4": "video"},
        {"presenter.mp4": "video", "captions.vtt": "vtt", "presentation.mp4": "muted", "episode.xml": "page"},
        {"talk.m4a": "sound", "talk.vtt": "vtt", "talk.mp4": "trackless"},
        {"talk.mp4": "trackless", "talk.vtt": "vtt"},
        {"Tides.mp4": "video", "transcript.vtt": "vtt"},
        {"a_720p.mp4": "longer", "a.vtt": "vtt", "a.m4a": "sound"},
        {"Mare\u0301es.mp4": "video", "Mar\xe9es_fr.vtt": "vtt"},
    ],
    ids=lambda files: next(iter(files)),
)
def test_a_lecture_is_one_source_with_its_captions(sources, files):
    recording, captions, *_ = files
    assert sources(files) == {recording: captions}
    named = [name for name in files if name != "episode.xml"]
    assert sources({}, *named) == sources({}, captions) == {recording: captions}


def test_two_views_without_captions_are_transcribed_once_and_the_silent_one_has_the_slides(sources, tmp_path):
    assert sources({"presenter.mp4": "video", "presentation.mp4": "muted"}) == {"presenter.mp4": None}
    (item,) = discover([tmp_path]).items
    assert item.parts == (item.screen,) == (tmp_path / "presentation.mp4",)


@pytest.mark.parametrize(
    "files",
    [
        {"hd1.mp4": "video", "hd2.mp4": "other"},
        {"talk.m4a": "sound", "talk.mp4": "other"},
        {"Lecture 1_default.mp4": "video", "Lecture 10.srt": "srt", "Lecture 2_default.mp4": "video"},
        {"C++ (Source).mp4": "video", "C.srt": "srt"},
        {"Tides.mp4": "video", "transcript.vtt": "hour"},
        {"Tides.mp4": "video", "Waves.mp4": "other", "transcript.vtt": "vtt"},
        {"talk.mp4": "video", "talk.txt": "plain", "Fireside chat.txt": "plain"},
        {"talk.mp4": "trackless", "talk transcript.txt": "plain"},
    ],
    ids=" ".join,
)
def test_files_that_only_look_alike_stay_apart(sources, files):
    assert sources(files) == dict.fromkeys(files)


def test_a_break_in_the_middle_does_not_make_a_recording_silent(sources, tmp_path, media):
    pause = "volume=0:enable='between(t,15,45)'"
    ffmpeg(tmp_path / "audio.m4a", "-stream_loop", 9, "-i", media["sound"], "-af", pause, "-t", 60)
    ffmpeg(tmp_path / "screen.mp4", *generated(PICTURE, 60))
    assert sources({}) == {"audio.m4a": None}


def test_zooms_two_transcripts_are_one_source_without_their_recording(sources):
    assert sources({f"{ZOOM}.cc.vtt": "vtt", f"{ZOOM}.transcript.vtt": "vtt"}) == {
        f"{ZOOM}.transcript.vtt": None
    }


def test_which_language_is_read(sources, tmp_path):
    files = {"a.mp4": "video", "a.de.vtt": "vtt", "a.en.vtt": "vtt", "a_Captions_Spanish.txt": "srt"}
    assert sources(files)["a.mp4"] == "a.en.vtt"
    assert sources({}, in_use={tmp_path / "a.de.vtt"})["a.mp4"] == "a.de.vtt"
    assert sources({}, language="es", in_use={tmp_path / "a.de.vtt"})["a.mp4"] == "a_Captions_Spanish.txt"
    assert sources({}, "a.de.vtt", language="es")["a.mp4"] == "a.de.vtt"
    assert sources({"a.it-orig.vtt": "vtt"})["a.mp4"] == "a.it-orig.vtt"


def test_the_language_that_is_spoken_is_read(sources, tmp_path):
    speak(tmp_path / "a.wav", GERMAN, "de")
    assert sources({"a.de.vtt": "vtt", "a.en.vtt": "vtt"}) == {"a.wav": "a.de.vtt"}


@pytest.mark.parametrize("content", ["empty", "page"])
def test_useless_captions_displace_no_good_ones(sources, content):
    files = {"a.mp4": "video", "a.en.vtt": "vtt", "a.srt": content}
    assert sources(files) == sources({}, "a.srt") == {"a.mp4": "a.en.vtt"}


def playable(path):
    source = Source(1, path.name, path, Kind.RECORDING, State.READY)
    return Playables(path.parent / "copies").make(source, sound_only=False)


def test_a_video_without_sound_is_played_beside_its_captions(media):
    assert playable(media["trackless"]) == (media["trackless"], "video/mp4")


@pytest.mark.parametrize("name", ["hevc.mkv", "hevc.mp4"])
def test_hevc_is_served_under_the_tag_that_safari_plays(tmp_path, media, name):
    path = ffmpeg(
        tmp_path / name,
        "-i",
        media["video"],
        "-t",
        1,
        "-s",
        "64x64",
        "-c:v",
        "libx265",
        "-x265-params",
        "log-level=none",
    )
    with av.open(playable(path).path) as copy:
        assert copy.streams.video[0].codec_context.codec_tag == "hvc1"
        assert next(copy.decode(video=0)).width == 64
