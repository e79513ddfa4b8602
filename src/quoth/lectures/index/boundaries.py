"""Where sentences begin in speech that has no punctuation.

A small model judges each gap by the words around it. Cue breaks, pauses, commas and capitals then count
for as much as they agree with it in this transcript: people break cues at phrases, YouTube does not.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from quoth.models.runtime import workers
from quoth.models.text.model import TextModel, token_owners
from quoth.types.transcript import Break, Word

CHUNK_WORDS = 96
CONTEXT_WORDS = 16
"""Seen on each side of a chunk, so that no gap is judged from one side."""
PAUSE_S = 0.4
LIKELY = 0.3
"""Under a half, because a quote can join two clauses but can never split one."""
MIN_CLAUSE_WORDS = 4
USUAL_CLAUSE_WORDS = 12
MAX_CLAUSE_WORDS = 28
FITTING_ROUNDS = 8

Probabilities = NDArray[np.float64]
_EDGES = re.compile(r"^\W+|\W+$")


def bare(word: str) -> str:
    """The word as automatic captions would have it."""
    return _EDGES.sub("", word.lower()) or word


def find(words: Sequence[Word], runs: Sequence[range], model: TextModel) -> dict[int, float]:
    """The positions inside `runs` at which to cut, each with the probability that a sentence begins."""
    chunks = [(run, run[at : at + CHUNK_WORDS]) for run in runs for at in range(0, len(run), CHUNK_WORDS)]
    logits = np.concatenate(list(workers().map(lambda pair: _logits(words, pair[0], pair[1], model), chunks)))
    positions = np.concatenate([np.arange(run.start, run.stop) for run in runs])
    inside = ~np.isin(positions, [run.start for run in runs])
    signs = np.array([_signs(words[at - 1], words[at]) for at in positions[inside]])
    probabilities = np.zeros(len(words))
    probabilities[positions[inside]] = _weigh_signs(logits[inside], signs)
    return {at: float(probabilities[at]) for run in runs for at in _cuts(probabilities, run)}


def _logits(words: Sequence[Word], run: range, chunk: range, model: TextModel) -> Probabilities:
    first = max(run.start, chunk.start - CONTEXT_WORDS)
    pieces = [bare(word.text) for word in words[first : min(run.stop, chunk.stop + CONTEXT_WORDS)]]
    encoded = model.encode(" ".join(pieces))
    owners, first_tokens = np.unique(token_owners(encoded.tokens, pieces), return_index=True)
    logits = np.full(len(pieces), -5.0)  # For words of which the tokenizer leaves nothing.
    logits[owners[owners >= 0]] = model.token_logits(encoded)[first_tokens[owners >= 0], 0]
    return logits[chunk.start - first : chunk.stop - first]


def _signs(previous: Word, word: Word) -> tuple[bool, ...]:
    paused = word.start is not None and previous.end is not None and word.start - previous.end >= PAUSE_S
    return word.opens is Break.CUE, paused, previous.text.endswith((",", ";", ":")), word.text.istitle()


def _weigh_signs(logits: Probabilities, signs: NDArray[np.bool_]) -> Probabilities:
    """Naive Bayes, with each sign's rates at and between sentences fitted by expectation-maximisation."""
    overall = (signs.sum(axis=0) + 1) / (len(signs) + 2)
    evidence = np.zeros(len(logits))
    for _ in range(FITTING_ROUNDS):
        begins = _sigmoid(logits + evidence)
        # A few imagined gaps at the overall rate keep a short text from proving too much.
        at_starts, elsewhere = (
            (share @ signs + 4 * overall) / (share.sum() + 4) for share in (begins, 1 - begins)
        )
        evidence = np.log(np.where(signs, at_starts / elsewhere, (1 - at_starts) / (1 - elsewhere))).sum(
            axis=1
        )
    return _sigmoid(logits + evidence)


def _sigmoid(logits: Probabilities) -> Probabilities:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def _cuts(probabilities: Probabilities, run: range) -> list[int]:
    """Cut at the likeliest gaps first: where a sentence is likely, and wherever a piece is still too long."""
    cuts = np.zeros(len(run) + 1, bool)
    cuts[[0, -1]] = True
    for at in np.argsort(-probabilities[run.start : run.stop], kind="stable").tolist():
        behind, ahead = (
            cuts[max(at - MAX_CLAUSE_WORDS, 0) : at + 1][::-1],
            cuts[at : at + MAX_CLAUSE_WORDS],
        )
        before, after = (side.argmax() if side.any() else MAX_CLAUSE_WORDS for side in (behind, ahead))
        needed = probabilities[run.start + at] >= LIKELY or before + after > MAX_CLAUSE_WORDS
        cuts[at] |= needed and min(before, after) >= MIN_CLAUSE_WORDS
    return [run.start + at for at in np.flatnonzero(cuts)[1:-1].tolist()]
