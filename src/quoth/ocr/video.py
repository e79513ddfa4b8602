"""The text of a video's slides, timed from its appearing to its going. Needs the `ocr` extra."""

from concurrent.futures import Future, ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from quoth.errors import UsageError
from quoth.progress import tracker
from quoth.types.transcript import Transcript


def available() -> bool:
    return find_spec("rapidocr") is not None


def read_screen(path: Path | str) -> Transcript:
    """No words for sound alone or a picture without text. Raises SourceError if the file will not open."""
    if not available():
        raise UsageError("Reading slides from a video needs the ocr extra: in a clone, pip install '.[ocr]'")
    from quoth.formats.media.container import open_media
    from quoth.ocr.changes import stills
    from quoth.ocr.frames import Film, picture_track
    from quoth.ocr.slides import Screen
    from quoth.ocr.text import text_models

    path = Path(path)
    with open_media(path) as media:
        if (track := picture_track(media)) is None:
            return Transcript((), duration=media.duration)
        report = tracker("indexing", f"the slides of {path.name}")
        film, screen = Film(media, track), Screen()
        pictures = film.pictures(lambda time: report(time, media.duration))
        # One still is read while the next is looked for, and the models load while the first is.
        with ThreadPoolExecutor(1, thread_name_prefix="quoth-screen") as reader:
            reading: Future[object] = reader.submit(text_models)
            for still in stills(pictures, lambda: film.end):
                reading.result()
                reading = reader.submit(screen.show, still)
            reading.result()
        words = screen.words()
        report(film.end, film.end)
    counted = {
        "frame(s) of the picture could not be decoded; slides may be missing": film.damaged,
        "change(s) on screen were not read, as the picture changes more often than slides do": screen.skipped,
    }
    warnings = tuple(f"{count} {what}" for what, count in counted.items() if count)
    return Transcript(words, duration=media.duration, warnings=warnings)
