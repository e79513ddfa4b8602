import subprocess
import sys
from importlib import import_module
from pathlib import Path
from random import Random

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def features(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    return lambda name: import_module(f"benchmarks.features.{name}")


def test_a_feature_gets_a_row_for_each_way_in_which_it_grows():
    command = [sys.executable, "-m", "benchmarks.features", "domain-draft"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    titles, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in done.stdout.splitlines())
    measured = [[title for title, cell in zip(titles, row, strict=True) if cell][2::2] for row in rows]
    assert measured == [["Python, s", "Command line, s"], ["Python, s"]], done.stderr


def test_only_growth_past_the_inputs_is_a_fault(features):
    growth, cost = features("growth"), features("trial").Cost
    feature, inputs = features("asking").FEATURES[0], features("inputs").Inputs(ROOT, "some")

    def faults(usual, large):
        row = growth.Row(feature, inputs, inputs, {"Python": growth.Growth(cost(*usual), cost(*large))})
        return [fault.partition(": ")[2] for fault in row.excesses("Python")]

    assert faults((1, 310, 10), (10, 400, 100)) == []
    assert faults((1, 310, 10), (30, 400, 100)) == ["time grows 30.0 times"]
    assert faults((1, 310, 10), (10, 600, 300)) == ["memory grows 30.0 times"]


def test_a_call_that_does_nothing_is_no_fast_time(features, tmp_path, monkeypatch):
    trials, inputs = features("trial"), features("inputs")
    (tmp_path / "documents").mkdir()
    made = inputs.tables(".csv", 100)(tmp_path, inputs.Size(), Random(0))
    with trials.Trial("Python", made, tmp_path) as trial:
        monkeypatch.setattr(trial.library, "add", lambda _: None)
        with pytest.raises(trials.WrongResultError, match="1 ready source"):
            features("adding").add_tables(trial)
