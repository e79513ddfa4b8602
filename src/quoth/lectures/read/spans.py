"""Every run of a window's sentences that could be the answer, and how the reader's logits score each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from quoth.lectures.read.windows import Window
from quoth.models.runtime import product
from quoth.models.text.model import token_owners
from quoth.types.arrays import Floats
from quoth.types.transcript import Break, Sentence

USUAL_WORDS = 28
MAX_SPAN_WORDS = 100
MAX_SENTENCES = 8
LOGITS = 8
"""A token's logits: two of SQuAD's kind, five that are pooled over sentences, and one for the window."""
_LISTENERS = ("audience", "student")


@dataclass(frozen=True, slots=True)
class Spans:
    window: Window
    runs: NDArray[np.int64]
    """`[spans, 2]`: first and last sentence."""
    membership: Floats
    """`[spans, tokens]`: 1 for the span's tokens."""
    pooling: Floats
    """`[spans, tokens, 6]`: what each token's pooled logits count for."""
    features: Floats

    @property
    def words(self) -> NDArray[np.int64]:
        """`[spans, 2]`: first and end word."""
        sentences = self.window.sentences
        return np.array([(sentences[a].first_word, sentences[b].end_word) for a, b in self.runs.tolist()])


def score(logits: Any, membership: Any, pooling: Any, features: Any, weights: Any, xp: Any = np) -> Any:
    """A logit for each span. Training calls this too, with torch's tensors and torch as `xp`."""
    # SQuAD's start and end of a short answer should both fall inside the span.
    short_answer = xp.log(membership @ xp.exp(logits[:, :2]) + 1e-20).sum(1) / 2
    return short_answer + (pooling * logits[:, 2:]).sum((1, 2)) + features @ weights


def spans_of(window: Window, tokens: Encoding) -> Spans:
    sentences = window.sentences
    owned = (token_owners(tokens, window.pieces) == np.arange(len(sentences))[:, None]).astype(np.float32)
    runs = np.array(_runs(window))
    first, last = runs.T
    covers = (first[:, None] <= np.arange(len(sentences))) & (np.arange(len(sentences)) <= last[:, None])
    membership = product(covers.astype(np.float32), owned)
    mean = owned / np.maximum(owned.sum(axis=1, keepdims=True), 1)
    counted = owned.cumsum(axis=1)
    first_token, last_token = owned * (counted == 1), owned * (counted == counted[:, -1:])
    whole_window = np.zeros_like(membership)
    whole_window[:, 0] = 1
    pooled = (
        mean[first],
        first_token[first],
        mean[last],
        last_token[last],
        product(covers, mean),
        whole_window,
    )
    features = [_features(sentences[a : b + 1]) for a, b in runs.tolist()]
    return Spans(
        window, runs, membership, np.stack(pooled, axis=2, dtype=np.float32), np.array(features, np.float32)
    )


def _runs(window: Window) -> list[tuple[int, int]]:
    """One speaker's sentences, or one slide's; a heading is an answer only where there is nothing else."""
    sentences = window.sentences
    runs = []
    for first, opener in enumerate(sentences):
        for last, closer in enumerate(sentences[first : first + MAX_SENTENCES], first):
            too_long = last > first and closer.end_word - opener.first_word > MAX_SPAN_WORDS
            head = closer.words[0]
            if last > first and head.opens is Break.SLIDE:
                break
            if too_long or head.opens is Break.HEADING or head.speaker != opener.words[0].speaker:
                break
            runs.append((first, last))
    return runs or [(index, index) for index in range(len(sentences))]


def _features(run: Sequence[Sentence]) -> list[float]:
    length = np.log((run[-1].end_word - run[0].first_word) / USUAL_WORDS)
    return [
        length,
        length**2,
        len(run) == 1,
        run[0].opening,
        run[-1].closing,
        run[-1].words[-1].text.endswith("?"),
        (run[0].words[0].speaker or "").lower().startswith(_LISTENERS),
        any(sentence.words[0].opens is Break.PARAGRAPH for sentence in run[1:]),
    ]


def overlap(these: NDArray[np.int64], those: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """`[these, those]` F1 of word ranges, and the share of each of `those` that is held."""
    shared = np.minimum(these[:, None, 1], those[:, 1]) - np.maximum(these[:, None, 0], those[:, 0])
    shared = np.maximum(shared, 0).astype(np.float32)
    ours, theirs = (np.diff(ranges)[:, 0].astype(np.float32) for ranges in (these, those))
    return 2 * shared / (ours[:, None] + theirs), shared / theirs
