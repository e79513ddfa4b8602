"""Speech to words with their times."""

import math
from collections.abc import Generator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from quoth.errors import SourceError
from quoth.formats.media.audio import SAMPLE_RATE, Samples, probe
from quoth.models.runtime import cores
from quoth.speech.biasing.lexicon import Lexicon
from quoth.speech.decoding.batching import decode_jobs
from quoth.speech.decoding.job import Decoding
from quoth.speech.decoding.second_pass import BEAM, Listener, reheard
from quoth.speech.language import vote_among
from quoth.speech.models import Decoders, Models, load
from quoth.speech.names import chosen
from quoth.speech.pipeline import Pipeline, transcript_of
from quoth.speech.resume import Heard, Journal
from quoth.speech.vad import BLOCK_SAMPLES
from quoth.speech.windows import WINDOW_S, windows
from quoth.types.transcript import Transcript

_CORES_A_WINDOW = 4
"""With too few windows to go round, cores share Whisper's products. Those are too small for more."""


class Recogniser:
    """Turns speech into timed words. Its models are loaded when first needed.

    `model` is auto, parakeet, tiny, base, small, turbo, a hub name or a folder; by default
    `$QUOTH_SPEECH_MODEL`, or else auto, which is Parakeet for English and Whisper small for the rest.
    `exact` gives the encoder all of the sound: nothing is merged or left out. `background` makes
    `transcribe` give way to all other work, on Linux.
    """

    def __init__(self, model: str | None = None, *, exact: bool = False, background: bool = False) -> None:
        self._model, self._exact, self._background = chosen(model), exact, background

    def transcribe(
        self,
        paths: Sequence[Path],
        language: str | None = None,
        journal: Journal | None = None,
        lexicon: Lexicon | None = None,
    ) -> Generator[tuple[Path, Transcript | SourceError]]:
        """Each file's words, or why it has none, in order and as soon as they are known."""
        if not paths:
            return
        threads = self._threads_for(paths)
        pipeline = Pipeline(
            self._model, threads, language, lexicon, exact=self._exact, background=self._background
        )
        yield from pipeline.run(paths, journal)

    def hear(
        self,
        samples: Samples,
        languages: Sequence[str] = (),
        lexicon: Lexicon | None = None,
        listener: Listener | None = None,
    ) -> Transcript:
        """A short clip, soon. Its language is one of `languages`, if the model knows any of them.

        If `listener` can make no sense of it, it is heard again with the words that the listener expects.
        """
        blocks = (samples[None, at : at + BLOCK_SAMPLES] for at in range(0, len(samples), BLOCK_SAMPLES))
        heard: list[Heard] = []
        if spoken := list(windows(blocks)):
            models = Models(
                self._model, partial(load, threads=min(cores(), _CORES_A_WINDOW)), exact=self._exact
            )
            known = list(models.scout.vocabulary.languages)
            vote = vote_among(
                [language for language in languages if language in known] or known, spoken[:1], models
            )
            jobs = (
                Decoding(window, number, vote, lexicon, heard.append, on_switch="ignore")
                for number, window in enumerate(spoken)
            )
            decode_jobs(Decoders(models, rows=1), lambda _: next(jobs, None))
            if listener and len(spoken) == 1:
                heard = [
                    reheard(Decoders(models, BEAM).writing(heard[0].language), spoken[0], heard[0], listener)
                ]
        return transcript_of(heard, len(samples) / SAMPLE_RATE)

    def _threads_for(self, paths: Sequence[Path]) -> int:
        """For each window. The words are the same either way."""
        if self._background:  # ONNX Runtime's own threads would not give way.
            return 1
        threads = min(cores(), _CORES_A_WINDOW)
        teams = cores() // threads
        return threads if len(paths) <= teams and sum(map(_windows_in, paths)) <= teams else 1


def _windows_in(path: Path) -> float:
    """Roughly. What is wrong with a file is told when it is read."""
    with suppress(SourceError):
        if path.is_file() and (duration := probe(path)):  # A pipe can be opened only once.
            return math.ceil(duration / WINDOW_S)
    return math.inf
