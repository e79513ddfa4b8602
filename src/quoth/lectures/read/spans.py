"""Every run of a window's sentences that could be the answer, and how a model's logits score each."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from quoth.lectures.read.windows import Window
from quoth.models.text.model import TextModel, token_owners
from quoth.types.arrays import Floats
from quoth.types.transcript import BlockKind, Break

USUAL_WORDS = 35
MAX_SPAN_WORDS = 120
MAX_SENTENCES = 24
LOGITS = 8
"""A token's logits: two of SQuAD's kind, five that are pooled over sentences, and one for the window."""
CLASSIFIER_WEIGHT = 0.4
"""The published rerankers are far too sure of themselves on lectures."""
_LISTENERS = ("audience", "student")


@dataclass(frozen=True)
class Spans:
    """The runs of a window's sentences. Each property has a row for each run."""

    window: Window

    @cached_property
    def runs(self) -> NDArray[np.int64]:
        """First and last sentence, of one speaker and one slide. A heading alone is a last resort."""
        sentences, runs = self.window.sentences, []
        for first, opener in enumerate(sentences):
            for last, closer in enumerate(sentences[first : first + MAX_SENTENCES], first):
                head, too_long = closer.words[0], closer.end_word - opener.first_word > MAX_SPAN_WORDS
                parted = head.opens is Break.SLIDE or head.speaker != opener.words[0].speaker
                if last > first and (too_long or parted):
                    break
                if head.block is not BlockKind.HEADING:
                    runs.append((first, last))
        return np.array(runs or [(index, index) for index in range(len(sentences))])

    @cached_property
    def covers(self) -> Floats:
        """1 for each sentence that the run holds."""
        each = np.arange(len(self.window.sentences))
        return ((self.runs[:, :1] <= each) & (each <= self.runs[:, 1:])).astype(np.float32)

    @cached_property
    def words(self) -> NDArray[np.int64]:
        """First and end word."""
        edges = np.array([*(each.first_word for each in self.window.sentences), self.window.words.stop])
        return np.asarray(edges[self.runs + np.array([0, 1])])

    @cached_property
    def shape(self) -> dict[str, Floats]:
        """What can be said of a run without the question."""
        sentences, (first, last) = self.window.sentences, self.runs.T
        heads, sizes = [each.words[0] for each in sentences], np.diff(self.words)[:, 0]
        opens = np.array([head.opens for head in heads] + [Break.PARAGRAPH])
        endings = np.array([each.words[-1].text[-1] for each in sentences])
        blocks = np.array([head.block for head in heads])
        length, inner = np.log(sizes / USUAL_WORDS), self.covers * (first[:, None] < np.arange(len(heads)))

        def share(wanted: Any) -> Any:
            return (self.covers * wanted * [len(each.words) for each in sentences]).sum(axis=1) / sizes

        named = {
            "length": length,
            "length squared": length**2,
            "length of speech": length * (heads[0].start is not None),
            "one sentence": first == last,
            "opening": np.array([each.opening for each in sentences])[first],
            "closing": np.array([each.closing for each in sentences])[last],
            "ends in a question": endings[last] == "?",
            "ends in a colon": endings[last] == ":",
            "opens a paragraph": opens[first] >= Break.PARAGRAPH,
            "closes a paragraph": opens[last + 1] >= Break.PARAGRAPH,
            "joins paragraphs": (inner * (opens[:-1] >= Break.PARAGRAPH)).any(axis=1),
            "opens with a heading": blocks[first] == BlockKind.HEADING,
            "joins sections": (inner * (opens[:-1] == Break.HEADING)).any(axis=1),
            "questions": share(endings == "?"),
            "code": share(blocks == BlockKind.CODE),
            "items": share(np.isin(blocks, [BlockKind.ITEM, BlockKind.NUMBERED_ITEM])),
            "rows": share(blocks == BlockKind.ROW),
            "listeners": share([(head.speaker or "").lower().startswith(_LISTENERS) for head in heads]),
        }
        return {name: np.asarray(column, np.float32) for name, column in named.items()}

    def layout(self, tokens: Encoding) -> "Layout":
        """`tokens` are those of a question and the window's `marked_pieces`."""
        owners = token_owners(tokens, self.window.marked_pieces) - 1
        owned = (owners == np.arange(len(self.window.sentences))[:, None]).astype(np.float32)
        first, last = self.runs.T
        first_tokens, last_tokens = owned.argmax(axis=1), owned.cumsum(axis=1).argmax(axis=1)
        shape = np.column_stack(list(self.shape.values()))
        return Layout(owned, self.covers, first, last, first_tokens[first], last_tokens[last], shape)

    def read(self, question: str, model: TextModel) -> Floats:
        """The model's logit for each run. No answer at all has a logit of 0."""
        encoded = model.encode(question, " ".join(self.window.marked_pieces))
        logits, weights = model.token_logits(encoded), model.adapter["shape.weight"]
        return np.asarray(self.layout(encoded.tokens).score(logits, encoded.score, weights, np), np.float32)


class Layout(NamedTuple):
    """Which tokens make each sentence, and which sentences each run. In training, as torch's tensors."""

    owned: Any
    covers: Any
    first: Any
    last: Any
    first_token: Any
    last_token: Any
    shape: Any

    def score(self, logits: Any, classified: Any, weights: Any, xp: Any) -> Any:
        """A logit for each run, from each token's `logits`. `xp` is numpy or torch."""

        def product(left: Any, right: Any) -> Any:
            return xp.einsum("ij,j...->i...", left, right)

        # SQuAD's start and end of a short answer should both fall inside the run.
        short = xp.log(product(self.covers, product(self.owned, xp.exp(logits[:, :2]))) + 1e-9).sum(1) / 2
        means = product(self.owned, logits[:, 2:5]) / (self.owned.sum(1)[:, None] + 1e-9)
        edges = means[self.first, 0] + means[self.last, 1] + logits[self.first_token, 5]
        edges = edges + logits[self.last_token, 6]
        # Normalised, so that a window gains nothing by having many runs.
        prior = product(self.shape, weights)
        prior = prior - xp.log(xp.exp(prior).sum())
        whole = CLASSIFIER_WEIGHT * classified + logits[0, 7]
        return whole + short + edges + product(self.covers, means[:, 2]) + prior


def overlap(these: NDArray[np.int64], those: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """`[these, those]` F1 of word ranges, and the share of each of `those` that is held."""
    shared = np.minimum(these[:, None, 1], those[:, 1]) - np.maximum(these[:, None, 0], those[:, 0])
    shared = np.maximum(shared, 0).astype(np.float32)
    ours, theirs = (np.diff(ranges)[:, 0].astype(np.float32) for ranges in (these, those))
    return 2 * shared / (ours[:, None] + theirs), shared / theirs
