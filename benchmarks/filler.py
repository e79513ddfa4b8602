"""Generated lectures that make a library as large as a campus's, without hours of embedding.

Their words are drawn one by one, as often as the library's real lectures have them, with made-up terms for
each course: so every word of a real question is all over the filler. Their vectors are drawn from a Gaussian
fitted to the real ones: how lectures differ, how passages differ within one, and how each is like the last.
"""

from collections import Counter
from string import ascii_lowercase

import numpy as np

from quoth.language.terms import stem, tokens
from quoth.lectures.model_sets import ENGLISH
from quoth.store import Store
from quoth.types.source import Kind, State
from quoth.types.transcript import Sentence, Word

SENTENCE_WORDS, SENTENCES = 16, 576
"""An hour, at 154 words a minute."""
WORDS = SENTENCE_WORDS * SENTENCES
SPANS = [
    range(at, at + 4 * SENTENCE_WORDS) for at in range(0, WORDS - 2 * SENTENCE_WORDS, 2 * SENTENCE_WORDS)
]
COURSE_LECTURES = 25
COURSE_TERMS, TERM_SHARE = 600, 0.04
COURSE_SHARE = 0.6
"""Of the variance between lectures, what lectures of one course have in common."""


class Wording:
    def __init__(self, texts, random):
        counts = Counter(token for text in texts for token in tokens(text))
        self._random, self._real = random, np.array([(w, stem(w, "en")) for w in counts], object)
        self._real_odds = np.cumsum(list(counts.values())) / counts.total()
        zipf = 1 / np.arange(1, COURSE_TERMS + 1)
        self._term_odds = np.cumsum(zipf) / zipf.sum()

    def course(self):
        letters = self._random.choice(list(ascii_lowercase), (COURSE_TERMS, 8))
        return np.array([(word := "".join(row), stem(word, "en")) for row in letters], object)

    def lecture(self, course):
        """Its words and their stems."""
        words = self._real[self._real_odds.searchsorted(self._random.random(WORDS))]
        own = self._random.random(WORDS) < TERM_SHARE
        words[own] = course[self._term_odds.searchsorted(self._random.random(own.sum()))]
        return words.T.tolist()


class Meanings:
    def __init__(self, matrices, random):
        centres = np.array([matrix.mean(axis=0) for matrix in matrices])
        within = np.concatenate([matrix - centre for matrix, centre in zip(matrices, centres, strict=True)])
        self._random, self._mean = random, centres.mean(axis=0)
        self._between = (centres - self._mean) / np.sqrt(len(centres))
        self._within = np.linalg.qr(within, "r") / np.sqrt(len(within))
        carried = (within[1:] * within[:-1]).sum() / (within**2).sum()
        steps = np.arange(len(SPANS))
        self._drift = np.linalg.cholesky(carried ** abs(steps[:, None] - steps)).astype(np.float32)

    def course(self):
        return self._random.standard_normal(len(self._between))

    def lecture(self, course):
        centre = (np.sqrt(COURSE_SHARE) * course + np.sqrt(1 - COURSE_SHARE) * self.course()) @ self._between
        noise = self._random.standard_normal((len(SPANS), len(self._within)), np.float32)
        return (self._mean + centre + self._drift @ noise @ self._within).astype(np.float32)


def fill(folder, hours, seed=0):
    """Add lectures of an hour to the library in `folder`, which has real English ones."""
    store, random = Store(folder), np.random.default_rng(seed)
    sources, words, vectors = store.sources, store.words, store.vectors
    real = sources.corpus().quotable().by_language("en")[0].ids
    wording = Wording((s.text for source_id in real.tolist() for s in words.sentences(source_id)), random)
    listing = vectors.listing(ENGLISH.embedder_id, real)
    meanings = Meanings([m.vectors() for _, m in vectors.matrices(listing["id"].tolist())], random)
    timed = None
    for first in range(0, hours, COURSE_LECTURES):
        terms, subject = wording.course(), meanings.course()
        with store.writing():
            for number in range(min(COURSE_LECTURES, hours - first)):
                name = f"filler/course{first // COURSE_LECTURES:03}/lecture{number + 1:02}.srt"
                source_id = sources.insert(store.folder.parent / name, name, Kind.CAPTIONS)
                sources.update(source_id, state=State.READY, language="en", duration=3600, digest=name)
                said, stems = wording.lecture(terms)
                timed = _store_words(store, source_id, said, timed)
                store.passages.replace(source_id, SPANS, [stems[s.start : s.stop] for s in SPANS])
                vectors.put(source_id, ENGLISH.embedder_id, meanings.lecture(subject))
    store.close()


def _store_words(store, source_id, said, timed):
    """All lectures have the times of the first, `timed`: packing 90 million words would take longest."""
    starts = range(0, WORDS, SENTENCE_WORDS)
    if timed is None:
        words = [Word(text, 3600 * at / WORDS, 3600 * (at + 1) / WORDS) for at, text in enumerate(said)]
        sentences = [Sentence(tuple(words[at : at + SENTENCE_WORDS]), at, 1.0, 1.0) for at in starts]
        store.words.replace(source_id, sentences)
        return source_id
    with store.writing() as connection:
        connection.executemany(
            """INSERT INTO sentences SELECT ?, first_word, ?, details, speaker, page, opening, closing
            FROM sentences WHERE source_id = ? AND first_word = ?""",
            ((source_id, " ".join(said[at : at + SENTENCE_WORDS]) + ".", timed, at) for at in starts),
        )
    return timed
