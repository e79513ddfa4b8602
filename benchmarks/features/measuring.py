"""Making a feature's inputs at each size, and running its trials in a fresh process for each interface."""

import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory, mkdtemp

from .. import processes
from .growth import FACTOR, Growth, Row
from .inputs import Size
from .trial import COMMAND, PYTHON, NotOfferedError, Trial

MIN_RUNS, MAX_RUNS, ENOUGH_S = 2, 5, 0.3
"""What can be repeated is, until it has taken so long. The first run may have loaded a model."""


class Bench:
    """Keeps inputs, and libraries of them, for the features that share them."""

    def __init__(self, folder, seed, scale):
        self._folder, self._seed, self._scale = folder, seed, scale
        self._made = {}

    def rows(self, feature, interfaces):
        """One for each way in which the feature's input grows."""
        rows = []
        for way in feature.grows:
            sizes = (Size(**{way: times * self._scale}) for times in (1, FACTOR))
            rows.append(Row(feature, *(self._inputs(feature, size) for size in sizes), growths={}))
        for interface in interfaces:
            measured = rows if interface == PYTHON else rows[:1]
            _measure(feature, interface, measured)
            # Other work on the machine can only slow a run, so a real excess shows again.
            _measure(feature, interface, [row for row in measured if row.excesses(interface)])
        return rows

    def _inputs(self, feature, size):
        if (feature.inputs, size) not in self._made:
            folder = Path(mkdtemp(dir=self._folder))
            (folder / "documents").mkdir()
            self._made[feature.inputs, size] = feature.inputs(folder, size, Random(self._seed))
        inputs = self._made[feature.inputs, size]
        if feature.added and not (library := inputs.folder / "library").exists():
            processes.run([*processes.QUOTH, "add", inputs.documents, "--library", library])
        return inputs


def _measure(feature, interface, rows):
    if not rows:
        return
    sizes = {inputs.folder: inputs for row in rows for inputs in (row.usual, row.large)}
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        # The maker is a closure, which cannot be sent.
        trials = process.submit(_trials, feature._replace(inputs=None), interface, list(sizes.values()))
        try:
            costs = dict(zip(sizes, trials.result(), strict=True))
        except NotOfferedError:
            return
    for row in rows:
        row.growths[interface] = Growth(costs[row.usual.folder], costs[row.large.folder])


def _trials(feature, interface, sizes):
    if interface == PYTHON and not feature.repeats:
        _trial(feature, interface, sizes[0])  # Loads the modules and the models.
    return [_trial(feature, interface, inputs) for inputs in sizes]


def _trial(feature, interface, inputs):
    """The cost of the quickest run."""
    with TemporaryDirectory(dir=inputs.folder.parent) as scratch:
        if feature.added:
            shutil.copytree(inputs.folder / "library", Path(scratch, "library"))
        with Trial(interface, inputs, Path(scratch)) as trial:
            costs = []
            while not costs or (feature.repeats and _wants_more(costs, interface)):
                feature.run(trial)
                costs.append(trial.cost)
    return min(costs)


def _wants_more(costs, interface):
    if len(costs) < MIN_RUNS and interface != COMMAND:
        return True
    return len(costs) < MAX_RUNS and sum(cost.seconds for cost in costs) < ENOUGH_S
