import io
import subprocess
import sys

import numpy as np
import pytest
from recordings import PICTURE, TONES, ffmpeg, generated, halved, overwritten, samples_of, speak

from quoth.errors import SourceError, UsageError
from quoth.formats.media.audio import MEDIA_SUFFIXES, SAMPLE_RATE, Recording, name_stretches, probe, read_clip

NEEDS = {
    ".3gp": ["-c:a", "aac"],
    ".mxf": [*generated("color=s=32x32:r=25", 7), "-ar", 48000],
    ".weba": ["-f", "webm"],
}


@pytest.fixture(scope="module")
def speech(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audio")
    return ffmpeg(folder / "s.wav", "-i", speak(folder / "raw.wav"), "-ar", 48000)


def read(path):
    recording = Recording(path)
    return recording, np.concatenate(list(recording.blocks(SAMPLE_RATE)), axis=1)


def loudness(samples):
    """Every 200 ms, which lossy codecs and their delays leave much as it was."""
    return np.abs(samples[: 6 * SAMPLE_RATE]).reshape(-1, 3200).mean(axis=1)


def test_the_suffixes_are_known_without_loading_ffmpeg():
    code = "import sys, quoth.formats.media.audio; sys.exit('av' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


# Few builds of FFmpeg can write AMR.
@pytest.mark.parametrize("suffix", sorted(MEDIA_SUFFIXES - {".amr"}))
def test_every_format_gives_the_same_sound_and_no_warning(speech, tmp_path, suffix):
    recording, samples = read(ffmpeg(tmp_path / f"é s{suffix}", "-i", speech, *NEEDS.get(suffix, [])))
    assert np.corrcoef(loudness(samples[0]), loudness(samples_of(speech)))[0, 1] > 0.7
    assert recording.duration == pytest.approx(probe(speech), abs=0.3)
    assert recording.warnings == []


def test_samples_are_ffmpegs_own(speech, tmp_path):
    expected = np.fromfile(ffmpeg(tmp_path / "raw", "-i", speech, "-ar", SAMPLE_RATE, "-f", "f32le"), "<f4")
    np.testing.assert_allclose(samples_of(speech), expected, atol=1e-3)


@pytest.mark.parametrize("suffix", [".wav", ".mp3", ".flac", ".opus", ".mkv", ".mp4"])
def test_a_file_cut_off_says_so(speech, tmp_path, suffix):
    index_first = ["-movflags", "faststart"] * (suffix == ".mp4")
    recording, _ = read(halved(ffmpeg(tmp_path / f"half{suffix}", "-i", speech, *index_first)))
    assert 2 < recording.duration < 5
    assert "cut off" in recording.warnings[-1]


def test_a_file_cut_off_before_its_index_says_so(speech, tmp_path):
    with pytest.raises(SourceError, match=r"index is missing.*cut off"):
        probe(halved(ffmpeg(tmp_path / "half.mp4", "-i", speech)))


def test_a_length_guessed_from_a_quiet_start_is_no_reason_to_warn(speech, tmp_path):
    file = ffmpeg(tmp_path / "vbr.mp3", "-i", speech, "-af", "adelay=5000", "-q:a", 0, "-write_xing", 0)
    recording, _ = read(file)
    assert probe(file) > recording.duration + 1
    assert recording.warnings == []


@pytest.mark.parametrize("suffix", [".m4a", ".mkv", ".opus", ".flac", ".ts"])
def test_damage_does_not_move_what_follows(speech, tmp_path, suffix):
    file = ffmpeg(tmp_path / f"long{suffix}", "-stream_loop", 3, "-i", speech)
    clean = samples_of(file)
    recording, damaged = read(overwritten(file, file.stat().st_size // 40))
    assert damaged.shape[1] == pytest.approx(len(clean), abs=0.2 * SAMPLE_RATE)
    assert "damaged or missing at 00:1" in recording.warnings[0]


def test_files_joined_end_to_end_play_on(speech, tmp_path):
    first = ffmpeg(tmp_path / "1.ts", "-i", speech)
    second = ffmpeg(tmp_path / "2.ts", "-i", speech, "-ac", 2, "-ar", 32000)
    first.write_bytes(first.read_bytes() + second.read_bytes())
    assert read(first)[0].duration == pytest.approx(2 * probe(speech), abs=0.3)


def test_the_default_track_comes_first(speech, tmp_path):
    tracks = ["-map", 0, "-map", 1, "-disposition:0", 0, "-disposition:1", "default"]
    _, samples = read(ffmpeg(tmp_path / "two.mkv", *generated(TONES, 1), "-i", speech, *tracks))
    assert samples[:, 2 * SAMPLE_RATE :].any(axis=1).tolist() == [True, False]


@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile other.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\nother.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_cannot_open_other_files(speech, tmp_path, monkeypatch, script):
    monkeypatch.chdir(tmp_path)
    ffmpeg(tmp_path / "other.ts", "-i", speech)
    (tmp_path / "list.mp4").write_text(script)
    with pytest.raises(SourceError, match="not audio or video"):
        probe(tmp_path / "list.mp4")


def test_a_recording_past_the_limit_is_refused(tmp_path):
    slow = ["-vf", "setpts=PTS*1000000", "-fps_mode", "passthrough"]
    with pytest.raises(SourceError, match="over 48 hours"):
        probe(ffmpeg(tmp_path / "days.mkv", *generated(PICTURE, 1), *generated(TONES, 1), *slow))


def test_a_clip_is_read_from_memory_up_to_a_limit(speech, tmp_path):
    upload = ffmpeg(tmp_path / "question.webm", "-i", speech, "-live", 1).read_bytes()
    assert len(read_clip(io.BytesIO(upload), 30)) / SAMPLE_RATE == pytest.approx(probe(speech), abs=0.1)
    with pytest.raises(UsageError, match="over 5 seconds"):
        read_clip(io.BytesIO(upload), 5)


@pytest.mark.parametrize("suffix", [".wav", ".mp3", ".ogg", ".m4a", ".webm", ".ts"])
def test_scrambled_bytes_give_sound_or_a_source_error(speech, tmp_path, suffix):
    clean = np.fromfile(ffmpeg(tmp_path / f"s{suffix}", "-i", speech, "-t", 1), np.uint8)
    random = np.random.default_rng(0)
    for reach in [60, 600, len(clean)] * 10:
        data = clean.copy()
        data[random.integers(reach, size=6)] = random.integers(256, size=6)
        try:
            assert np.isfinite(read_clip(io.BytesIO(data.tobytes()), 60)).all()
        except (SourceError, UsageError) as error:
            assert str(error).endswith(".")


def test_many_stretches_are_counted():
    assert name_stretches([(5, 6.2), (6.5, 7.5), (0, 1)]) == "00:00-00:02, 00:05-00:08"
    assert name_stretches([(t, t) for t in range(0, 120, 10)]).endswith("01:30-01:31 and 2 more places")
