"""Text models ready to run: token states, scores of a question with a passage, and sentence vectors."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from quoth.models.cache import built
from quoth.models.checkpoint import Checkpoint, Floats
from quoth.models.runtime import Session, workers

MAX_TOKENS = 512
"""The positions that a BERT has."""


@dataclass(frozen=True, slots=True)
class Encoded:
    states: Floats
    """`[tokens, width]`"""
    logits: Floats | None
    """`[1]` from a classifier, `[tokens, 2]` from a span head."""
    offsets: NDArray[np.int64]
    """For each token, where it ends in the last text given, or 0 if it is not of that text."""


def _build(checkpoint: Checkpoint, folder: Path, quantised: bool) -> None:
    from quoth.models import bert  # Importing onnx is slow, and only building needs it.

    bert.build(checkpoint, folder, quantised=quantised)


class TextModel:
    """Each text is run alone and unpadded, so that its result never depends on another's."""

    def __init__(self, name: str, *, quantised: bool = True) -> None:
        folder = built(name, f"bert 1 {quantised}", partial(_build, quantised=quantised))
        self._session = Session(folder / "model.onnx")
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def encode(self, text: str, pair: str | None = None) -> Encoded:
        tokens = self._tokenizer.encode(text, pair)
        states, *head = self._session(
            words=self._words[tokens.ids].astype(np.float32)[None],
            positions=np.arange(len(tokens), dtype=np.int64)[None],
            types=np.array([tokens.type_ids], np.int64),
        )
        last = 0 if pair is None else 1
        ends = [
            end * (part == last) for (_, end), part in zip(tokens.offsets, tokens.sequence_ids, strict=True)
        ]
        return Encoded(states[0], head[0][0] if head else None, np.array(ends, np.int64))

    def embed(self, texts: Sequence[str]) -> Floats:
        """Mean-pooled vectors of length 1, a row for each text, using every core."""
        means = np.array(list(workers().map(lambda text: self.encode(text).states.mean(axis=0), texts)))
        return np.asarray(means / np.linalg.norm(means, axis=-1, keepdims=True), np.float32)


_loaded: dict[str, TextModel] = {}
_loading: dict[str, threading.Lock] = {}


def text_model(name: str) -> TextModel:
    """The process's one copy of a model."""
    with _loading.setdefault(name, threading.Lock()):
        if name not in _loaded:
            _loaded[name] = TextModel(name)
        return _loaded[name]
