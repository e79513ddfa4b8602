"""Speech to words with their times."""

import math
import threading
from collections.abc import Generator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from quoth.errors import SourceError
from quoth.formats.media.audio import SAMPLE_RATE, Samples, probe, read_clip
from quoth.models.runtime import cores
from quoth.models.whisper.model import Whisper
from quoth.speech.biasing.lexicon import Lexicon
from quoth.speech.language import Vote, known_language
from quoth.speech.names import DEFAULT_MODEL, HUB_NAMES
from quoth.speech.pipeline import Pipeline, transcript_of
from quoth.speech.resume import Heard, Journal
from quoth.speech.vad import BLOCK_SAMPLES, DATA
from quoth.speech.whisper.batching import decode_jobs
from quoth.speech.whisper.decoding import Decoding
from quoth.speech.whisper.second_pass import Listener, reheard
from quoth.speech.windows import WINDOW_S, windows
from quoth.types.transcript import Transcript

_CORES_A_WINDOW = 4
"""With too few windows to go round, cores share the products of each. Those are too small for more."""
_loading = threading.Lock()


class Recogniser:
    """`model` is tiny, base, small, turbo, a hub name or a folder. It is loaded when first needed.

    `exact` gives the encoder every token: none is merged, and no padding is left out. `background` makes
    `transcribe` give way to all other work, on Linux.
    """

    def __init__(self, model: str = DEFAULT_MODEL, *, exact: bool = False, background: bool = False) -> None:
        self._name, self._exact, self._background = HUB_NAMES.get(model, model), exact, background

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
        whisper = self._whisper(self._threads_for(paths))
        vocabulary = whisper.vocabulary
        languages = [known_language(language, vocabulary)] if language else list(vocabulary.languages)
        pipeline = Pipeline(whisper, languages, lexicon, exact=self._exact, background=self._background)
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
            whisper = self._whisper(min(cores(), _CORES_A_WINDOW))
            known = whisper.vocabulary.languages
            vote = Vote([language for language in languages if language in known] or list(known), voters=1)
            jobs = (
                Decoding(window, number, vote, lexicon, heard.append) for number, window in enumerate(spoken)
            )
            decode_jobs(whisper, lambda _: next(jobs, None), rows=1, exact=self._exact)
            if listener and len(spoken) == 1:
                heard = [reheard(whisper, spoken[0], heard[0], listener, exact=self._exact)]
        return transcript_of(heard, len(samples) / SAMPLE_RATE)

    def _threads_for(self, paths: Sequence[Path]) -> int:
        """For each window. The words are the same either way."""
        # ONNX Runtime's own threads would not give way, and loading again costs more than they save.
        if self._background or 1 in _loaded(self._name):
            return 1
        threads = min(cores(), _CORES_A_WINDOW)
        teams = cores() // threads
        return threads if len(paths) <= teams and sum(map(_windows_in, paths)) <= teams else 1

    def _whisper(self, threads: int) -> Whisper:
        with _loading:
            if threads not in (loaded := _loaded(self._name)):
                loaded[threads] = Whisper(self._name, calibration, threads)
            return loaded[threads]


@lru_cache(maxsize=2)
def _loaded(name: str) -> dict[int, Whisper]:
    """By threads. They are the process's: one loaded for each file would leave its memory behind."""
    return {}


def _windows_in(path: Path) -> float:
    """Roughly. What is wrong with a file is told when it is read."""
    with suppress(SourceError):
        if path.is_file() and (duration := probe(path)):  # A pipe can be opened only once.
            return math.ceil(duration / WINDOW_S)
    return math.inf


def calibration() -> tuple[Samples, str]:
    """The clip to which the quantisation is fitted, and its text."""
    return read_clip(DATA / "calibration.opus", limit_s=30), (DATA / "calibration.txt").read_text("utf-8")
