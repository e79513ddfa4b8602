"""The prepared courses and their labelled questions, as the trainers use them."""

import json
import random
from bisect import bisect_left

import numpy as np

from quoth.lectures.index.passages import passage_texts, passages
from quoth.lectures.read import spans, windows
from quoth.types.transcript import Break, Sentence, Word

HOLDS_ANSWER = 0.6
"""The share of an answer's words that makes a passage a positive."""
ANSWERS_AT = 0.3
"""The F1 from which a span counts as being at the answer."""
PASSAGE_WORDS = 65
"""About the length of a retrieved passage."""
OVERHANG_WORDS = 8
"""Whole sentences are kept, and reach about this far past either end."""


class Course:
    def __init__(self, saved):
        self._sentences = {
            int(source_id): [
                Sentence(
                    tuple(Word(w, start, None, None, speaker, Break(opens)) for w in text.split(" ")),
                    first,
                    *ends,
                )
                for text, first, *ends, start, speaker, opens in rows
            ]
            for source_id, rows in saved.items()
        }
        self.places, self.texts = [], []
        for source_id, said in self._sentences.items():
            self.places += [(source_id, run[0].first_word, run[-1].end_word) for run in passages(said)]
            self.texts += passage_texts(said)

    def sentences(self, source_id, first, end):
        said = self._sentences[source_id]
        return said[slice(*(bisect_left(said, at, key=lambda s: s.first_word) for at in (first, end)))]

    def text(self, place):
        return windows.Window(place[0], self.sentences(*place)).text

    def around(self, gold):
        """A passage that holds the answer, at a random offset."""
        source_id, first, end = gold
        said = self._sentences[source_id]
        spare = max(PASSAGE_WORDS - (end - first), 0)
        lead = random.randint(0, spare)
        start = first - (lead - OVERHANG_WORDS if lead > OVERHANG_WORDS else lead)
        stop = end + max(spare - lead - OVERHANG_WORDS, 0)
        kept = [s for s in said if s.end_word > start and s.first_word < stop]
        return source_id, kept[0].first_word, kept[-1].end_word


def load(path):
    examples = []
    for name, saved in json.loads(path.read_bytes()).items():
        course = Course(saved["sentences"])
        examples += [row | {"name": name, "course": course} for row in saved["questions"]]
    return examples


def share_held(place, golds):
    """The largest share of a labelled answer's words that the place has."""
    source_id, start, stop = place
    shares = (
        (min(stop, end) - max(start, first)) / (end - first) for own, first, end in golds if own == source_id
    )
    return max([0, *shares])


def gold_overlap(golds, sources, words):
    """`[golds, spans]` F1."""
    golds = np.array(golds, np.int64).reshape(-1, 3)
    return spans.overlap(golds[:, 1:], words)[0] * (golds[:, :1] == sources)
