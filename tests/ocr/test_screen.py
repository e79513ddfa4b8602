import subprocess
import sys

import pytest
from PIL import Image, ImageDraw, ImageFont
from recordings import SILENCE, ffmpeg, generated, halved

from quoth import progress
from quoth.errors import SourceError
from quoth.ocr import video
from quoth.ocr.video import read_screen
from quoth.types.transcript import Break

pytestmark = pytest.mark.skipif(not video.available(), reason="the ocr extra is not installed")

FILTERS = ["Filters", "Butterworth is flat"]
TALK = [(8, FILTERS), (7, [*FILTERS, "Chebyshev has ripples"]), (0.6, ["Leafed past"]), (6, ["Windows"])]
CAMERA = "testsrc2=s=160x90:r=15[camera];[0]fps=15[slides];[slides][camera]overlay=470:260:shortest=1"
H264 = ("-c:v", "libx264", "-preset", "veryfast", "-pix_fmt", "yuv420p")


def filmed(path, slides, *options):
    """A video of pairs of seconds and lines."""
    script = ""
    for number, (seconds, lines) in enumerate(slides):
        picture = Image.new("RGB", (640, 360), "white")
        for at, line in enumerate(lines):
            font = ImageFont.load_default(22 if at else 32)
            ImageDraw.Draw(picture).text((30, 45 + 55 * at), line, "black", font)
        picture.save(path.with_name(f"{number}.png"))
        script += f"file {number}.png\nduration {seconds}\n"
    listed = path.with_name("slides.txt")
    listed.write_text(f"{script}file {number}.png\n")
    length = sum(seconds for seconds, _ in slides)
    return ffmpeg(path, "-f", "concat", "-i", listed, *generated(SILENCE, length), *options)


def times_of(transcript, text):
    (word,) = [word for word in transcript.words if word.text == text]
    return word.start, word.end


def test_the_example_is_read_with_its_times(examples):
    steps = []
    with progress.reporting_to(steps.append):
        shown = read_screen(examples / "course/week1/sampling.mp4")
    starts = [word.start for word in shown.words if word.opens is Break.SLIDE]
    assert starts == pytest.approx([0, 9.4, 41.6, 64.8, 91.6, 114.8, 138.2], abs=0.5)
    assert times_of(shown, "Kotelnikov") == pytest.approx((41.6, 64.8), abs=0.5)
    assert "Nyquist frequency: half the sampling rate" in shown.text
    assert "·" not in shown.text, "the footer"
    assert not shown.warnings
    assert steps[0].done < steps[-1].done == steps[-1].total


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("camera.mp4", ("-filter_complex", CAMERA, *H264, "-g", 90, "-sc_threshold", 0)),
        ("one-key-frame.mkv", ("-r", 15, *H264, "-g", 9999, "-sc_threshold", 0)),
        ("a-frame-a-slide.mp4", ("-fps_mode", "vfr", *H264)),
        ("late-clock.ts", ("-r", 15, *H264, "-g", 15, "-output_ts_offset", 1000)),
        ("old.avi", ("-vf", "fps=5", "-c:v", "mpeg4", "-q:v", 4, "-bf", 2)),
        ("browser.webm", ("-r", 5, "-c:v", "libvpx", "-deadline", "realtime")),
    ],
)
def test_a_build_up_is_one_slide_however_it_is_encoded(course, name, options):
    shown = read_screen(filmed(course / name, TALK, *options))
    assert shown.text == "Filters Butterworth is flat Chebyshev has ripples Windows"
    assert [word.text for word in shown.words if word.opens is Break.SLIDE] == ["Filters", "Windows"]
    assert times_of(shown, "Butterworth") == pytest.approx((0, 15), abs=1)
    assert times_of(shown, "Chebyshev") == pytest.approx((8, 15), abs=1)
    assert times_of(shown, "Windows") == pytest.approx((15.6, 21.6), abs=1)


def test_a_phone_held_sideways(course):
    stored = filmed(course / "stored.mp4", [(4, FILTERS)], "-vf", "fps=5,transpose=clock", *H264)
    turned = ffmpeg(course / "turned.mp4", "-i", stored, "-c", "copy", "-metadata:s:v", "rotate=90")
    assert read_screen(turned).text == "Filters Butterworth is flat"


def test_a_slide_that_is_shown_again_is_found_at_both_times(course):
    slides = [(6, FILTERS), (6, ["Windows"]), (6, FILTERS)]
    shown = read_screen(filmed(course / "again.mp4", slides, "-r", 5, *H264))
    assert [word.start for word in shown.words if word.text == "Filters"] == pytest.approx([0, 12], abs=0.5)


def test_a_pointer_over_a_line_does_not_repeat_it_but_a_new_number_does():
    from quoth.formats.documents.layout import Line
    from quoth.ocr.showings import Showing, slides_of

    def texts(*readings):
        showings = (Showing(at, at + 1, [Line(text, 0, 0.3, 1, 0.4)]) for at, text in enumerate(readings))
        return [(block.text, block.start) for slide in slides_of(showings) for block in slide.blocks]

    line = "A telephone takes 8 thousand samples"
    assert texts(line.replace("ph", "p"), line) == [(line, 0)]
    assert texts(line, line.replace("8", "9")) == [(line, 0), (line.replace("8", "9"), 1)]


def test_work_is_bounded_when_the_screen_keeps_changing(course, monkeypatch):
    from quoth.ocr import slides as screen_slides

    monkeypatch.setattr(screen_slides, "WORK_SAVED", 1)
    monkeypatch.setattr(screen_slides, "WORK_PER_SECOND", 0)
    words = ["Sampling", "means", "measuring", "signals", "regularly"]
    typing = [(3, ["Notes", " ".join(words[:count])]) for count in range(1, 6)]
    shown = read_screen(filmed(course / "typing.mp4", typing, "-r", 5, *H264))
    assert shown.text == f"Notes {' '.join(words)}"
    assert shown.warnings[0].startswith("3 change(s) on screen were not read")


def test_sound_cover_art_and_film_have_no_words(course):
    filmed(course / "slides.mp4", [(2, FILTERS)], "-r", 5, *H264)
    sound = ffmpeg(course / "sound.mp3", *generated(SILENCE, 3))
    covered = ffmpeg(course / "covered.mp3", "-i", sound, "-i", course / "0.png", "-map", 0, "-map", 1)
    film = ffmpeg(
        course / "film.mp4", *generated("mandelbrot=s=160x90:r=5", 8), *generated(SILENCE, 8), *H264
    )
    assert [read_screen(path).words for path in (sound, covered, film)] == [()] * 3


def test_a_video_that_is_cut_off_gives_what_there_is(course):
    path = halved(filmed(course / "cut.ts", TALK, "-filter_complex", CAMERA, *H264))
    assert read_screen(path).text.startswith("Filters Butterworth is flat")


def test_a_playlist_opens_nothing(course):
    filmed(course / "other.mp4", [(2, FILTERS)], "-r", 5, *H264)
    (course / "list.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")
    with pytest.raises(SourceError, match="not audio or video"):
        read_screen(course / "list.mp4")


def test_reading_prints_nothing_and_opens_no_socket(course):
    script = """import sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and print(event))
from quoth.ocr.video import read_screen
assert read_screen(sys.argv[1]).words"""
    path = filmed(course / "slides.mp4", [(2, FILTERS)], "-r", 5, *H264)
    done = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
