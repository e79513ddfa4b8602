import shutil

import pytest
from caption_files import srt
from recordings import ffmpeg, samples_of

from quoth.ingest import vocabulary
from quoth.speech.biasing.lexicon import Lexicon
from quoth.speech.names import DEFAULT_MODEL, HUB_NAMES
from quoth.speech.recogniser import Recogniser


@pytest.fixture
def given(monkeypatch):
    """All that was in each lexicon that the real recogniser was given."""
    lexicons = []

    def noting(method):
        def call(*arguments):
            (lexicon,) = (argument for argument in arguments if isinstance(argument, Lexicon))
            lexicons.append(
                " ".join([*lexicon.texts, *(value for each in lexicon.classes for value in each)])
            )
            return method(*arguments)

        return call

    for name in ("hear", "transcribe"):
        monkeypatch.setattr(Recogniser, name, noting(getattr(Recogniser, name)))
    return lexicons


def test_what_was_written_or_corrected_is_the_vocabulary_and_a_class_gets_the_published_part(
    library, course, speech, given, monkeypatch
):
    monkeypatch.setitem(HUB_NAMES, DEFAULT_MODEL, HUB_NAMES["tiny"])
    (course / "notes.md").write_text("The walrus is a pinniped.")
    (course / "marks.csv").write_text("Student,Mark\nAda Example,71\n")
    (course / "old.srt").write_text(srt("The otter has a coat of fir."))
    library.add(course)
    library.replace("fir", "otter fun")
    library.replace("otter fun", "underfur")
    (course / "talk.txt").write_text("Every morning the otter goes to the library.")
    shutil.copy(speech, course)
    library.add(course, model="tiny")
    library.hear(samples_of(speech))
    library.publish("notes.md")
    library.hear(samples_of(speech), published_only=True)

    transcribing, owner, student = given
    assert all(text in transcribing for text in ("pinniped", "Ada Example", "underfur"))
    assert "otter" not in transcribing and owner == transcribing
    assert student == "The walrus is a pinniped."


def test_past_the_limit_a_recording_gets_the_widest_folder_that_fits_and_a_question_the_tables(
    library, course, speech, given, monkeypatch
):
    monkeypatch.setattr(vocabulary, "MAX_WORDS", 4)
    monkeypatch.setitem(HUB_NAMES, DEFAULT_MODEL, HUB_NAMES["tiny"])
    written = {
        "music/glossary.md": "cadenza fugue",
        "music/week1/notes.md": "sonata",
        "music/book.md": "A book that is too long by itself",
        "zoology/own.md": "pinniped",
        "zoology/others.md": "walrus otter beaver narwhal",
        "marks.csv": "Student,Mark\nAda Example,71\n",
    }
    for name, text in written.items():
        (course / name).parent.mkdir(exist_ok=True)
        (course / name).write_text(text)
    shutil.copy(speech, course / "music/week1")
    ffmpeg(course / "zoology/own.mp3", "-i", speech, "-t", 3)
    library.add(course, model="tiny")
    library.hear(samples_of(speech))

    music, zoology, question = given
    assert (music, zoology) == ("cadenza fugue sonata", "pinniped")
    assert "Ada Example" in question and "sonata" not in question
