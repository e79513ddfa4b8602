"""Fit how the scores are mixed, the confidence, and when to decline, on answers to held-out courses.

python training/calibrate.py english|multilingual DATA PREPARED
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from courses import CALIBRATION, documents
from prepare_answers import labelled, wordings

from examples import ANSWERS_AT, gold_overlap
from quoth import Library
from quoth.lectures.answer import Lectures
from quoth.lectures.model_sets import MODEL_SETS, WEIGHTS
from quoth.lectures.read.choosing import LEAD_IN_WORDS, Calibration, probability, ranked, span_features
from quoth.store import Store

ANSWERABLE_DECLINED = 0.085
SHARPNESS = 60
"""Nearly all of the target goes to the span that matches the label best."""


def minimise(loss, size):
    weights = torch.zeros(size, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def step():
        optimiser.zero_grad()
        value = loss(weights)
        value.backward()
        return value

    optimiser.step(step)
    return weights.detach().numpy()


def fit_mixing(rows):
    cases = []
    for row in rows:
        found = row["candidates"]
        f1 = gold_overlap(row["golds"], found.sources, found.words)
        if len(f1 := f1[f1.max(axis=1) >= ANSWERS_AT]):
            among = gold_overlap(np.column_stack([found.sources, found.words]), found.sources, found.words)
            target = torch.tensor(SHARPNESS * f1).double().softmax(1).mean(0)
            cases.append((torch.tensor(span_features(found, among)).double(), target))
    scores, targets = (
        torch.nn.utils.rnn.pad_sequence(each, batch_first=True) for each in zip(*cases, strict=True)
    )
    padding = torch.where(targets > 0, 0, -1e4)
    return minimise(
        lambda w: -(targets * (scores @ w + padding).log_softmax(1)).sum(1).mean(), scores.shape[2]
    ).tolist()


def fit_logistic(features, labels):
    """The first sign is the constant. The others are standardised to be penalised alike."""
    features, labels = np.array(features), torch.tensor(labels).double()
    mean, spread = np.r_[0, features[:, 1:].mean(0)], np.r_[1, features[:, 1:].std(0) + 1e-9]
    inputs = torch.tensor((features - mean) / spread)
    entropy = torch.nn.functional.binary_cross_entropy_with_logits
    weights = (
        minimise(lambda w: entropy(inputs @ w, labels) + 2e-3 * w[1:].square().sum(), len(mean)) / spread
    )
    weights[0] -= weights @ mean
    return weights.tolist()


def is_right(row, span):
    found = row["candidates"]
    source, first = found.sources[span], found.words[span, 0]
    in_time = any(source == gold[0] and gold[1] - LEAD_IN_WORDS <= first < gold[2] for gold in row["golds"])
    return bool(
        in_time
        or gold_overlap(row["golds"], found.sources, found.words)[:, span].max(initial=0) >= ANSWERS_AT
    )


def calibrate(rows):
    weights = fit_mixing(rows)
    spans, features = zip(*(next(ranked(row["candidates"], weights)) for row in rows), strict=True)
    covered = fit_logistic(features, [bool(row["golds"]) for row in rows])
    answerable = [at for at, row in enumerate(rows) if row["golds"]]
    right = fit_logistic(
        [features[at] for at in answerable], [is_right(rows[at], spans[at]) for at in answerable]
    )
    chances = [probability(covered, features[at]) for at in answerable]
    return Calibration(weights, covered, right, float(np.quantile(chances, ANSWERABLE_DECLINED)))


def answered(model_set, data, prepared):
    """The calibration courses, answered by the product with the adapters that it now has."""
    for course in CALIBRATION[model_set.name]:
        with Library(prepared / f"{course}.quoth") as library:
            library.add(*documents(course, data, prepared))
            store = Store(library.folder)
            corpus = store.sources.corpus()
            lectures = Lectures(store)
            for row in labelled(course, library):
                for language, question in wordings(row, corpus.languages()[0], model_set).items():
                    found = lectures.read(
                        *lectures.retrieve(question, language, corpus, model_set, 3), model_set, 3
                    )
                    yield {"name": course, "golds": row["golds"], "candidates": found}


def main(model_set, data, prepared):
    rows = list(answered(model_set, data, prepared))
    fitted = json.dumps(asdict(calibrate(rows)), indent=1)
    (WEIGHTS / f"{model_set.name}-calibration.json").write_text(f"{fitted}\n")


if __name__ == "__main__":
    main(MODEL_SETS[sys.argv[1]], *map(Path, sys.argv[2:]))
