"""A language model of a course's text: word and class n-grams, interpolated with language at large."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Line = Sequence[str]

_WORD_WEIGHT, _CONTEXT_WEIGHT = 0.1, 0.3
"""Of the course's unigrams and of each longer order, where language at large has 1."""
_CONTEXT_SHARE = 0.3
"""Of what the context adds to a word's log probability. The recogniser has read the context too."""
_UNSEEN_WORDS = 100
"""Added to the size of a text, so that a very short one does not make its words certain."""
_HASH_BASE, _HASH_MASK = 0x9E3779B97F4A7C15, 2**64 - 1


class _Counts:
    """How often each run of ids occurs, by its hash: a million words take 40 MB, not a dictionary's 400."""

    def __init__(self, ids: NDArray[np.uint64], order: int) -> None:
        """0 ends a line."""
        keys, whole = ids, ids > 0
        runs = [keys[whole]]
        for length in range(1, order):
            keys = keys[:-1] * np.uint64(_HASH_BASE) + ids[length:]
            whole = whole[:-1] & (ids[length:] > 0)
            runs.append(keys[whole])
        self._keys, self._counts = (a.data for a in np.unique(np.concatenate(runs), return_counts=True))

    def count(self, run: Sequence[int]) -> int:
        key = 0
        for member in run:
            key = (key * _HASH_BASE + member) & _HASH_MASK
        at = bisect_left(self._keys, key)
        return self._counts[at] if at < len(self._keys) and self._keys[at] == key else 0

    def chance(self, run: Sequence[int]) -> float:
        """That the run ends as it does, summed over the orders from 2 up. 0 is a word that the text lacks."""
        total = 0.0
        for start in reversed(range(len(run) - 1)):
            if not run[start] or not (seen := self.count(run[start:])):
                break
            total += seen / (self.count(run[start:-1]) + 1)
        return total


class LanguageModel:
    def __init__(
        self,
        texts: Sequence[Line],
        classes: Sequence[Sequence[Line]],
        order: int,
        function_words: Collection[str],
        general: Callable[[str], float],
    ) -> None:
        """`general` gives a word's probability in language at large. Function words belong to no class."""
        self.order, self._general = order, general
        in_texts = _shares(Counter(chain.from_iterable(texts)), _UNSEEN_WORDS)
        in_classes = [Counter(chain.from_iterable(values)) for values in classes]
        # Values have a share of their own, or a long text would drown them.
        self._unigrams = Counter(in_texts)
        self._unigrams.update(_shares(sum(in_classes, Counter()), _UNSEEN_WORDS))
        self._ids = {word: number for number, word in enumerate(self._unigrams, 1)}

        self._members: dict[str, tuple[int, float]] = {}
        for number, counts in enumerate(in_classes, len(self._ids) + 1):
            for word, share in _shares(counts, 0).items():
                if word not in function_words and share > self._members.get(word, (0, 0))[1]:
                    self._members[word] = number, share
        class_of = np.arange(len(self._ids) + 1, dtype=np.uint64)
        for word, (number, _) in self._members.items():
            class_of[self._ids[word]] = number

        text_ids = self._numbered(texts)
        self._words = _Counts(np.append(text_ids, self._numbered([*chain.from_iterable(classes)])), order)
        self._classes = _Counts(class_of[text_ids], order) if self._members and texts else None

    def gain(self, before: Line, words: Line) -> float:
        """How much likelier the words are than in language at large, in nats. Never below 0."""
        start, words = len(before), [*before, *words]
        return sum(self._gain(words[max(at + 1 - self.order, 0) : at + 1]) for at in range(start, len(words)))

    def _gain(self, run: Line) -> float:
        word = run[-1]
        if word not in self._ids:
            return 0.0
        ids = [self._ids.get(word, 0) for word in run]
        in_context = self._words.chance(ids)
        if self._classes:
            classes, shares = zip(*map(self._members.get, run, ((n, 1.0) for n in ids)), strict=True)
            in_context = (in_context + self._classes.chance(classes) * shares[-1]) / 2
        general = self._general(word)
        alone = general + _WORD_WEIGHT * self._unigrams[word]
        return math.log(alone / general) + _CONTEXT_SHARE * math.log1p(_CONTEXT_WEIGHT * in_context / alone)

    def _numbered(self, lines: Sequence[Line]) -> NDArray[np.uint64]:
        ids = self._ids.__getitem__
        return np.fromiter(chain.from_iterable((*map(ids, line), 0) for line in lines), np.uint64)


def _shares(counts: Counter[str], unseen: int) -> dict[str, float]:
    """By the root of the counts: a term that is written once in a glossary is said far more than once."""
    total = sum(map(math.sqrt, counts.values())) + unseen
    return {word: math.sqrt(count) / total for word, count in counts.items()}
