"""Fit a reranker's or a reader's adapter: which run of sentences answers, among those of several windows.

    python training/fit_reader.py english|multilingual reranker|reader DATA WORK

It goes once through the questions, and prints its score on the held-out lecturers as it goes.
"""

import random
import sys
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from adapters import Adapted, batched, fit

from examples import examples
from quoth.lectures.index.boundaries import bare
from quoth.lectures.model_sets import MODEL_SETS, model_set_for
from quoth.lectures.read import spans, windows
from quoth.lectures.read.reading import RETRIEVER_WEIGHT


class Budget(NamedTuple):
    """What one core has time for."""

    windows: int
    """Shown with each question."""
    among: int
    """The wrong ones are drawn from so many of the best retrieved."""
    questions: int | None
    reported: int
    rate: float


BUDGETS = {
    "english reranker": Budget(6, 10, None, 250, 1.2e-3),
    "english reader": Budget(3, 5, 3800, 100, 3e-4),  # At the others' rate, it gets worse.
    "multilingual reranker": Budget(3, 6, None, 80, 1.2e-3),
}
RETRIEVED = 16
"""Windows. A question whose answer is in none of these is left out."""
BATCH = 4
MIN_F1 = 0.35
"""With a labelled place, for a window to hold the answer."""
TARGET_SHARPNESS = 15
"""A run's share of the target falls by this many nats as its F1 falls from 1 to 0."""
MIN_SLOPE = 0.25
"""A window with less bearing on the loss gets a backward pass only now and then, which counts for more."""
MAX_TOKENS = 352
MISHEARD_QUESTIONS, MISHEARD_WORDS = 0.2, 0.06
SHAPE_GAIN = 10
"""So few weights would move too slowly at the adapters' rate."""
FIRST_SHAPE = {"length": -1, "length squared": -1, "closing": 1, "joins sections": -2, "listeners": -2}


class Reader(Adapted):
    def __init__(self, name, shape):
        super().__init__(name, spans.LOGITS)
        self.shape = torch.nn.Parameter(
            torch.tensor([FIRST_SHAPE.get(each, 0) / SHAPE_GAIN for each in shape])
        )
        if self.weights.classifier:
            self.head.bias.data[-1] = -3.5  # Cancels the mere count of a usual run's tokens.
        else:  # It begins as SQuAD's margin over no answer, made less sure.
            for ours, published in zip(self.head.parameters(), self.pair("qa_outputs"), strict=True):
                ours.data[:2], ours.data[-1] = 0.7 * published, -0.7 * published.mean(0)

    def logits(self, question, runs):
        tokens = self.tokenizer.encode(question, " ".join(runs.window.marked_pieces))
        (states,) = self([tokens])
        layout = spans.Layout(*map(torch.tensor, runs.layout(tokens)))
        return layout.score(self.head(states), self.classified(states), SHAPE_GAIN * self.shape, torch)


