"""Fixed word vectors, from the retriever's embedding table."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from quoth.formats.documents.prose import ends_in_stop
from quoth.language.terms import tokens
from quoth.lectures.model_sets import ModelSet
from quoth.models.checkpoint import fetch
from quoth.models.text.model import load_tokenizer
from quoth.types.arrays import Floats

MARKS = 4
"""The last components of a vector say how the word is written: a stop, a comma, a query, a capital."""
MARK_SIZE = 4.0
"""Beside components of about 1, so that the marks are not lost among hundreds of those."""
REMEMBERED_WORDS = 50_000


class WordVectors:
    """A word's vector is the sum of its pieces', so that a course's own terms have one too."""

    def __init__(self, model_set: ModelSet) -> None:
        self.model_set = model_set
        checkpoint = fetch(model_set.checkpoints["embedder"])
        (name,) = (name for name in checkpoint.names if name.endswith("word_embeddings.weight"))
        self._table = checkpoint.tensor(name)
        self._table = self._table - self._table.mean(axis=0)
        self._tokenizer = load_tokenizer(checkpoint.folder)
        self._vector = lru_cache(REMEMBERED_WORDS)(self._compute)
        self.width: int = self._table.shape[1] + MARKS

    def __call__(self, words: Sequence[str]) -> Floats:
        """`[words, width]`"""
        return np.array([self._vector(word) for word in words])

    def _compute(self, word: str) -> Floats:
        pieces = self._tokenizer.encode(" ".join(tokens(word)) or word, add_special_tokens=False).ids
        meaning = self._table[pieces].sum(axis=0)
        marks = [ends_in_stop(word), word[-1] in ",;:", word[-1] == "?", word[0].isupper()]
        return np.concatenate(
            [meaning / (meaning.std() + 1e-6), MARK_SIZE * np.array(marks)], dtype=np.float32
        )
