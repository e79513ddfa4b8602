"""Table 1 of Ünlü, Arisoy and Saraçlar, and what follows from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from quoth import progress
from quoth.evaluation.bootstrap import Estimate, Figures, bootstrap
from quoth.evaluation.scenarios.scores import PassageReader, Trial, declined
from quoth.lectures.matchlstm.settings import Length

REFERENCE = "reference"
Table = dict[str, Figures]
"""By row, and then by transcript. Figures are shares of 1."""

TITLES = {
    "wer": "Word error rate",
    "known": "F1, the passage being known",
    "selected": "F1, the passage being selected within a chapter",
    "picked": "Right passages among those selected",
    "gain": "F1 gained by selecting, over reading the known video (long-long)",
    "loss": "F1 lost to recognition errors, the passage being known",
    "declined": "Unanswerable questions declined, where a tenth of the answerable ones are",
}


@dataclass(frozen=True, slots=True)
class Scenario:
    system: str
    name: str
    """What it was trained on, and what it is tested on."""
    reader: PassageReader
    length: Length


def tabulate(scenarios: Sequence[Scenario], trials: Mapping[str, Mapping[Length, Trial]]) -> dict[str, Table]:
    """`trials` has the reference first. Differences are bootstrapped question by question."""
    tables: dict[str, Table] = {name: {} for name in TITLES}
    known: dict[tuple[str, str, str], list[float]] = {}

    def enter(table: str, row: str, column: str, estimate: Estimate) -> None:
        tables[table].setdefault(row, {})[column] = estimate

    for column, trial in trials.items():
        for each in scenarios:
            row = f"{each.system} {each.name}"
            scores = known[each.system, each.name, column] = trial[each.length].known(each.reader)
            enter("known", row, column, bootstrap(scores))
            if column != REFERENCE:
                enter(
                    "loss",
                    row,
                    column,
                    bootstrap(np.subtract(known[each.system, each.name, REFERENCE], scores)),
                )
        for each in (each for each in scenarios if each.length is not Length.LONG):
            row = f"{each.system} {each.name}"
            found = trial[each.length].selected(
                each.reader, progress.tracker("answering", f"{column}: {row}")
            )
            enter("selected", row, column, bootstrap(found.f1))
            enter("picked", row, column, bootstrap(found.picked))
            if whole := known.get((each.system, "long-long", column)):
                enter("gain", row, column, bootstrap(np.subtract(found.f1, whole)))
            if len(found.relevances) > len(found.f1):
                enter("declined", row, column, declined(found.relevances))
        enter("known", "whole short passage", column, bootstrap(trial[Length.SHORT].whole_passage()))
        enter("known", "random sentence of it", column, bootstrap(trial[Length.SHORT].random_sentence()))
        enter("picked", "random short passage", column, bootstrap(trial[Length.SHORT].random_passage()))
        enter("picked", "random window", column, bootstrap(trial[Length.WINDOW].random_passage()))
    return tables
