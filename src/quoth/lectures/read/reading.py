"""The steps between a question's passages and its scored spans, which training shares."""

from collections.abc import Sequence

import numpy as np

from quoth.lectures.read.choosing import Candidates
from quoth.lectures.read.spans import Spans, score, spans_of
from quoth.lectures.read.windows import Place, Window
from quoth.models.text.model import TextModel
from quoth.types.arrays import Floats

RETRIEVER_WEIGHT = 0.5
"""Beside the reranker's logit, in the order in which passages are read."""


def reading_order(places: Sequence[Place], scores: Floats) -> list[Place]:
    """`scores` is `[places, 2]`: the reranker's and the retriever's."""
    return [places[row] for row in np.argsort(-(scores @ [1, RETRIEVER_WEIGHT]), kind="stable").tolist()]


def read(question: str, window: Window, reader: TextModel) -> tuple[Spans, Floats]:
    """The window's spans, and the reader's logit for each. No answer at all has a logit of 0."""
    encoded = reader.encode(question, window.text)
    runs = spans_of(window, encoded.tokens)
    weights = reader.adapter["spans.weight"]
    return runs, score(reader.token_logits(encoded), runs.membership, runs.pooling, runs.features, weights)


def candidates(
    spans: Spans, reader_scores: Floats, places: Sequence[Place], scores: Floats, evidence: Sequence[float]
) -> Candidates:
    """One window's spans, with the scores of the best passages that the window holds a part of."""
    window = spans.window
    inside = [
        source_id == window.source_id and first < window.words.stop and window.words.start < end
        for source_id, first, end in places
    ]
    best = scores[inside].max(axis=0) if any(inside) else scores.min(axis=0)
    sentences, runs = window.sentences, spans.runs.tolist()
    return Candidates(
        sources=np.full(len(runs), window.source_id),
        words=spans.words,
        starts=np.array([sentences[first].words[0].start for first, _ in runs], np.float32),
        closings=np.array([sentences[last].closing for _, last in runs], np.float32),
        scores=np.column_stack([reader_scores, np.tile(best, (len(runs), 1))]),
        evidence=evidence,
    )
