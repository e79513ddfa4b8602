"""Text models ready to run: token states, scores of a question with a passage, and sentence vectors."""

import threading
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Encoding, Tokenizer

from quoth.models.cache import built
from quoth.models.checkpoint import Checkpoint
from quoth.models.runtime import Session, product, workers
from quoth.types.arrays import Floats

MAX_TOKENS = 512
"""The positions that a BERT has."""


@dataclass(frozen=True, slots=True)
class Encoded:
    tokens: Encoding
    states: Floats
    """`[tokens, width]`"""
    score: float
    """The classifier's logit, or 0 where the model has none."""


def token_owners(tokens: Encoding, pieces: Sequence[str]) -> NDArray[np.int64]:
    """For each token, which of the space-joined `pieces` of the last text it is from, or else -1."""
    piece_ends = np.cumsum([len(piece) + 1 for piece in pieces]) - 1
    owners = np.searchsorted(piece_ends, [end for _, end in tokens.offsets])
    last_text = tokens.n_sequences - 1
    return np.where([text == last_text for text in tokens.sequence_ids], owners, -1)


def load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer: Tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer


def graph_folder(name: str, adapter: Path | None = None, *, quantised: bool = True) -> Path:
    """The model is downloaded and built if need be."""

    def build(checkpoint: Checkpoint, folder: Path) -> None:
        from quoth.models.text import bert

        bert.build(checkpoint, folder, _tensors(adapter), quantised)

    return built(name, f"bert 2 {quantised} {zlib.crc32(adapter.read_bytes() if adapter else b'')}", build)


def _tensors(adapter: Path | None) -> dict[str, Floats]:
    return {key: tensor.astype(np.float32) for key, tensor in load_file(adapter).items()} if adapter else {}


class TextModel:
    """Each text is run alone and unpadded, so that its result never depends on another's."""

    def __init__(self, name: str, adapter: Path | None = None, *, quantised: bool = True) -> None:
        folder, self.adapter = graph_folder(name, adapter, quantised=quantised), _tensors(adapter)
        self._session = Session(folder / "model.onnx")
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        self._tokenizer = load_tokenizer(folder)

    def encode(self, text: str, pair: str | None = None) -> Encoded:
        tokens = self._tokenizer.encode(text, pair)
        states, *score = self._session(
            words=self._words[tokens.ids].astype(np.float32)[None],
            positions=np.arange(len(tokens), dtype=np.int64)[None],
            types=np.array([tokens.type_ids], np.int64),
        )
        return Encoded(tokens, states[0], score[0].item() if score else 0.0)

    def token_logits(self, encoded: Encoded) -> Floats:
        """`[tokens, outputs]`, from the adapter's own head."""
        return np.asarray(product(encoded.states, self.adapter["head.weight"].T) + self.adapter["head.bias"])

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to be a single token."""
        return len(self._tokenizer.encode(word, add_special_tokens=False)) == 1

    def rarity(self, word: str) -> float:
        """From 0 for the language's commonest words to 1. A vocabulary lists its tokens commonest first."""
        first, *others = self._tokenizer.encode(word, add_special_tokens=False).ids or [0]
        return 1.0 if others else float(np.sqrt(first / len(self._words)))

    def embed(self, texts: Sequence[str]) -> Floats:
        """Mean-pooled vectors of length 1, a row for each text, using every core."""
        means = np.array(list(workers().map(lambda text: self.encode(text).states.mean(axis=0), texts)))
        return np.asarray(means / np.linalg.norm(means, axis=-1, keepdims=True), np.float32)


_loaded: dict[tuple[str, Path | None], TextModel] = {}
_loading: dict[tuple[str, Path | None], threading.Lock] = {}


def text_model(name: str, adapter: Path | None = None) -> TextModel:
    """The process's one copy of a model."""
    key = name, adapter
    with _loading.setdefault(key, threading.Lock()):
        if key not in _loaded:
            _loaded[key] = TextModel(name, adapter)
        return _loaded[key]
