"""Fit the ranker of queries and the judge of the best one, from expected values alone.

python training/tables/fit.py DATA src/quoth/tables/rank/weights.json
"""

import argparse
import json
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random

import numpy as np
from material import Example, Material
from scipy import sparse
from scipy.optimize import minimize

from quoth.evaluation.tables import has_values
from quoth.tables.query import Query
from quoth.tables.rank.clues import Features
from quoth.tables.rank.model import Model, choose, shipped_model
from quoth.types.answer import SURE

WIKI_TABLES = 500
ROUNDS = (0.05, 0.15, 0.4, 1.0)
"""The share of the examples that each round searches, with the weights of the round before."""
CANDIDATES, FOLDS, STEPS = 30, 4, 60
IMPORTANCE = {"written": 2.5, "phrased": 1.0, "lecture": 1.0, "request": 1.0, "wiki": 0.6}
DECAY, JUDGE_DECAY = 1.5, 30.0
"""Penalties on squared weights."""
CAUTION = {"a plan": 1, "a record": 2}
"""How many times a wrong answer counts. Questions on records are so often out of reach that it is twice."""
MIN_QUESTIONS, MIN_WEIGHT = 3, 0.015
MIN_CONFIDENCE = 0.5
SEED = {
    **dict.fromkeys(
        ["left days", "left clock", "filled", "absent name", "ask for the column of one, listed"], -2
    ),
    **dict.fromkeys(["left a word", "left value", "left number", "absent", "either column", "part"], -1),
    **dict.fromkeys(["count", "ask: header", "ask: noun", "ask: question word", "ask unnamed label"], 1),
}
"""Enough for the first search to find some right queries."""


Row = tuple[np.ndarray, np.ndarray]
"""The numbers of some features, and their values."""


class Names(dict[str, int]):
    """Numbers the features as they come."""

    def __missing__(self, name: str) -> int:
        self[name] = len(self)
        return self[name]

    def row(self, features: Features) -> Row:
        kept = {self[name]: value for name, value in features.items() if value}
        return np.array([*kept], np.int32), np.array([*kept.values()], np.float32)


@dataclass
class Tried:
    """The queries that any round found for one example."""

    kind: str
    fold: int
    is_answerable: bool
    setting: str
    declining: Row
    rows: dict[int, Row] = field(default_factory=dict)
    """Each query's features, by its hash. So with its result, and whether that is right."""
    results: dict[int, int] = field(default_factory=dict)
    right: dict[int, bool] = field(default_factory=dict)


Pick = tuple[Tried, Features, bool]
"""An example, the features of its best query, and whether that is right."""


def search(examples: Iterable[Example], model: Model, tried: dict[Example, Tried], names: Names) -> None:
    """Add the queries that the model now finds."""
    meant: dict[Example, Query] = {}
    for example in examples:
        answerer, expected = example.answerer, example.expected
        answerer.model = model
        clues = answerer.clues(example.question, example.now, example.language)
        found = answerer.candidates(clues, meant.get(example.earlier), CANDIDATES if expected else 12, np.inf)
        right = [any(has_values(c.rows, values) for values in expected or ()) for c in found]
        if found:
            meant[example] = max(zip(found, right, strict=True), key=lambda p: (p[1], p[0].score))[0].query
        if expected == []:  # It is only there to be followed.
            continue
        fold, declining = zlib.crc32(example.group.encode()) % FOLDS, names.row(clues.declining())
        own = tried.setdefault(example, Tried(example.kind, fold, bool(expected), clues.setting, declining))
        for candidate, is_right in zip(found, right, strict=True):
            key = hash(candidate.query)
            own.rows[key], own.right[key] = names.row(candidate.features), is_right
            own.results[key] = hash(candidate.result)


