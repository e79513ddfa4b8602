"""Domain files, the evaluations and training: the features that only commands have."""

import tomllib

from . import inputs
from .adding import add
from .asking import ANSWERED_SHARE, expect_cells
from .trial import Feature, expect

LOWEST_F = 0.8
HIGHEST_WER = 0.6
"""Of Whisper tiny, on eSpeak NG."""


def draft(trial):
    drafted = tomllib.loads(trial.timed_command("domain", "draft"))
    expect(len(drafted["labels"]) == trial.inputs.sources, "every table")
    expect("ask:parcels.courier" in drafted["relations"], "a relation for the couriers")


def check(trial):
    file = trial.scratch / "draft.toml"
    file.write_text(trial.command("domain", "draft"))
    count = len(tomllib.loads(file.read_text())["relations"])
    expect(f"{count} relations; errors: 0" in trial.timed_command("domain", "check", file), "no error")


def train(trial):
    trained = tomllib.loads(trial.timed_command("domain", "train", trial.inputs.folder / "train.jsonl"))
    expect(trained["examples"] and "threshold" in trained["relations"]["ask:parcels.cost"], "a fitted file")


def add_trained(trial):
    file = trial.scratch / "trained.toml"
    trial.command("domain", "train", trial.inputs.folder / "train.jsonl", "--output", file)
    add(trial, file)
    expect_cells(trial, [trial.library.ask(question).to_json() for question in trial.inputs.answers])


def eval_requests(trial):
    files = (trial.inputs.folder / f"{name}.jsonl" for name in ("train", "test"))
    scores = trial.timed_command("eval", "requests", *files, "--json")
    expect(scores["C/C"]["f1"] >= LOWEST_F, f"a good score, and not {scores}")


def eval_lectures(trial):
    figures = trial.timed_command("eval", "lectures", trial.inputs.folder, "--json")
    expect(figures["questions"] == len(trial.inputs.lecturer.facts), "every question")
    expect(figures["complete"] >= 100 * ANSWERED_SHARE, f"most answers to be right, and not {figures}")


def eval_scenarios(trial):
    figures = trial.timed_command("eval", "scenarios", trial.inputs.folder, "--json")
    score = figures["known"]["default short-short"]["reference"]["value"]
    expect(score >= ANSWERED_SHARE, f"most answers to be right, and not {score}")


def eval_speech(trial):
    utterances = trial.inputs.folder / "utterances.jsonl"
    figures = trial.timed_command("eval", "speech", utterances, "--model", "tiny", "--json")
    expect(figures["utterances"] == trial.inputs.sources, "every recording")
    expect(
        all(each["wer"] <= HIGHEST_WER for each in figures["conditions"].values()), f"a low WER: {figures}"
    )


def train_reader(trial):
    model = trial.scratch / "reader.safetensors"
    said = trial.timed_command("train", "reader", trial.inputs.folder, "--output", model, "--epochs", 1)
    expect("epoch 1 of 1" in said and model.stat().st_size, "a trained reader")


def _alone(name, title, run, maker, grows=("files",)):
    return Feature(name, title, run, maker, grows, added=False, repeats=False)


_TABLES = inputs.tables(".csv", 5000)
FEATURES = [
    Feature("domain-draft", "Draft a domain file", draft, _TABLES, ("files", "length")),
    Feature("domain-check", "Check a domain file", check, _TABLES, ("files",)),
    Feature("domain-train", "Train a domain file", train, inputs.requests, ("length",), repeats=False),
    Feature(
        "add-domain", "Add a trained domain file", add_trained, inputs.requests, ("length",), repeats=False
    ),
    _alone("eval-requests", "Evaluate requests", eval_requests, inputs.requests, ("length",)),
    _alone("eval-lectures", "Evaluate lectures", eval_lectures, inputs.labelled_course),
    _alone("eval-scenarios", "Evaluate scenarios", eval_scenarios, inputs.labelled_course),
    _alone("eval-speech", "Evaluate speech, with tiny", eval_speech, inputs.recordings(3, files=2)),
    _alone("train-reader", "Train a reader for an epoch", train_reader, inputs.labelled_course),
]
