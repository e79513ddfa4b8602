"""Fit the ranking of runs, the confidence, and when to decline, on the held-out lecturers' questions.

    python training/calibrate.py english|multilingual DATA WORK

The models' outputs are kept in WORK, so a change to a feature is quick to try. The figures that it prints are
for each lecturer with weights fitted on the others.
"""

import dbm.dumb
import hashlib
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from examples import Example, examples
from quoth.lectures.model_sets import MODEL_SETS, WEIGHTS
from quoth.lectures.read.choosing import Calibration, ranked
from quoth.lectures.read.features import Candidates
from quoth.lectures.read.spans import Spans
from quoth.types.answer import SURE

QUESTIONS = {"english": 1200, "multilingual": 600}
"""So few weights need no more."""
WHOLE_UTILITY = {"english": 2.0, "multilingual": 0.4}
"""The multilingual models are less sure where an answer ends, and would pad even a short one."""
ANSWERABLE_DECLINED = 0.075
"""Of the questions that it is fitted on. On a new course it comes to about one in nine."""
MIN_F1 = 0.35
TARGET_SHARPNESS = 20
RIGHT_SHARE = 0.5
"""A quote that holds this much of a labelled place, or has `MIN_F1` with one, counts as right."""
RANKING_PENALTY, CONFIDENCE_PENALTY = 2e-3, 4e-3
MIN_SPREAD = 0.4
"""A feature that is seldom there is not scaled up to be the equal of the others."""
FOLDS = 3


class Case(NamedTuple):
    example: Example
    found: Candidates
    f1: np.ndarray
    held: np.ndarray
    """Both `[runs, places]`."""

    @property
    def is_answerable(self):
        return bool(self.f1.shape[1])

    def is_right(self, run):
        return bool(self.held[run].max(initial=0) >= RIGHT_SHARE or self.f1[run].max(initial=0) >= 0.5)


def remember_logits(path):
    """By the text and the adapter, so that they outlast changes to the readers of documents."""
    kept, read = dbm.dumb.open(str(path)), Spans.read  # noqa: SIM115

    def remembered(spans, question, model):
        said = (
            question,
            spans.window.marked_pieces,
            spans.words.tolist(),
            model.adapter["shape.weight"].tolist(),
        )
        if (key := hashlib.sha1(repr(said).encode()).digest()) not in kept:
            kept[key] = read(spans, question, model).tobytes()
        return np.frombuffer(kept[key], np.float32)

    Spans.read = remembered


def case_of(example, model_set):
    question, hits = example.retrieve(model_set)
    found = example.course.lectures.read(question, hits, example.course.corpus, model_set, 3)
    return Case(example, found, *example.overlap(found.sources, found.words))


def minimise(loss, spreads, penalty):
    """Weights for features of these spreads, which are penalised alike."""
    weights = torch.zeros(len(spreads), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=80, line_search_fn="strong_wolfe")

    def step():
        optimiser.zero_grad()
        value = loss(weights / spreads) + penalty * weights.square().sum()
        value.backward()
        return value

    optimiser.step(step)
    return (weights / spreads).detach()


def fit_ranking(cases):
    """A softmax over each question's runs. Any one of the labelled places will do."""
    cases = [case for case in cases if case.f1.max(initial=0) >= MIN_F1]
    inputs, asked, wanted, askers = [], [], [], []
    for number, case in enumerate(cases):
        rows = torch.tensor(np.column_stack(list(case.found.features.values())))
        inputs.append(rows - rows.mean(0))
        asked.append(torch.full([len(rows)], number))
        f1 = case.f1.T[case.f1.max(axis=0) >= MIN_F1]
        wanted.append(torch.tensor(TARGET_SHARPNESS * f1).float().softmax(1) @ inputs[-1])
        askers.append(torch.full([len(f1)], number))
    inputs, asked, wanted, askers = map(torch.cat, (inputs, asked, wanted, askers))

    def total(logits, owners):
        return torch.zeros(len(cases)).double().index_add(0, owners, logits.double().exp()).log().mean()

    spreads = inputs.std(0).clamp(MIN_SPREAD, 1)
    weights = minimise(
        lambda w: total(inputs @ w, asked) - total(wanted @ w, askers), spreads, RANKING_PENALTY
    )
    return dict(zip(cases[0].found.features, weights.tolist(), strict=True))


def fit_logistic(evidence, labels):
    names = [name for name in evidence[0] if name != "constant"]
    inputs = torch.tensor([[each[name] for name in names] for each in evidence])
    mean, labels = inputs.mean(0), torch.tensor(labels).float()
    spreads = torch.cat([inputs.std(0).clamp(min=MIN_SPREAD), torch.tensor([0.01])])

    def loss(w):
        return torch.nn.functional.binary_cross_entropy_with_logits(
            (inputs - mean) @ w[:-1] + w[-1] / 10, labels
        )

    *weights, bias = minimise(loss, spreads, CONFIDENCE_PENALTY).tolist()
    return dict(zip(names, weights, strict=True)) | {"constant": bias / 10 - float(mean.numpy() @ weights)}


def calibrate(cases, whole_utility):
    ranking = fit_ranking(cases)
    firsts = [(case, *next(ranked(case.found, ranking, whole_utility))) for case in cases]
    covered = fit_logistic([evidence for *_, evidence in firsts], [case.is_answerable for case in cases])
    answerable = [(evidence, case.is_right(run)) for case, run, evidence in firsts if case.is_answerable]
    right = fit_logistic(*zip(*answerable, strict=True))
    chances = [
        Calibration(whole_utility, ranking, covered, right, 0).confidence(evidence)
        for evidence, _ in answerable
    ]
    return Calibration(
        whole_utility, ranking, covered, right, float(np.quantile(chances, ANSWERABLE_DECLINED))
    )


def report(cases, whole_utility):
    lecturers, rows = sorted({case.example.course.lecturer for case in cases}), []
    for left_out in (lecturers[fold::FOLDS] for fold in range(FOLDS)):
        fitted = calibrate(
            [case for case in cases if case.example.course.lecturer not in left_out], whole_utility
        )
        for case in (case for case in cases if case.example.course.lecturer in left_out):
            run, evidence = next(ranked(case.found, fitted.ranking, whole_utility))
            sure = fitted.confidence(evidence) >= SURE
            rows.append((case.is_answerable, case.is_right(run), fitted.covers(evidence), sure))
    answerable, right, answered, sure = np.array(rows).T
    figures = {
        "right": (right & answered)[answerable],
        "right if forced": right[answerable],
        "sure": sure[answerable],
        "sure but wrong": ~right[sure],
        "answerable declined": ~answered[answerable],
        "unanswerable declined": ~answered[~answerable],
    }
    print(
        f"{len(cases)} questions:", ", ".join(f"{name} {each.mean():.1%}" for name, each in figures.items())
    )


def main(model_set, data, work):
    remember_logits(work / "logits")
    cases = [
        case_of(example, model_set)
        for example in examples(model_set, data, work, held_out=True)[: QUESTIONS[model_set.name]]
    ]
    fitted = calibrate(cases, WHOLE_UTILITY[model_set.name])
    rounded = json.loads(json.dumps(asdict(fitted)), parse_float=lambda text: round(float(text), 4))
    (WEIGHTS / f"{model_set.name}-calibration.json").write_text(f"{json.dumps(rounded, indent=1)}\n")
    report(cases, fitted.whole_utility)


if __name__ == "__main__":
    main(MODEL_SETS[sys.argv[1]], *map(Path, sys.argv[2:]))
