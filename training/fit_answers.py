"""Fit the adapters of the embedder, the reranker and the reader.

python training/fit_answers.py english|multilingual PREPARED OUTPUT
"""

import random
import sys
from pathlib import Path

import numpy as np
import torch
from adapters import Adapted, fit, seed
from embedding import retrieve, train_embedder

from examples import ANSWERS_AT, HOLDS_ANSWER, gold_overlap, load, share_held
from quoth.lectures.model_sets import MODEL_SETS
from quoth.lectures.read import reading, spans, windows

NEGATIVES = 11
NEGATIVES_AMONG = 24
"""Wrong passages are drawn from so many of the best retrieved, as those are what the reranker will meet."""
RERANKED_AT_ONCE = 16
"""Questions."""
TARGET_SHARPNESS = 20
"""A span's share of the target falls by this many nats as its F1 falls from 1 to 0."""
ANSWER_WITHHELD = 0.08
"""How often the reader is shown an answerable question without its answer, and must find none."""
FIRST_SPAN_WEIGHTS = (-1.0, -2.0, 0.0, 1.0, 1.0, -1.0, -2.0, -1.0)
"""For the features in `quoth.lectures.read.spans`. So few weights move slowly, so they start near sense."""
RERANKER = {"epochs": 2, "batch": 16, "rate": 6e-4}
READER = {"epochs": 2, "batch": 12, "rate": 6e-4}


def with_null(logits):
    """Log-probabilities, with a last one for there being no answer, whose logit is 0."""
    return torch.cat([logits, logits.new_zeros(1)]).log_softmax(0)


def reranker_loss(model, batch):
    pairs, counts = [], []
    for row in batch:
        course, golds = row["course"], row["golds"]
        holding = [place for place in row["places"] if share_held(place, golds) >= HOLDS_ANSWER]
        positives = [random.choice(holding or [course.around(random.choice(golds))])] if golds else []
        others = [place for place in row["places"][:NEGATIVES_AMONG] if not share_held(place, golds)]
        places = positives + random.sample(others, min(NEGATIVES, len(others)))
        pairs += [(row["question"], course.text(place)) for place in places]
        counts.append(len(places))
    scores = model(model.tokenizer.encode_batch(pairs))[1].split(counts)
    return -torch.stack(
        [with_null(s)[0 if row["golds"] else -1] for row, s in zip(batch, scores, strict=True)]
    ).mean()


@torch.no_grad()
def rerank(model, examples):
    for first in range(0, len(examples), RERANKED_AT_ONCE):
        batch = examples[first : first + RERANKED_AT_ONCE]
        pairs = [(row["question"], row["course"].text(place)) for row in batch for place in row["places"]]
        scores = (
            model(model.tokenizer.encode_batch(pairs))[1].cpu().split([len(row["places"]) for row in batch])
        )
        for row, reranked in zip(batch, scores, strict=True):
            row["scores"] = np.array([reranked.numpy(), row["retrieved"]], np.float32).T


def read(model, batch, chosen):
    """For each question, the spans of each of its windows with their scores."""
    pairs = [
        (row["question"], window.text) for row, each in zip(batch, chosen, strict=True) for window in each
    ]
    encodings = model.tokenizer.encode_batch(pairs)
    results = zip(encodings, model(encodings)[0].unbind(), strict=True)

    def scored(window):
        tokens, logits = next(results)
        runs = spans.spans_of(window, tokens)
        arrays = (torch.from_numpy(array) for array in (runs.membership, runs.pooling, runs.features))
        return runs, spans.score(logits[: len(tokens)], *arrays, model.span_weights, torch)

    return [[scored(window) for window in each] for each in chosen]


def training_windows(row):
    noisy = row["scores"] + np.array([[random.gauss(0, 1), 0] for _ in row["scores"]])
    order, golds = reading.reading_order(row["places"], noisy), row["golds"]
    if golds and random.random() < ANSWER_WITHHELD:
        order = [place for place in order if not share_held(place, golds)] or order
    elif golds and (
        random.random() < 0.5 or all(share_held(place, golds) < HOLDS_ANSWER for place in order[:3])
    ):
        order.insert(0, row["course"].around(random.choice(golds)))
    return windows.choose(order, row["course"].sentences)


def reader_loss(model, batch):
    losses = []
    for row, scored in zip(batch, read(model, batch, [training_windows(row) for row in batch]), strict=True):
        log_chances = with_null(torch.cat([scores for _, scores in scored]))
        words = np.concatenate([runs.words for runs, _ in scored])
        sources = np.concatenate([[runs.window.source_id] * len(runs.runs) for runs, _ in scored])
        f1 = gold_overlap(row["golds"], sources, words)
        f1 = f1[f1.max(axis=1) >= ANSWERS_AT]
        if len(f1):
            # Any one of the labelled answers will do.
            targets = torch.from_numpy(TARGET_SHARPNESS * f1).softmax(1)
            losses.append(-(targets @ log_chances[:-1]).logsumexp(0))
        else:
            losses.append(-log_chances[-1])
    return torch.stack(losses).mean()


def main(model_set, prepared, output):
    seed(0)
    examples = load(prepared / f"{model_set.name}.json")
    embedder = train_embedder(model_set, examples)
    retrieve(embedder, model_set, examples)

    shared = model_set.reader_reranks
    reranker = Adapted(model_set.checkpoints["reranker"], rank=16 if shared else 8, outputs=spans.LOGITS)
    fit(reranker, examples, lambda batch: reranker_loss(reranker, batch), **RERANKER)
    rerank(reranker, examples)

    reader = reranker if shared else Adapted(model_set.checkpoints["reader"], rank=8, outputs=spans.LOGITS)
    if "qa_outputs.weight" in reader.checkpoint.names:
        reader.head.weight.data[:2] = torch.from_numpy(reader.checkpoint.tensor("qa_outputs.weight"))
    reader.span_weights = torch.nn.Parameter(torch.tensor(FIRST_SPAN_WEIGHTS))

    def loss_of(batch):
        return reader_loss(reader, batch) + (reranker_loss(reader, batch[::2]) / 2 if shared else 0)

    fit(reader, examples, loss_of, **READER)
    embedder.save(output / model_set.adapter_file("embedder"))
    reranker.save(output / model_set.adapter_file("reranker"))
    reader.save(output / model_set.adapter_file("reader"), **{"spans.weight": reader.span_weights})


if __name__ == "__main__":
    main(MODEL_SETS[sys.argv[1]], *map(Path, sys.argv[2:]))
