import shutil

import pytest
from caption_files import srt
from recordings import PICTURE, SILENCE, ffmpeg, generated
from reportlab.pdfgen.canvas import Canvas

from quoth import Library
from quoth.lectures.index.passages import passages
from quoth.lectures.index.sentences import split
from quoth.ocr import video
from quoth.store import Store
from quoth.types.transcript import Break, Word

SAID = [
    (1, 8, "Today we will see how a sound becomes a list of numbers."),
    (11, 19, "Sampling means measuring a signal at regular intervals."),
    (21, 29, "Aliasing is what happens when a signal is sampled too slowly."),
]
SHOWN = [
    "Welcome",
    "The sampling theorem is also called the Kotelnikov theorem",
    "Aliasing: sampled too slowly",
]
needs_ocr = pytest.mark.skipif(not video.available(), reason="the ocr extra is not installed")


def deck(path, *pages):
    canvas = Canvas(str(path), (720, 405))
    for text in pages:
        canvas.setFontSize(22)
        canvas.drawString(30, 250, text)
        canvas.showPage()
    canvas.save()
    return path


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    """A captioned video with a slide every ten seconds, and its library."""
    import pypdfium2

    scratch, course = tmp_path_factory.mktemp("film"), tmp_path_factory.mktemp("course")
    for number, page in enumerate(pypdfium2.PdfDocument(deck(scratch / "deck.pdf", *SHOWN))):
        page.render().to_pil().resize((720, 404)).save(scratch / f"{number}.png")
    inputs = "-framerate", 0.1, "-i", scratch / "%d.png", *generated(SILENCE, 30)
    ffmpeg(course / "talk.mp4", *inputs, "-r", 2, "-pix_fmt", "yuv420p")
    (course / "talk.srt").write_text(srt(*SAID))
    with Library(course / ".quoth") as library:
        assert [source.path.name for source in library.add(course).slides_read] == ["talk.mp4"]
    return course


@pytest.fixture
def lecture(filmed, tmp_path):
    with Library(shutil.copytree(filmed, tmp_path / "copy") / ".quoth") as library:
        yield library


def test_a_slide_file_is_cited_by_page_and_a_damaged_one_fails_alone(library, course):
    deck(course / "deck.pdf", "Welcome to the course.", "Dither is noise that is added before rounding.")
    (course / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    report = library.add(course)
    assert ([s.kind for s in report.added], [e.path.name for e in report.failed]) == (
        ["slides"],
        ["broken.pdf"],
    )
    (moment,) = library.search("dither")
    assert (moment.to_json()["page"], moment.start, moment.before) == (2, None, "")
    assert library.ask("What is dither?").answers[0].page == 2
    assert not library.search("course dither")


def test_no_sentence_or_passage_runs_across_slides():
    words = [
        Word(text, opens=Break.NONE if at % 3 else Break.SLIDE)
        for at, text in enumerate(["a", "b", "c", "d", "e", "f"])
    ]
    assert [[s.text for s in run] for run in passages(split(words, "en"))] == [["a b c"], ["d e f"]]


@needs_ocr
def test_words_on_screen_are_found_under_the_recording_and_kept_apart(lecture):
    (source,) = lecture.sources()
    (moment,) = lecture.search("Kotelnikov")
    assert (moment.source, moment.source_id, moment.to_json()["on_screen"]) == (source.name, source.id, True)
    assert 9 <= moment.start < 20
    best = lecture.ask("What is the sampling theorem also called?").answers[0]
    assert best.on_screen and "Kotelnikov" in best.text
    assert lecture.ask("Who is Kotelnikov?").answered and not lecture.ask("Who is Shannon?").answered
    assert "Kotelnikov" in lecture.transcript(source, on_screen=True).text
    assert "Kotelnikov" not in lecture.export(source) and lecture.searched() is None


@needs_ocr
def test_a_slide_does_not_displace_the_speech_that_it_repeats(lecture):
    best = lecture.ask("What is aliasing?").answers[0]
    assert not best.on_screen and SAID[2][2] in best.text


@needs_ocr
def test_a_slide_change_ends_a_spoken_passage(lecture):
    store = Store(lecture.folder)
    assert store.passages.spans(lecture.sources()[0].id) == [range(12), range(12, 20), range(20, 31)]
    store.close()


@needs_ocr
def test_words_on_screen_follow_their_recording(lecture):
    course = lecture.folder.parent
    (course / "other.srt").write_text(srt("Something else."))
    lecture.add(course)
    for suffix in ("mp4", "srt"):
        (course / f"talk.{suffix}").rename(course / f"first.{suffix}")
    assert not lecture.add(course).slides_read
    assert [moment.source for moment in lecture.search("Kotelnikov")] == ["copy/first.mp4"]
    assert not lecture.search("Kotelnikov", within="other") + lecture.search(
        "Kotelnikov", published_only=True
    )
    lecture.publish("first")
    assert lecture.search("Kotelnikov", published_only=True)
    lecture.remove("first")
    assert not lecture.search("Kotelnikov") and not lecture.check(models=False).repaired
    assert not lecture.add(course, slides=False).slides_read and not lecture.search("Kotelnikov")


@needs_ocr
def test_the_slides_of_a_replaced_video_go(lecture):
    course = lecture.folder.parent
    ffmpeg(course / "talk.mp4", *generated(PICTURE, 1))
    lecture.add(course, slides=False)
    assert not lecture.search("Kotelnikov") and lecture.search("aliasing")
    assert not lecture.check(models=False).repaired