def fit_choices(choices: Sequence[tuple[list[Row], list[bool], float]], decay: np.ndarray) -> np.ndarray:
    """Weights that make the right options likely together, given each choice's options and importance."""
    sizes = [len(rows) for rows, _, _ in choices]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(choices)), sizes)
    rows = [row for own, _, _ in choices for row in own]
    columns, values = map(np.concatenate, zip(*rows, strict=True))
    ends = np.cumsum([0, *(len(own) for own, _ in rows)], dtype=np.int32)
    matrix = sparse.csr_array((values, columns, ends), (len(rows), len(decay)))
    right = np.concatenate([own for _, own, _ in choices])
    importance = np.array([own for _, _, own in choices])
    used = [np.unique(own) for own in np.split(columns, ends[starts[1:]])]
    counts = np.bincount(np.concatenate(used), minlength=len(decay))
    # Rare and common features are brought to one scale, which saves most of the steps.
    scale = (counts >= MIN_QUESTIONS) / np.sqrt(decay + 0.03 * counts)

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = scaled * scale
        scores = (matrix @ weights.astype(np.float32)).astype(float)
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-30
        total, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slopes = importance[owner] * odds * (1 / total[owner] - right / good[owner])
        cost = importance @ np.log(total / good) + decay @ weights**2 / 2
        return cost, (slopes.astype(np.float32) @ matrix + decay * weights) * scale

    return minimize(loss, 0 * decay, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x * scale


def fit_ranker(tried: Iterable[Tried], names: Names) -> np.ndarray:
    """Nothing says which of the right queries is meant. Where none is right, declining is."""
    choices = [
        ([*t.rows.values(), t.declining], [*t.right.values(), not any(t.right.values())], IMPORTANCE[t.kind])
        for t in tried
    ]
    return fit_choices(choices, np.full(len(names), DECAY))


def picked(tried: Iterable[Tried], weights: np.ndarray, names: Names) -> Iterator[Pick]:
    listed = list(names)
    for own in (t for t in tried if t.rows):
        rows = [*own.rows.values(), own.declining]
        *scores, declining = (float(weights[columns] @ values) for columns, values in rows)
        at, lead = choose(scores, list(own.results.values()), declining, own.setting)
        features = {listed[column]: float(value) for column, value in zip(*rows[at], strict=True)}
        yield own, features | lead, list(own.right.values())[at]


def left_out(tried: Sequence[Tried], names: Names) -> Iterator[Pick]:
    """What is picked for each example by a ranker that was not fitted on its tables."""
    for fold in range(FOLDS):
        weights = fit_ranker((t for t in tried if t.fold != fold), names)
        yield from picked((t for t in tried if t.fold == fold), weights, names)


def fit_judge(picks: Iterable[Pick]) -> dict[str, float]:
    """A logistic regression, as a choice between a query's features and none. It quotes no words."""
    names, choices = Names(), []
    for own, features, is_right in picks:
        row = names.row({name: value for name, value in features.items() if '"' not in name})
        importance = IMPORTANCE[own.kind] * (1 if is_right else CAUTION[own.setting])
        choices.append(([row, names.row({})], [is_right, not is_right], importance))
    return named(fit_choices(choices, np.full(len(names), JUDGE_DECAY)), names)


def report(picks: Sequence[Pick]) -> None:
    """The figures for each kind of example, with its tables left out of both the ranker and the judge."""
    counts: dict[str, Counter[str]] = {}
    for fold in range(FOLDS):
        model = Model({}, fit_judge(pick for pick in picks if pick[0].fold != fold), MIN_CONFIDENCE)
        for own, features, is_right in (pick for pick in picks if pick[0].fold == fold):
            confidence = model.confidence(features)
            is_given, is_sure = confidence >= MIN_CONFIDENCE, confidence >= SURE
            counts.setdefault(own.kind, Counter()).update(
                questions=1,
                right=int(is_right if is_given else not own.is_answerable),
                wrong=int(is_given and not is_right),
                sure=int(is_sure),
                sure_and_wrong=int(is_sure and not is_right),
            )
    for kind, own in counts.items():
        total = own.pop("questions")
        print(kind, total, {name: round(100 * count / total, 1) for name, count in own.items()})


def named(weights: np.ndarray, names: Names) -> dict[str, float]:
    pairs = sorted(zip(names, weights.tolist(), strict=True))
    return {name: round(weight, 3) for name, weight in pairs if abs(weight) >= MIN_WEIGHT}


def save(model: Model, path: Path) -> None:
    """A line to a feature, so that it can be read and searched."""
    path.write_text(json.dumps(asdict(model), indent=0, ensure_ascii=False) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="holds wiki-tables/ and requests/")
    parser.add_argument("output", type=Path)
    parser.add_argument("--resume", action="store_true", help="one round, from the shipped weights")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        material = Material(options.data, Path(scratch))
        examples = [*material.courses(), *material.sets(), *material.requests(), *material.wiki(WIKI_TABLES)]
        examples += material.lectures()
        names, tried, chance = Names(), dict[Example, Tried](), Random(0)
        model = shipped_model() if options.resume else Model(SEED, {}, 0)
        for share in ROUNDS[-1:] if options.resume else ROUNDS:
            search([example for example in examples if chance.random() < share], model, tried, names)
            model = Model(named(fit_ranker(tried.values(), names), names), {}, 0)
    picks = list(left_out(list(tried.values()), names))
    save(Model(model.ranker, fit_judge(picks), MIN_CONFIDENCE), options.output)
    report(picks)


if __name__ == "__main__":
    main()
