"""What the default engine learns from labelled questions: each relation, and what is out of domain."""

import io
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from quoth.errors import UsageError
from quoth.models.text.model import text_model
from quoth.models.text.names import ENGLISH_EMBEDDER
from quoth.tables.domain.file import Example
from quoth.tables.engines.relations import Match
from quoth.tables.tag.meaning import embedder
from quoth.tables.tag.words import phrase
from quoth.types.arrays import Floats

MAX_EXAMPLES = 6_000
"""Fitting inverts a matrix with a row and a column for each."""
BUCKETS = 1 << 13
"""Word and letter n-grams are hashed into this many features."""
_BLOCK = 1 << 10
LETTER_GRAMS = (3, 4, 5)
ENGLISH_WEIGHT = 2.8
"""Of the English embedding, whose cosines span a narrow range. The other parts each have length 1."""
RIDGE = 0.8
SHARPNESS, UNDECIDED, COMBINATION_WEIGHT = 9.0, 0.4, 0.6
"""How scores are drawn towards the sets of relations that were seen together; chosen by leaving one out."""
THRESHOLDS = np.linspace(0.1, 0.6, 26, dtype=np.float32)
PRIOR_EXAMPLES = 20
"""A relation with this many examples has a threshold half way between its own best and the common one."""
STRANGEST_SHARE = 0.012
"""Of the training questions, those so unlike the rest that anything as strange is taken for out of domain."""
NEIGHBOURS = 5
MIN_CUE_SHARE = 0.6
"""Of the examples that hold a word, those with the relation, for the word to be a sign of it."""


@dataclass(frozen=True, slots=True)
class Learnt:
    relations: NDArray[np.str_]
    rarity: Floats
    """Inverse document frequency of each bucket."""
    weights: Floats
    thresholds: Floats
    meanings: Floats
    """The examples' embeddings."""
    words: NDArray[np.str_]
    cues: Floats
    """`[words, relations]`: the share of the examples with a word that have a relation."""
    least_familiar: Floats
    combinations: Floats
    is_english: NDArray[np.bool_]

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> "Learnt":
        """Ridge regression, whose leave-one-out predictions come free and set the thresholds."""
        if not 1 < len(examples) <= MAX_EXAMPLES or not any(example.relations for example in examples):
            raise UsageError(f"Training takes from 2 to {MAX_EXAMPLES:,} questions, some with relations.")
        texts = [example.text for example in examples]
        relations = sorted({name for example in examples for name in example.relations})
        labels = np.array([[name in e.relations for name in relations] for e in examples], np.float32)
        is_english = np.array(all(example.language == "en" for example in examples))
        counts, meanings = _counts(texts), embedder().embed(texts)
        rarity = np.log((1 + len(texts)) / (1 + counts.sum(axis=0, dtype=np.float64))).astype(np.float32) + 1
        features = _Features(counts, rarity, meanings, texts if is_english else ())
        gram = RIDGE * np.eye(len(texts))
        for block in features:
            gram += block @ block.T
        inverse: Floats = np.linalg.inv(gram).astype(np.float32)
        del gram
        dual: Floats = inverse @ labels
        # A request and its transcript are left out together, or each would vouch for the other.
        _, request = np.unique(
            [example.original or example.text for example in examples], return_inverse=True
        )
        same = request[:, None] == request
        combinations, own = np.unique(labels, axis=0, return_inverse=True)
        is_own = (own.reshape(-1, 1) == np.arange(len(combinations))).astype(np.float32)
        held_out = labels.copy()
        for rows in map(np.flatnonzero, same[np.unique(request, return_index=True)[1]]):
            held_out[rows] -= np.linalg.solve(inverse[np.ix_(rows, rows)], dual[rows])
        held_out = _smoothed(held_out, combinations, is_unseen=~same @ is_own == 0)

        said = [set(phrase(text)) for text in texts]
        position, cues = _cues(said, labels)
        spread = Counter(
            word for word, _ in {(w, r) for words, r in zip(said, request, strict=True) for w in words}
        )
        known = [np.mean([spread[word] > 1 for word in words] or [False]) for words in said]
        familiarity = _familiarity(np.where(same, np.float32(0), meanings @ meanings.T), known)
        least = np.quantile(familiarity, [STRANGEST_SHARE]).astype(np.float32)
        thresholds = _thresholds(held_out, labels)
        return cls(
            np.array(relations),
            rarity,
            np.vstack([block.T @ dual for block in features]),
            thresholds,
            meanings,
            np.array([*position]),
            cues,
            least,
            combinations,
            is_english,
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> "Learnt":
        return cls(**np.load(io.BytesIO(data), allow_pickle=False))

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **{part.name: getattr(self, part.name) for part in fields(self)})
        return buffer.getvalue()

    def predict(self, texts: Sequence[str]) -> list[frozenset[str]]:
        meanings = embedder().embed(texts)
        features = _Features(_counts(texts), self.rarity, meanings, texts if self.is_english else ())
        scores = _smoothed(features.times(self.weights), self.combinations)
        vocabulary = set(self.words.tolist())
        known = [np.mean([word in vocabulary for word in set(phrase(text))] or [False]) for text in texts]
        is_familiar = _familiarity(meanings @ self.meanings.T, known) >= self.least_familiar
        entailed = (scores >= self.thresholds) & is_familiar[:, None]
        return [frozenset(self.relations[row].tolist()) for row in entailed]

    def explain(self, question: Sequence[str], unexplained: Collection[int]) -> list[Match]:
        """Words that the examples show to be signs of a relation which the whole question entails."""
        [entailed] = self.predict([" ".join(question)])
        return [
            Match(str(relation), 1.0, (position,))
            for position in unexplained
            for shares in self.cues[self.words == question[position]]
            for relation, share in zip(self.relations, shares, strict=True)
            if relation in entailed and share >= max(MIN_CUE_SHARE, shares.max())
        ]