def misheard(window):
    """As a poor recogniser would give it: no capitals or stops, and some words wrong."""
    said = [bare(word.text) for sentence in window.sentences for word in sentence.words]

    def heard(word):
        text = bare(word.text)
        if random.random() < MISHEARD_WORDS:
            text = text[: len(text) // 2] + random.choice(said)[-3:]
        return word._replace(text=text)

    sentences = [
        replace(each, words=tuple(map(heard, each.words)), closing=random.random() ** 0.5)
        for each in window.sentences
    ]
    return replace(window, sentences=sentences)


def shown(example, model, budget):
    """The question, and for some windows: the runs, the retriever's score, and the runs' F1 with places."""
    # The adapted retriever knows these questions by heart, and would leave nothing to learn.
    model_set = model_set_for(example.language, example.course.language)
    question, hits = example.retrieve(replace(model_set, as_published=("embedder", "questions")))
    right, wrong = [], []
    for rank, window in islice(
        windows.around(hits.passages, example.course.store.words.sentences), RETRIEVED
    ):
        if len(model.tokenizer.encode(question, " ".join(window.marked_pieces))) <= MAX_TOKENS:
            runs = spans.Spans(window)
            f1, held = example.overlap(window.source_id, runs.words)
            row = runs, RETRIEVER_WEIGHT * float(hits.scores[rank] - hits.scores[0]), f1
            if f1.max(initial=0) >= MIN_F1:
                right.append((held.max() < 0.8, len(right), row))
            elif not held.any():
                wrong.append(row)
        if len(wrong) >= budget.among and (right or not example.labelled.answers):
            break
    if example.labelled.answers and not right:
        return question, []
    chosen = [min(right)[2]] if right else []
    # The best of the wrong ones is always there, as it is the one to beat.
    others = wrong[1 : budget.among]
    return question, (chosen + wrong[:1] + random.sample(others, len(others)))[: budget.windows]


def loss_of(rows, logits):
    """No answer at all has a logit of 0. Any one of the labelled places will do."""
    mixed = torch.cat(
        [*(each + score for each, (_, score, _) in zip(logits, rows, strict=True)), torch.zeros(1)]
    )
    log_chances, f1 = mixed.log_softmax(0), rows[0][2].T
    if not len(f1 := f1[f1.max(axis=1) >= MIN_F1]):
        return -log_chances[-1]
    targets = torch.tensor(TARGET_SHARPNESS * f1).float().softmax(1)
    return -(targets @ log_chances[: f1.shape[1]]).logsumexp(0)


def main(model_set, role, data, work):
    fitted, held_out = (examples(model_set, data, work, held_out=each) for each in (False, True))
    first = fitted[0].course.sentences.items()
    shape = spans.Spans(next(windows.Window(source, said[:3]) for source, said in first)).shape
    model, budget = Reader(model_set.checkpoints[role], shape), BUDGETS[f"{model_set.name} {role}"]

    def learn(batch):
        total = 0
        for example in batch:
            question, rows = shown(example, model, budget)
            if not rows:
                continue
            if rows[0][0].window.sentences[0].words[0].start and random.random() < MISHEARD_QUESTIONS:
                rows = [(spans.Spans(misheard(runs.window)), *rest) for runs, *rest in rows]
            logits = [model.logits(question, runs) for runs, _, _ in rows]
            loss = loss_of(rows, logits) / len(batch)
            for each, slope in zip(logits, torch.autograd.grad(loss, logits), strict=True):
                chance = min(float(slope.abs().sum()) * len(batch) / MIN_SLOPE, 1)
                if random.random() < chance:
                    each.backward(slope / chance)
            total += loss.item()
        return total

    @cache
    def reported():
        random.seed(0)
        answerable = [each for each in held_out if each.labelled.answers][: budget.reported]
        return [each for each in (shown(example, model, budget) for example in answerable) if each[1]]

    @torch.no_grad()
    def report(steps):
        scores = []
        for question, rows in reported():
            logits = [model.logits(question, runs) for runs, _, _ in rows]
            best = np.argmax([each.logsumexp(0) + row[1] for each, row in zip(logits, rows, strict=True)])
            scores.append((loss_of(rows, logits), best == 0, rows[0][2][logits[0].argmax()].max()))
        loss, first, f1 = np.mean(scores, axis=0)
        print(
            f"{steps * BATCH} questions: loss {loss:.3f}, right window {first:.1%}, F1 in it {f1:.1%}",
            flush=True,
        )

    fit(
        model,
        batched(fitted[: budget.questions], BATCH),
        learn,
        budget.rate,
        work / f"{model_set.name}-{role}.progress",
        report,
    )
    model.save(model_set.adapter(role), **{"shape.weight": SHAPE_GAIN * model.shape})


if __name__ == "__main__":
    main(MODEL_SETS[sys.argv[1]], sys.argv[2], *map(Path, sys.argv[3:]))
