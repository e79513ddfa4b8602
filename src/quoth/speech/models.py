"""The speech models: building and loading each once, and which of them does what."""

import threading
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import cast

from quoth import progress
from quoth.formats.media.audio import Samples, read_clip
from quoth.models.cache import built
from quoth.models.checkpoint import Checkpoint
from quoth.models.parakeet.model import LANGUAGES, MODEL_TYPE, Parakeet
from quoth.models.whisper.model import Whisper
from quoth.models.whisper.tokenizer import GENERATION
from quoth.speech.decoding.decoder import Decoder
from quoth.speech.names import AUTO, HUB_NAMES, PARAKEET
from quoth.speech.parakeet import ParakeetDecoder
from quoth.speech.vad import DATA
from quoth.speech.whisper.decoder import WhisperDecoder
from quoth.speech.windows import Window

_RECIPE = "speech-5"
_MAX_LOADED = 4
"""Parakeet, the scout, and a Whisper both for one thread and for several."""
_loading = threading.Lock()


def calibration() -> tuple[Samples, str]:
    """The clip to which the graphs are fitted as they are built, and its text."""
    return read_clip(DATA / "calibration.opus", limit_s=30), (DATA / "calibration.txt").read_text("utf-8")


def graphs(name: str) -> Checkpoint:
    """The built form of the model with this hub name or in this folder, of either kind."""

    def build(checkpoint: Checkpoint, folder: Path) -> None:
        from quoth.models.parakeet.build import build as build_parakeet
        from quoth.models.whisper.build import build as build_whisper

        if (kind := checkpoint.config.get("model_type")) == MODEL_TYPE:
            build_parakeet(checkpoint, folder, calibration()[0], progress.tracker("preparing", name))
        elif kind == "whisper":
            build_whisper(checkpoint, folder, *calibration())
        else:
            raise ValueError("it is neither a Whisper nor a Parakeet TDT model")

    return Checkpoint(built(name, _RECIPE, build, [GENERATION]))


@lru_cache(_MAX_LOADED)
def _loaded(name: str) -> dict[int, Whisper | Parakeet]:
    """By threads. They are the process's: one loaded for each file would leave its memory behind."""
    return {}


def load(name: str, threads: int = 1) -> Whisper | Parakeet:
    """The model, with up to so many threads for each window. The words are the same with any number."""
    with _loading:
        loaded = _loaded(name)
        if not loaded.keys() & {1, threads}:  # Loading again costs more than more threads save.
            if (found := graphs(name)).config["model_type"] == MODEL_TYPE:
                loaded[1] = Parakeet(found)
            else:
                loaded[threads] = Whisper(found, threads)
        return loaded.get(threads) or loaded[1]


class Models:
    """Those that `--model` stands for. Each is loaded, by `load`, only when it is first needed.

    A Whisper does everything itself. Parakeet cannot tell languages apart, so with it Whisper tiny is the
    scout that notices another, and Whisper small names it and writes what Parakeet should not.
    """

    def __init__(self, model: str, load: Callable[[str], Whisper | Parakeet], *, exact: bool) -> None:
        self._name, self._load, self.exact = HUB_NAMES.get(model, model), cache(load), exact
        self.has_parakeet = self._name == PARAKEET or isinstance(self._load(self._name), Parakeet)
        self._languages = ({"en"} if model == AUTO else LANGUAGES) if self.has_parakeet else ()

    def is_parakeets(self, language: str) -> bool:
        """Whether Parakeet is to write this language."""
        return language in self._languages

    @property
    def parakeet(self) -> Parakeet:
        """Only if `has_parakeet`."""
        return cast(Parakeet, self._load(self._name))

    @property
    def whisper(self) -> Whisper:
        """The one that names languages, and writes all that Parakeet does not."""
        return cast(Whisper, self._load(HUB_NAMES["small"] if self.has_parakeet else self._name))

    @property
    def scout(self) -> Whisper:
        """The quickest Whisper at hand."""
        return cast(Whisper, self._load(HUB_NAMES["tiny"] if self.has_parakeet else self._name))

    def scouted(self, window: Window, language: str) -> float:
        """The scout's probability that these few seconds are in this language."""
        decoder = WhisperDecoder(self.scout, rows=1)
        decoder.load([0], window, language)
        return decoder.alone(decoder.languages(0))[language]


class Decoders:
    """One thread's, each made when first needed. `check` is called often, and may raise to stop them."""

    def __init__(self, models: Models, rows: int, check: Callable[[], None] = lambda: None) -> None:
        self.models, self.rows, self.check = models, rows, check
        self._whisper: WhisperDecoder | None = None

    @property
    def whisper(self) -> WhisperDecoder:
        """The one whose rows `batching` steps."""
        if not self._whisper:
            self._whisper = WhisperDecoder(
                self.models.whisper, self.rows, exact=self.models.exact, check=self.check
            )
        return self._whisper

    def writing(self, language: str) -> Decoder:
        """The decoder for a recording in this language."""
        models = self.models
        if not models.is_parakeets(language):
            return self.whisper
        return ParakeetDecoder(models.parakeet, models.scout.vocabulary, exact=models.exact, check=self.check)
