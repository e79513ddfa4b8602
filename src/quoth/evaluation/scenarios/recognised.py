"""A labelled course as a recogniser hears it."""

import hashlib
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from quoth.errors import SourceError
from quoth.evaluation.bootstrap import Estimate
from quoth.evaluation.scenarios.alignment import Alignment
from quoth.evaluation.speech import accuracies, word_errors
from quoth.formats.captions.writers import render
from quoth.formats.transcripts import read_transcript
from quoth.lectures.index.sentences import split
from quoth.lectures.matchlstm.course import Course, Stretch
from quoth.lectures.read.windows import Window
from quoth.speech.recogniser import Recogniser
from quoth.types.transcript import Transcript, Word, text_of


@dataclass(frozen=True, slots=True)
class Recognised:
    course: Course
    alignments: Sequence[Alignment]
    wer: Estimate
    """Its interval comes from resampling the recordings."""

    def carry(self, stretch: Stretch) -> Stretch:
        return Stretch(stretch.source_id, self.alignments[stretch.source_id].carry(stretch.words))


def recognised(reference: Course, heard: Sequence[Sequence[Word]]) -> Recognised:
    """The same questions, about these words for each document."""
    said = [reference.words(text.source_id) for text in reference.documents]
    pairs = list(zip(said, heard, strict=True))
    errors = [word_errors(text_of(ours), text_of(theirs), reference.language) for ours, theirs in pairs]
    found = Recognised(reference, [Alignment(*pair) for pair in pairs], accuracies(errors)["wer"])
    texts = [Window(index, split(words, reference.language)) for index, words in enumerate(heard)]
    questions = [
        replace(
            asked, answers=tuple(map(found.carry, asked.answers)), lure=asked.lure and found.carry(asked.lure)
        )
        for asked in reference.questions
    ]
    return replace(found, course=Course(texts, questions, reference.language))


def hear(recordings: Sequence[Path], model: str, language: str, kept_in: Path) -> list[Sequence[Word]]:
    """Each recording's words. Those that `kept_in` has already are not transcribed again."""
    files = {path: _kept_file(path, model, kept_in) for path in recordings}
    missing = [path for path, file in files.items() if not file.exists()]
    with closing(Recogniser(model).transcribe(missing, language)) as results:
        for path, result in results:
            if not isinstance(result, Transcript):
                raise result
            if not result.words:
                raise SourceError(path, "has no speech; remove it to go on")
            partial = files[path].with_suffix(".partial")
            try:
                kept_in.mkdir(parents=True, exist_ok=True)
                partial.write_text(render(result, "json"), "utf-8")
                partial.replace(files[path])
            except OSError as error:
                raise SourceError(kept_in, f"cannot be written: {error.strerror}") from error
    return [read_transcript(files[path]).words for path in recordings]


def _kept_file(recording: Path, model: str, folder: Path) -> Path:
    try:
        with recording.open("rb") as file:
            digest = hashlib.file_digest(file, lambda: hashlib.sha256(model.encode())).hexdigest()
    except OSError as error:
        raise SourceError(recording, f"cannot be read: {error.strerror}") from error
    return folder / f"{recording.stem[:60]}.{Path(model).name}.{digest[:12]}.json"
