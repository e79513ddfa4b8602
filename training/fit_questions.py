"""Fit the adapter that embeds English questions, against passages as the published model embeds them.

    python training/fit_questions.py DATA WORK

It teaches that a bare term wants its explanation, and what a syllabus calls the things that students ask for.
"""

import random
import sys
from functools import cache
from pathlib import Path

import numpy as np
import torch
from adapters import Adapted, batched, fit

from examples import examples
from quoth.lectures.model_sets import ENGLISH
from quoth.lectures.retrieve import bm25
from quoth.lectures.retrieve.framing import unframed
from quoth.lectures.retrieve.retriever import mixed
from quoth.store.passages import first_id

EPOCHS = 2
BATCH = 16
RATE = 6e-4
SHARPNESS = 2.5
MIN_HELD = 0.5
"""Of a labelled place, or of the passage, for the passage to be right."""
REPORTED_QUESTIONS = 1000


@cache
def passages_of(course):
    """Ids, places and vectors."""
    sources, store = course.corpus.ids.tolist(), course.store
    vectors = {source: store.vectors.of_source(source)[ENGLISH.embedder_id] for source in sources}
    ids = np.concatenate([first_id(source) + np.arange(len(rows)) for source, rows in vectors.items()])
    return ids, np.array(store.passages.get(ids.tolist())), torch.tensor(np.concatenate([*vectors.values()]))


def prepared(example):
    """The question, and each passage's BM25 score, vector, and whether it is right."""
    ids, places, vectors = passages_of(example.course)
    question = unframed(example.question)
    terms = bm25.terms_of(question, example.language, [example.course.language])
    by_words, _ = bm25.scores(example.course.store.passages, terms, ids)
    f1, held = example.overlap(places[:, 0], places[:, 1:])
    right = np.maximum(f1, held).max(axis=1) >= MIN_HELD
    return ENGLISH.question_prefix + question, torch.tensor(by_words), vectors, torch.tensor(right)


def main(data, work):
    def rows(*, held_out):
        answerable = (
            each for each in examples(ENGLISH, data, work, held_out=held_out) if each.labelled.answers
        )
        return [row for row in (prepared(each) for each in answerable) if row[-1].any()]

    fitted, held_out = rows(held_out=False), rows(held_out=True)[:REPORTED_QUESTIONS]
    model = Adapted(ENGLISH.checkpoints["questions"])

    def scored(batch):
        states = model([model.tokenizer.encode(row[0]) for row in batch])
        for each, (_, by_words, vectors, right) in zip(states, batch, strict=True):
            yield mixed(by_words, vectors @ each.mean(0), ENGLISH), right

    def learn(batch):
        chances = [((SHARPNESS * scores).log_softmax(0), right) for scores, right in scored(batch)]
        loss = -torch.stack([each[right].logsumexp(0) for each, right in chances]).mean()
        loss.backward()
        return loss.item()

    @torch.no_grad()
    def report(steps):
        batches = map(scored, batched(sorted(held_out, key=lambda row: len(row[0])), BATCH))
        ranks = np.array([(scores > scores[right].max()).sum() for each in batches for scores, right in each])
        shares = ", ".join(f"top {count} {np.mean(ranks < count):.1%}" for count in (1, 4, 16))
        print(f"{steps * BATCH} questions: {shares}", flush=True)

    chance, steps = random.Random(0), []
    for _ in range(EPOCHS):  # Questions of like length go together, to spare padding.
        batches = batched(sorted(fitted, key=lambda row: len(row[0]) + chance.gauss(0, 5)), BATCH)
        steps += chance.sample(batches, len(batches))
    fit(model, steps, learn, RATE, work / "english-questions.progress", report)
    model.save(ENGLISH.adapter("questions"))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