def _cues(said: Sequence[set[str]], labels: Floats) -> tuple[dict[str, int], Floats]:
    seen = Counter(word for words in said for word in words)
    position = {word: row for row, word in enumerate(sorted(seen))}
    cues = np.zeros((len(seen), labels.shape[1]), np.float32)
    for words, row in zip(said, labels, strict=True):
        cues[[position[word] for word in words]] += row
    cues /= np.array([seen[word] for word in position], np.float32)[:, None]
    return position, cues


def _counts(texts: Sequence[str]) -> NDArray[np.bool_]:
    counts = np.zeros((len(texts), 2 * BUCKETS), bool)
    for row, words in zip(counts, map(phrase, texts), strict=True):
        grams = [*words, *map(" ".join, pairwise(("^", *words, "$")))]
        padded = [f" {word} " for word in words]
        letters = [word[i : i + n] for word in padded for n in LETTER_GRAMS for i in range(len(word) - n + 1)]
        for offset, found in ((0, grams), (BUCKETS, letters)):
            row[[offset + zlib.crc32(gram.encode()) % BUCKETS for gram in found]] = 1
    return counts


class _Features:
    """A row for each text, in blocks of columns: the whole matrix would take 64 kB a text."""

    def __init__(
        self, counts: NDArray[np.bool_], rarity: Floats, meanings: Floats, english: Sequence[str]
    ) -> None:
        self._counts, self._rarity = counts, rarity
        second_opinion = [ENGLISH_WEIGHT * text_model(ENGLISH_EMBEDDER).embed(english)] if english else []
        self._embeddings = [meanings, *second_opinion]

    def __iter__(self) -> Iterator[Floats]:
        # The words' n-grams, and then the letters', each with a length of 1.
        for counts, rarity in zip(np.hsplit(self._counts, 2), np.split(self._rarity, 2), strict=True):
            lengths = np.array([[max(np.linalg.norm(rarity[row]), 1)] for row in counts], np.float32)
            for first in range(0, BUCKETS, _BLOCK):
                yield counts[:, first : first + _BLOCK] * rarity[first : first + _BLOCK] / lengths
        yield from self._embeddings

    def times(self, weights: Floats) -> Floats:
        scores = np.zeros((len(self._counts), weights.shape[1]), np.float32)
        for block in self:
            scores += block @ weights[: block.shape[1]]
            weights = weights[block.shape[1] :]
        return scores


def _smoothed(scores: Floats, combinations: Floats, is_unseen: NDArray[np.bool_] | bool = False) -> Floats:
    """Relations come in sets, such as one intent with its slots; the likeliest sets vote."""
    fit = np.where(is_unseen, -1e9, SHARPNESS * (scores - UNDECIDED) @ combinations.T)
    odds = np.exp(fit - fit.max(axis=1, keepdims=True))
    votes = odds @ combinations / odds.sum(axis=1, keepdims=True)
    return np.asarray(COMBINATION_WEIGHT * votes + (1 - COMBINATION_WEIGHT) * scores, np.float32)


def _familiarity(likeness: Floats, known: Sequence[object]) -> Floats:
    """How like its nearest examples each question is, plus half the share of its words that were seen."""
    return np.asarray(
        np.sort(likeness)[:, -NEIGHBOURS:].mean(axis=1) + np.array(known, np.float32) / 2, np.float32
    )


def _thresholds(scores: Floats, labels: Floats) -> Floats:
    chosen = scores[None] >= THRESHOLDS[:, None, None]
    right, given, wanted = (chosen * labels).sum(axis=1), chosen.sum(axis=1), labels.sum(axis=0)
    overall = 2 * right.sum(axis=1) / (given.sum(axis=1) + wanted.sum())
    common = THRESHOLDS[overall.argmax()]
    # A relation's share of micro-F: each right answer gains 2, and each one given costs F.
    own = THRESHOLDS[
        (2 * right - overall.max() * given - 1e-3 * abs(THRESHOLDS - common)[:, None]).argmax(axis=0)
    ]
    trust = wanted / (wanted + PRIOR_EXAMPLES)
    return np.asarray(trust * own + (1 - trust) * common, np.float32)
